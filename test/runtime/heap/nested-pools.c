// A pool's block that lies within another does not end it, wherever it starts.
// RUN: %cc -O2 %s -o app && ./app && %expect %s
#include "../Inputs/testing.h"
#include <lineprof/lineprof.h>

static _Alignas(4096) char space[4][1 << 20];

int main(void) {
    char *arena = keep(space[0]);
    lineprof_pool_alloc(arena, 1 << 20); // expect allocs=1 live_bytes=1048576
    for (int i = 1; i <= 100; i++)
        lineprof_pool_alloc(arena + i, 9000 - 2 * i); // expect allocs=100 peak_bytes=889900 live_bytes=8998
    for (int i = 2; i <= 100; i++)
        lineprof_pool_free(arena + i);

    // The outer block can be freed first.
    arena = keep(space[1]);
    lineprof_pool_alloc(arena, 1 << 20);   // expect allocs=1 live_bytes=0
    lineprof_pool_alloc(arena + 64, 8192); // expect allocs=1 live_bytes=8192
    lineprof_pool_free(arena);

    // At one address, a smaller block from another line is inside the larger, and a free takes the innermost.
    arena = keep(space[2]);
    lineprof_pool_alloc(arena, 1 << 20); // expect allocs=1 live_bytes=1048576
    lineprof_pool_alloc(arena, 100);     // expect allocs=1 live_bytes=100
    for (int size = 50; size > 40; size--)
        lineprof_pool_alloc(arena, size); // expect allocs=10 peak_bytes=50 live_bytes=0
    lineprof_pool_free(arena);

    // A block that is no smaller takes the place of those that it cannot be inside.
    arena = keep(space[3]);
    lineprof_pool_alloc(arena, 5000); // expect allocs=1 live_bytes=0
    lineprof_pool_alloc(arena, 10);   // expect allocs=1 live_bytes=0
    lineprof_pool_alloc(arena, 5000); // expect allocs=1 live_bytes=5000
}
