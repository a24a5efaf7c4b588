// A pool's blocks can start anywhere, even where a block of the heap does.
// RUN: %cc -O2 %s -o app && ./app && %expect %s
#include "../Inputs/testing.h"
#include <lineprof/lineprof.h>

int main(void) {
    char *arena = keep(malloc(100000)); // expect allocs=1 live_bytes=100000
    REQUIRE(arena);
    for (int i = 0; i < 100; i++)
        lineprof_pool_alloc(arena + 3 * i, 3); // expect allocs=100 alloc_bytes=300 peak_bytes=300 live_bytes=150
    for (int i = 0; i < 100; i += 2)
        lineprof_pool_free(arena + 3 * i);
    lineprof_pool_free(arena + 1);
    lineprof_pool_free(NULL);
    lineprof_pool_alloc(NULL, 5); // expect allocs=0

    // An arena that is reset says nothing: a block ends when another takes its address.
    for (int i = 0; i < 10; i++)
        lineprof_pool_alloc(arena + 1000, 9000); // expect allocs=10 peak_bytes=9000 live_bytes=9000
}
