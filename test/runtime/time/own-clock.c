// The hooks read the clock for their timelines. A sample that falls in such a reading is recorded as the runtime's, so
// the file names the runtime and never the vDSO. The program itself reads no clock.
// RUN: %cc -O2 %s -o app && ./app
// RUN: grep -aq liblineprof_rt lineprof.out/*.lpraw && not grep -aq linux-vdso lineprof.out/*.lpraw
#include "../Inputs/testing.h"

int main(void) {
    free(keep(malloc(8000000))); // so that glibc keeps the memory of the blocks below
    for (int round = 0; round < 3000000; round++) {
        void *blocks[3];
        for (int i = 0; i < 3; i++)
            blocks[i] = keep(malloc(100000));
        for (int i = 0; i < 3; i++)
            free(blocks[i]);
    }
}
