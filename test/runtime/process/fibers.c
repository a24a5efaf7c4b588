// Fibers keep their counts and their allocations' lines, and a sample needs no room on their small stacks.
// RUN: %cc -O2 -Wl,-z,now %s -o app && ./app && %expect %s
#include "../Inputs/testing.h"
#include <string.h>
#include <ucontext.h>

enum { FIBERS = 3,
       GUARD = 16384,
       STACK = 2048 };
static ucontext_t scheduler, fibers[FIBERS];
_Alignas(16) static char stacks[FIBERS][GUARD + STACK];

__attribute__((noinline)) static void descend(int fiber, int depth) {
    if (depth > 0)
        descend(fiber, depth - 1);
    swapcontext(&fibers[fiber], &scheduler); // expect count=18
    keep(malloc(8));                         // expect allocs=18 live_bytes=144
}

static void run_fiber(int fiber) {
    burn_ms(30); // expect total_ns>=4e7
    descend(fiber, 4 + fiber);
}

int main(void) {
    free(keep(malloc(8)));
    for (int i = 0; i < FIBERS; i++) {
        getcontext(&fibers[i]);
        fibers[i].uc_stack = (stack_t){.ss_sp = stacks[i] + GUARD, .ss_size = STACK};
        fibers[i].uc_link = &scheduler;
        makecontext(&fibers[i], (void (*)(void))run_fiber, 1, i);
    }
    for (int round = 0; round < 8; round++)
        for (int i = 0; i < FIBERS; i++)
            if (round < 6 + i)
                swapcontext(&scheduler, &fibers[i]); // expect count=21
    static const char zeros[GUARD];
    for (int i = 0; i < FIBERS; i++)
        REQUIRE(memcmp(stacks[i], zeros, GUARD) == 0);
}
