// A pool's block that lies within another does not end it, wherever it starts.
// RUN: %cc -O2 %s -o app && ./app && %expect %s
#include "../Inputs/testing.h"
#include <lineprof/lineprof.h>

static _Alignas(4096) char arenas[4][1 << 20];

int main(void) {
    lineprof_pool_alloc(arenas[0], 1 << 20); // expect allocs=1 live_bytes=1048576
    for (int i = 1; i <= 100; i++)
        lineprof_pool_alloc(arenas[0] + i, 9000 - 2 * i); // expect allocs=100 peak_bytes=889900 live_bytes=8998
    for (int i = 2; i <= 100; i++)
        lineprof_pool_free(arenas[0] + i);

    // The outer block can be freed first.
    lineprof_pool_alloc(arenas[1], 1 << 20);   // expect allocs=1 live_bytes=0
    lineprof_pool_alloc(arenas[1] + 64, 8192); // expect allocs=1 live_bytes=8192
    lineprof_pool_free(arenas[1]);

    // At one address, a smaller block from another line is inside the larger, and a free takes the innermost.
    lineprof_pool_alloc(arenas[2], 1 << 20); // expect allocs=1 live_bytes=1048576
    lineprof_pool_alloc(arenas[2], 100);     // expect allocs=1 live_bytes=100
    for (int size = 50; size > 40; size--)
        lineprof_pool_alloc(arenas[2], size); // expect allocs=10 peak_bytes=50 live_bytes=0
    lineprof_pool_free(arenas[2]);

    // A block that is no smaller takes the place of those that it cannot be inside.
    lineprof_pool_alloc(arenas[3], 5000); // expect allocs=1 live_bytes=0
    lineprof_pool_alloc(arenas[3], 10);   // expect allocs=1 live_bytes=0
    lineprof_pool_alloc(arenas[3], 5000); // expect allocs=1 live_bytes=5000
}
