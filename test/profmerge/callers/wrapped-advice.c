// A finding in a wrapper names its main callers.
//
// RUN: %cc -O2 %s -o app && LINEPROF_TIME=0 ./app
// RUN: profmerge advise | FileCheck %s
// RUN: profmerge advise --format json | %{check-json} '[c.value for c in advice[0].wrapper.callers] == [750000, 250000]'
#include <stdlib.h>

static void *volatile kept;

static void renew(void) {
    free(kept);
    kept = malloc(64);
}

int main(void) {
    // CHECK: Allocation in a hot loop
    // CHECK: Callers 75.0% of its allocs from {{.*}}.c:[[#@LINE+2]] in main, 25.0% from {{.*}}.c:[[#@LINE+4]] in main
    for (int i = 0; i < 750000; i++)
        renew();
    for (int i = 0; i < 250000; i++)
        renew();
}
