// Totals stay exact when recursion is folded, in a file that stays small.
// RUN: %cc -O1 %s -o app && ./app > expected && %expect %s
// RUN: profmerge export --format csv | cut -d, -f2,11 | FileCheck %s -DLEFT=$(sed -n 1p expected) -DRIGHT=$(sed -n 2p expected)
// RUN: %processes | FileCheck %s --check-prefix=QUIET --implicit-check-not=warning
// RUN: test $(stat -c %%s lineprof.out/*.lpraw) -lt 200000
// QUIET: end
#include "../Inputs/testing.h"

enum { LEFT = 1,
       RIGHT = 2 };
static unsigned long under_left, under_right;

// It takes each of 3^10 paths, and adds up by itself what is allocated under two of its calls.
__attribute__((noinline)) static void walk(int depth, unsigned callers) {
    size_t size = (size_t)depth + callers + 1;
    free(keep(malloc(size))); // expect allocs=88573
    under_left += callers & LEFT ? size : 0;
    under_right += callers & RIGHT ? size : 0;
    if (depth == 0)
        return;
    // CHECK: {{^}}[[@LINE+1]],[[LEFT]]{{[^0-9]?$}}
    walk(depth - 1, callers | LEFT);
    walk(depth - 1, callers);
    // CHECK: {{^}}[[@LINE+1]],[[RIGHT]]{{[^0-9]?$}}
    walk(depth - 1, callers | RIGHT);
    keep(NULL);
}

__attribute__((noinline)) static void bottom(void) {
    keep(malloc(77)); // expect alloc_bytes=77
}

__attribute__((noinline)) static void descend(int depth) {
    if (depth > 0)
        descend(depth - 1); // expect total_alloc_bytes=77
    else
        bottom(); // expect total_alloc_bytes=77
    keep(NULL);
}

int main(void) {
    walk(10, 0);
    descend(2000); // expect total_alloc_bytes=77
    printf("%lu\n%lu\n", under_left, under_right);
}
