// A call is on a sample's path once, whether it was a call, was inlined, or was inlined only by the linker.
// DEFINE: %{check} = ./app && profmerge merge | %python %S/Inputs/paths.py | FileCheck %s && profmerge clean
// RUN: %cc -O0 %s %S/Inputs/other.c -o app && %{check}
// RUN: %cc -O2 %s %S/Inputs/other.c -o app && %{check}
// RUN: %cc -O2 -flto -fuse-ld=lld %s %S/Inputs/other.c -o app && %{check}
#include "Inputs/spin.h"

void in_other_unit(void);

static void middle(void) {
    in_other_unit();
}

__attribute__((noinline)) static void recurse(int depth) {
    if (depth == 0) {
        SPIN();
        return;
    }
    recurse(depth - 1);
    sink++;
}

int main(void) {
    FOR_A_WHILE {
        // CHECK-DAG: [main:[[@LINE+1]] > middle:11 > in_other_unit:5]
        middle();
    }
    FOR_A_WHILE {
        // CHECK-DAG: [main:[[@LINE+1]] > recurse:19 > recurse:16]
        recurse((int)(sink & 0) + 1);
    }
    return 0;
}
