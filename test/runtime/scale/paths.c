// Eight million calling paths, each of which allocates, have exact totals.
// REQUIRES: heavy
// RUN: %cc -O0 %s -o app && ./app && %expect %s
// RUN: rm -r lineprof.out
#include "../Inputs/doubling.h"
#include "../Inputs/testing.h"

static void allocate(void) {
    free(keep(malloc(1))); // expect allocs=8388608 live_bytes=0
}

static void level2(void) {
    allocate(); // expect total_alloc_bytes=2097152
    allocate(); // expect total_alloc_bytes=2097152
    allocate(); // expect total_alloc_bytes=2097152
    allocate(); // expect total_alloc_bytes=2097152
}

TWICE(level3, level2)
TIMES_16(level7, level3)
TIMES_256(level15, level7)
TIMES_256(level23, level15)

int main(void) {
    level23(); // expect total_alloc_bytes=8388608
}
