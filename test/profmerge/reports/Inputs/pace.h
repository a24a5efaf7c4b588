/* Ways for a test program to take time. */
#ifndef PACE_H
#define PACE_H

#include <time.h>

static volatile unsigned long sink;

/* This thread's tick clock. Reading the precise one dodges the sampler's ticks on a shared core. */
static inline long cpu_ms(void) {
    struct timespec now;
    clock_gettime(-4, &now);
    return (now.tv_sec * 1000) + (now.tv_nsec / 1000000);
}

/* Repeats the next statement until the thread has had `ms` more of CPU time, however loaded the machine. */
#define FOR_CPU_MS(ms) for (long end = cpu_ms() + (ms); cpu_ms() < end;)

#define COMPUTE(ms)                            \
    FOR_CPU_MS(ms)                             \
    for (int step = 0; step < 1000000; step++) \
    sink += step

#define SLEEP_MS(ms) nanosleep(&(struct timespec){(ms) / 1000, (ms) % 1000 * 1000000L}, NULL)

/* Keeps the optimizer from removing an allocation or a copy. */
#define USE(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

#endif
