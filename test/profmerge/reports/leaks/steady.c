// A line that forgets its blocks leaks, with its path. A table, a full cache and stdio's buffer only hold.
//
// RUN: %compile %s -o planted && ./planted > /dev/null && profmerge leaks | FileCheck %s
// RUN: profmerge leaks --format json | %check-json 'len(leaks) == 1' 'leaks[0].live_bytes == 200 * 4096' \
// RUN:     'leaks[0].likelihood > 0.7' '[frame.function for frame in leaks[0].path] == ["handle", "main"]' \
// RUN:     '0.5 < leaks[0].bytes_per_s * leaks[0].timeline[-1][0] / 1e9 / leaks[0].live_bytes < 2' \
// RUN:     'marked(held, "table").kind == marked(held, "cache").kind == "steady"' \
// RUN:     'marked(held, "stdio").kind == "library"'
// RUN: profmerge advise --format json | %check-json '[finding.rule for finding in advice] == ["leak"]' \
// RUN:     'advice[0].gain_bytes == 200 * 4096'
//
// RUN: profmerge clean && %compile -DFIXED %s -o fixed && ./fixed > /dev/null
// RUN: profmerge leaks | FileCheck %s --check-prefix FIXED
// RUN: profmerge advise --format json | %check-json 'advice == []'
// FIXED: No leaks
#include "../Inputs/pace.h"

#include <stdio.h>
#include <stdlib.h>

static void *cache[16];

static void handle(int request) {
    // CHECK: 1. Leak of {{.*}}/s, likelihood {{[0-9]+}}%
    // CHECK-NEXT: steady.c:[[@LINE+4]] in handle
    // CHECK-NEXT: char *reply = malloc(4096);
    // CHECK-NEXT: called from {{.*}}steady.c:{{[0-9]+}} in main
    // CHECK-NEXT: █|  800 KiB live in 200 blocks
    char *reply = malloc(4096);
    USE(reply);
#ifdef FIXED
    free(reply);
#endif
    free(cache[request % 16]);
    cache[request % 16] = malloc(16384); // cache
    USE(cache);
}

int main(void) {
    // CHECK: Held, but not growing
    // CHECK: 4.00 MiB {{.*}}steady.c:[[@LINE+1]]
    char *table = malloc(4 << 20); // table
    USE(table);
    for (int request = 0; request < 200; request++) {
        handle(request);
        printf("%d\n", request); // stdio
        SLEEP_MS(2);
    }
}
