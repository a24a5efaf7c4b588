// Reports name the main callers of a thin wrapper, and of nothing else.
//
// RUN: cp %s app.c && %cc -O2 app.c -o app && LINEPROF_TIME=0 ./app
// RUN: profmerge top --sort alloc_bytes --format json | %{check-json} 'len(rows) == 5' \
// RUN:     '[(c.function, c.through, c.value, c.share) for c in marked(rows, "wrapped").wrapper.callers] == \
// RUN:      [("parse", "xcalloc", 60000, 0.6), ("load", "xmalloc", 30000, 0.3), ("load", "xcalloc", 9000, 0.09)]' \
// RUN:     '[row.function for row in rows if row.wrapper] == ["raw_alloc"]'
//
// RUN: profmerge top --sort alloc_bytes | FileCheck %s
// RUN: profmerge annotate | FileCheck %s
// CHECK:      97.7 KiB {{.*}} app.c:[[#]] return malloc(size);
// CHECK-NEXT: app.c:[[#]] 60.0% from parse, through xcalloc
// CHECK-NEXT: app.c:[[#]] 30.0% from load, through xmalloc
// CHECK-NEXT: app.c:[[#]] 9.0% from load, through xcalloc
// CHECK-NOT:  % from
//
// A column without paths borrows the shares of another, and says so.
// RUN: profmerge top --sort peak_bytes | grep '60.0% of its [a-z_]*_bytes from parse'
// RUN: profmerge top --sort copy_bytes | grep '75.0% of its calls from parse'
//
// RUN: profmerge summary --format json | %{check-json} \
// RUN:     'marked([w for w in wrappers if w.column == "live_bytes"], "wrapped").wrapper.callers[0].value == 60000'
//
// Without counts, the wrappers are the same.
// RUN: %cc -O2 -fplugin-arg-lineprof-mode=cost app.c -o app && LINEPROF_DIR=cost LINEPROF_TIME=0 ./app
// RUN: profmerge top cost --sort alloc_bytes | FileCheck %s
#include <stdlib.h>
#include <string.h>

static void *volatile kept;
static volatile int steps, three = 3;
static volatile size_t copied = 1000;
char from[1000], to[1000];

static void *raw_alloc(size_t size) {
    return malloc(size); // wrapped
}

static void *xmalloc(size_t size) {
    kept = raw_alloc(size);
    if (!kept)
        abort();
    return kept;
}

static void xcalloc(size_t size) {
    memset(xmalloc(size), 0, size);
}

static void copy(void) {
    memcpy(to, from, copied);
    kept = to;
}

static void one_caller(void) {
    kept = malloc(20000);
}

static void looping(void) {
    for (int i = 0; i < three; i++)
        kept = malloc(3000);
}

static void recursive(int depth) {
    kept = malloc(2000);
    if (depth > 0)
        recursive(depth - 1);
    steps += 1;
}

static void long_one(void) {
    kept = malloc(5000);
    steps += 1;
    steps += 2;
    steps += 3;
    steps += 4;
    steps += 5;
    steps += 6;
    steps += 7;
    steps += 8;
    steps += 9;
    steps += 10;
    steps += 11;
}

static void parse(void) {
    for (int i = 0; i < three; i++) {
        xcalloc(20000);
        copy();
    }
    looping();
    recursive(three);
    long_one();
}

static void load(void) {
    xmalloc(30000);
    xcalloc(9000);
    copy();
    looping();
    recursive(three);
    long_one();
}

int main(void) {
    parse();
    load();
    xmalloc(1000);
    one_caller();
}
