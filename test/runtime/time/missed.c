// When the samples miss CPU time, reports say how much, and no other line gets it. A pause is not such a case.
// RUN: %cc -O2 -D_GNU_SOURCE %s -o app && ./app && %expect %s && profmerge summary | FileCheck %s
// RUN: env LINEPROF_DIR=ticks LINEPROF_TIME=ticks ./app && profmerge merge ticks -o ticks.json
// RUN: profmerge annotate ticks.json | FileCheck %s
// CHECK: the samples miss {{[2-4][0-9][0-9]}} ms of {{[0-9]+}} ms of CPU time
// RUN: env LINEPROF_DIR=paused ./app pause && profmerge summary paused | not grep 'samples miss'
#include "../Inputs/signals.h"
#include <lineprof/lineprof.h>

int main(int argc, char **argv) {
    burn_ms(50); // expect total_ns>=2e7
    if (argc > 1 && argv[1]) {
        lineprof_pause();
        burn_ms(300);
        lineprof_resume();
        return 0;
    }
    sigset_t all = every_signal(), old;
    unseen_call(SYS_rt_sigprocmask, (void *)SIG_BLOCK, &all, &old, 8);
    burn_ms(300);
    unseen_call(SYS_rt_sigprocmask, (void *)SIG_SETMASK, &old, NULL, 8); // expect total_ns<=2e7
}
