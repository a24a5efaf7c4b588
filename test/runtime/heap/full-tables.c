// With too many calling paths, or too deep a stack, a line keeps its own figures and its outer callers keep their
// totals. The profile says what is missing.
// RUN: %cc -O0 %s -o app && LINEPROF_PATHS=2000 ./app && %expect %s && %processes | FileCheck %s
// CHECK-DAG: warning: {{.*}}the table of calling paths filled
// CHECK-DAG: warning: {{.*}}over 2,047 calls deep

// With no room for paths at all, a line still has its own figures.
// RUN: rm -r lineprof.out && LINEPROF_PATHS=0 ./app && %expect --only allocs %s
#include "../Inputs/doubling.h"
#include "../Inputs/testing.h"

static void level0(void) {
    free(keep(malloc(3))); // expect allocs=65536 alloc_bytes=196608 peak_bytes=3 live_bytes=0
}

TIMES_256(level8, level0)
TIMES_256(level16, level8)

static void descend(int depth) {
    if (depth > 0)
        descend(depth - 1);
    else
        keep(malloc(9)); // expect allocs=1 live_bytes=9
}

static void late(void) {
    keep(malloc(5)); // expect allocs=1 live_bytes=5
}

static void outer(void) {
    level16(); // expect total_alloc_bytes=196608
    late();    // expect total_alloc_bytes=0
}

int main(void) {
    descend(5000); // expect total_alloc_bytes=9
    outer();       // expect total_alloc_bytes=196613
}
