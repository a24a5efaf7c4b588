// Copying a whole buffer again and again is advice; swapping pointers is not.
//
// RUN: %compile %s -o planted && ./planted && profmerge advise | FileCheck %s
// RUN: profmerge advise --format json | %check-json '[finding.rule for finding in advice] == ["heavy_copying"]'
// RUN: profmerge clean && %compile -DFIXED %s -o fixed && ./fixed && profmerge advise | FileCheck %s --check-prefix FIXED
// FIXED: No advice
#include "../Inputs/pace.h"

#include <string.h>

static char buffers[2][1 << 18];

int main(void) {
    char *front = buffers[0], *back = buffers[1];
    for (int frame = 0; frame < 4096; frame++) {
        back[frame]++;
#ifdef FIXED
        char *was_front = front;
        front = back;
        back = was_front;
#else
        // CHECK: 1. Heavy copying
        // CHECK-NEXT: copying.c:[[@LINE+2]] in main
        // CHECK: Evidence It copied 1.00 GiB, on average 256 KiB each time that it ran.
        memcpy(front, back, sizeof buffers[0]);
#endif
        USE(front);
    }
    COMPUTE(40);
}
