// The rankings of lines, loops, functions and files.
//
// RUN: %compile %s -o app && ./app
//
// RUN: profmerge top -n 1 | FileCheck %s --check-prefix LINE
// LINE: self CPU % own {{.*}}cores count instr line source
// RUN: profmerge top --format json | %check-json 'sort == "cpu_ns"' 'marked(rows[:1], "hot").cpu_share > 0.7' \
// RUN:     '0 < rows[0].cores < 1.1' 'rows[0].wait_ns is None' 'rows[0].samples > 0'
// RUN: profmerge top --sort alloc_bytes --exact | FileCheck %s --check-prefix BYTES
//
// RUN: profmerge top --by function | FileCheck %s --check-prefix FUNCTION
// FUNCTION: self CPU % total CPU % calls CPU/call instr bytes total bytes line function
// FUNCTION-NEXT: top.c:{{[0-9]+}} crunch
// RUN: profmerge top --by function --format json | %check-json 'named(rows, "descend").calls == 60' \
// RUN:     'named(rows, "descend").alloc_bytes == 0' 'named(rows, "descend").total_alloc_bytes == 12000' \
// RUN:     'named(rows, "main").total_cpu_ns >= named(rows, "crunch").cpu_ns > 5e7' \
// RUN:     'named(rows, "crunch").ns_per_call == named(rows, "crunch").total_cpu_ns / 2'
//
// RUN: profmerge top --by loop --sort total_alloc_bytes | FileCheck %s --check-prefix LOOP
// RUN: profmerge top --by loop --sort passes --format json | %check-json \
// RUN:     '(marked(rows, "inner").passes, marked(rows, "inner").entries) == (12, 3)' \
// RUN:     '(marked(rows, "outer").passes, marked(rows, "outer").entries) == (3, 1)' \
// RUN:     'marked(rows, "outer").alloc_bytes == 0' 'marked(rows, "outer").total_alloc_bytes == 12000'
//
// RUN: profmerge top --by file --sort allocs --format json | %check-json 'len(rows) == 1' 'rows[0].allocs == 12' \
// RUN:     'rows[0].total_alloc_bytes == 12000'
//
// RUN: { profmerge top --sort speed 2> error; test $? = 2; } && FileCheck %s --check-prefix UNKNOWN < error
// UNKNOWN: unknown column 'speed'; {{.*}} count, cpu_ns, own_ns, {{.*}} total_cpu_ns
// RUN: { profmerge top --sort wait_ns 2> error; test $? = 2; } && FileCheck %s --check-prefix UNMEASURED < error
// UNMEASURED: wait_ns was not measured {{.*}} 'profmerge run'
//
// Without samples it ranks by count, and shows no time.
// RUN: profmerge clean && LINEPROF_TIME=0 ./app
// RUN: profmerge top --format json | %check-json 'sort == "count"' 'rows[0].cpu_ns is None' 'rows[0].cores is None'
#include "Inputs/pace.h"

#include <stdlib.h>

static void crunch(void) {
    // LINE-NEXT: top.c:[[@LINE+1]] COMPUTE(150);
    COMPUTE(150); // hot
}

static void borrow(void) {
    // BYTES: bytes % allocs peak at peak count line source
    // BYTES-NEXT: 12000 100% 12 1000 1000 12 {{.*}}top.c:[[@LINE+1]]
    void *block = malloc(1000);
    USE(block);
    free(block);
}

static void descend(int depth) {
    if (depth > 0)
        descend(depth - 1);
    else
        borrow();
    sink++;
}

int main(void) {
    // LOOP: total bytes % {{.*}}passes entries instr loop source
    // LOOP-NEXT: 11.7 KiB 100% {{.*}}3 1 {{.*}}top.c:[[@LINE+1]]-[[@LINE+4]] for (int round
    for (int round = 0; round < 3; round++) { // outer
        for (int i = 0; i < 4; i++)           // inner
            descend(4);
    }
    crunch();
    crunch();
}
