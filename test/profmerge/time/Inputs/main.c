#include "spin.h"

void in_other_unit(void);

__attribute__((always_inline)) static inline void inlined(void) {
    SPIN(); // expect own_ns>=4e7 own_ns<=1.2e8 library_ns=0
}

int main(void) {
    FOR_A_WHILE {
        inlined(); // expect total_ns>=4e7 total_ns<=1.2e8 own_ns<=2e7 library_ns=0
    }
    FOR_A_WHILE {
        in_other_unit(); // expect total_ns>=4e7 total_ns<=1.2e8 own_ns<=2e7 library_ns=0
    }
    return 0;
}
