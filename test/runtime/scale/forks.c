// 1,000 forks, from a parent whose file has grown by many tables that its children do not inherit.
// REQUIRES: heavy
// RUN: %cc -O2 %s -o app && ./app && %expect %s && ls lineprof.out/*.lpraw | count 1001
// RUN: rm -r lineprof.out
#include "../Inputs/testing.h"

#define BRANCH(bit)                     \
    if (path >> (bit) & 1)              \
        descend(path & ~(1U << (bit))); \
    else

// Each number takes its own set of calls.
__attribute__((noinline)) static void descend(unsigned path) {
    // clang-format off
    BRANCH(0)
    BRANCH(1)
    BRANCH(2)
    BRANCH(3)
    BRANCH(4)
    BRANCH(5)
    BRANCH(6)
    BRANCH(7)
    BRANCH(8)
    BRANCH(9)
    BRANCH(10)
    BRANCH(11)
    BRANCH(12)
    BRANCH(13)
    free(keep(malloc(5))); // expect allocs=17384
    // clang-format on
    keep(NULL);
}

int main(void) {
    for (unsigned path = 0; path < 1U << 14; path++)
        descend(path);
    for (unsigned i = 0; i < 1000; i++) {
        pid_t child = fork(); // expect count=1000
        if (child == 0) {
            descend(i); // expect count=1000 total_alloc_bytes=5000
            _exit(0);
        }
        await_success(child);
    }
}
