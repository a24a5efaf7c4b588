// The linker leaves the line table of a function that it discards at address 0. In a position-independent program a
// large one overlaps real code, and must get none of its time.
// RUN: %cc -O0 -fPIE -pie -ffunction-sections -Wl,--gc-sections -fuse-ld=bfd %s -o app && ./app && %expect %s
// RUN: llvm-nm app | not grep never_called
#include "Inputs/spin.h"

#define TIMES_8(code) code code code code code code code code

// NOLINTBEGIN(readability-function-size,bugprone-macro-repeated-side-effects): it must be large
void never_called(void) {
    TIMES_8(TIMES_8(TIMES_8(TIMES_8(sink++;)))) // expect own_ns=0
}
// NOLINTEND(readability-function-size,bugprone-macro-repeated-side-effects)

int main(void) {
    FOR_A_WHILE {
        SPIN(); // expect own_ns>=4e7
    }
    return 0;
}
