// A line that runs once is no hot loop, however long the library behind it spends in the allocator.
//
// RUN: %compile %s -o app && ./app && profmerge advise | FileCheck %s
// CHECK-NOT: Allocation in a hot loop
// CHECK: Hottest lines
#include "../Inputs/pace.h"

#include <malloc.h>
#include <string.h>

__attribute__((lineprof_skip, noinline)) static void interpret(void) {
    mallopt(M_MMAP_MAX, 0);
    for (int i = 0; i < 1500; i++) {
        char *block = memset(malloc(1 << 19), 1, 1 << 19);
        USE(block);
        free(block);
    }
}

int main(void) {
    interpret();
}
