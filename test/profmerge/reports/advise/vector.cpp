// Vectors that outgrow their storage are repeated reallocation; reserving the size fixes it.
//
// RUN: %cxx -O2 %s -o planted && ./planted && profmerge advise | FileCheck %s
// RUN: profmerge clean && %cxx -O2 -DFIXED %s -o fixed && ./fixed
// RUN: profmerge advise | FileCheck %s --check-prefix FIXED
// FIXED: No advice
#include "../Inputs/pace.h"

#include <vector>

static void fill() {
    std::vector<long> items;
#ifdef FIXED
    items.reserve(200);
#endif
    for (long i = 0; i < 200; i++)
        // CHECK: 1. Growth by repeated reallocation
        // CHECK-NEXT: vector.cpp:[[@LINE+2]] in fill
        // CHECK: Evidence {{.*}} of its {{.*}} allocations replaced a smaller block.
        items.push_back(i);
    USE(items.data());
}

int main() {
    FOR_CPU_MS(100) {
#ifndef FIXED
        for (int i = 0; i < 1000; i++)
#endif
            fill();
#ifdef FIXED
        COMPUTE(1);
#endif
    }
}
