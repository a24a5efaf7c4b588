// Time reaches its lines, inlined ones too, however the debug information is stored.
// DEFINE: %{run} = ./main && %expect %s && rm -r lineprof.out
// RUN: %cc -O2 -g -gsplit-dwarf -c %s -o main.o && %clang main.o -o main && test -s main.dwo && %{run}
// RUN: rm main.dwo && %{run}
// RUN: %cc -O2 -gdwarf-4 -gz %s -o main && %{run}
// RUN: %cc -O2 -g0 %s -o main && %{run}
#include <time.h>

static volatile unsigned long sink;

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(-4, &now); // this thread's tick clock: reading the precise one dodges ticks on a shared core
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void spin(void) {
    for (int i = 0; i < 500000; sink += i++) // expect own_ns>=1e8
        continue;
}

int main(void) { // expect count=1
    for (double end = cpu_seconds() + 0.2; cpu_seconds() < end;)
        spin(); // expect total_ns>=1e8 own_ns<=5e7
    return 0;
}
