// An array that grows by one item is advice; one that doubles is not.
//
// RUN: %compile %s -o planted && ./planted && profmerge advise | FileCheck %s
// RUN: profmerge advise --format json | %check-json '[finding.rule for finding in advice] == ["repeated_reallocation"]'
// RUN: profmerge clean && %compile -DFIXED %s -o fixed && ./fixed && profmerge advise | FileCheck %s --check-prefix FIXED
// FIXED: No advice
#include "../Inputs/pace.h"

#include <stdlib.h>

int main(void) {
    int *items = NULL;
    size_t capacity = 0;
    for (size_t count = 0; count < 50000; count++) {
        if (count == capacity) {
#ifdef FIXED
            capacity = 2 * capacity + 1;
#else
            capacity++;
#endif
            // CHECK: 1. Growth by repeated reallocation
            // CHECK-NEXT: reallocation.c:[[@LINE+2]] in main
            // CHECK: Evidence 49999 of its 50000 allocations enlarged a block. They all came to 4.66 GiB, and it held at most 195 KiB.
            int *grown = realloc(items, capacity * sizeof *items);
            if (!grown)
                abort();
            items = grown;
        }
        items[count] = 1;
    }
    COMPUTE(40);
    USE(items);
    free(items);
}
