/* FOR_A_WHILE repeats a statement for 80 ms of CPU time, which is about 20 samples. */
#include <time.h>

static volatile unsigned long sink;

/* The thread's tick clock. A program that polls the precise one can dodge the ticks that sample it. */
static inline double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(-4, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

#define FOR_A_WHILE for (double end = cpu_seconds() + 0.08; cpu_seconds() < end;)
#define SPIN()                       \
    for (int i = 0; i < 200000; i++) \
    sink += i
