// A block for each pass of a hot loop is advice; one block for them all is not.
//
// RUN: %compile %s -o planted && ./planted && profmerge advise | FileCheck %s
// RUN: profmerge advise --format json | %check-json '[finding.rule for finding in advice] == ["allocation_in_loop"]' \
// RUN:     'advice[0].gain_ns > 0' 'advice[0].path[1].function == "main"'
// RUN: profmerge clean && %compile -DFIXED %s -o fixed && ./fixed && profmerge advise | FileCheck %s --check-prefix FIXED
// FIXED: No advice
#include "../Inputs/pace.h"

#include <stdlib.h>

static void handle(void) {
#ifdef FIXED
    static char *scratch;
    scratch = scratch ? scratch : malloc(48);
    for (int i = 0; i < 1000000; i++)
        USE(scratch);
#else
    for (int i = 0; i < 10000; i++) {
        // CHECK: 1. Allocation in a hot loop
        // CHECK-NEXT: allocation.c:[[@LINE+6]] in handle
        // CHECK-NEXT: char *scratch = malloc(48);
        // CHECK-NEXT: called from {{.*}}allocation.c:{{[0-9]+}} in main
        // CHECK-NEXT: Evidence {{.*}} allocations of 48 B on average
        // CHECK-NEXT: Gain At most {{.*}} of the CPU time
        // CHECK-NEXT: Try
        char *scratch = malloc(48);
        USE(scratch);
        free(scratch);
    }
#endif
}

int main(void) {
    FOR_CPU_MS(150) {
        handle();
    }
}
