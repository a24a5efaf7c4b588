// The hooks read the clock for their timelines. A sample that falls in such a reading is recorded as the runtime's, so
// the file names the runtime and never the vDSO. The program itself reads no clock.
// RUN: %cc -O2 %s -o app && ./app
// RUN: grep -aq liblineprof_rt lineprof.out/*.lpraw && not grep -aq linux-vdso lineprof.out/*.lpraw
#include "../Inputs/testing.h"
#include <malloc.h>

int main(void) {
    mallopt(M_TRIM_THRESHOLD, 100000000); // so that glibc keeps the memory, and the time is not spent in the kernel
    for (int round = 0; round < 20000; round++) {
        void *blocks[200];
        for (int i = 0; i < 200; i++)
            blocks[i] = keep(malloc(100000));
        for (int i = 0; i < 200; i++)
            free(blocks[i]);
    }
}
