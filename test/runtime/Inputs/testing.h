/* What the runtime's tests share. As a system header it is library code, charged to the line that uses it. */
#ifndef TESTING_H
#define TESTING_H
#pragma GCC system_header

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define REQUIRE(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))

__attribute__((noreturn)) static inline void fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    _exit(1);
}

/* Keeps the optimizer from removing an allocation. */
static inline void *keep(void *block) {
    __asm__ volatile("" : "+r"(block) : : "memory");
    return block;
}

/* The thread's CPU time, by ticks or as the scheduler measured it, whichever is less. On a shared core they drift apart,
 * and samples may follow either. Reading the precise clock would dodge ticks there. */
static inline long cpu_ms(void) {
    struct timespec ticks;
    struct rusage usage;
    clock_gettime(-4, &ticks);
    getrusage(1 /* RUSAGE_THREAD */, &usage);
    long ticked = ticks.tv_sec * 1000 + ticks.tv_nsec / 1000000;
    long measured = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000 + (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1000;
    return ticked < measured ? ticked : measured;
}

static inline void burn_ms(long ms) {
    for (long end = cpu_ms() + ms; cpu_ms() < end;)
        for (int i = 0; i < 100000; i++)
            __asm__ volatile("");
}

static inline void run_in_thread(void *(*routine)(void *), void *argument) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, routine, argument) == 0);
    REQUIRE(pthread_join(thread, NULL) == 0);
}

/* Runs `count` threads to their end. Each is given its number, and the barrier is set up for all of them. */
static inline void run_together(void *(*routine)(void *), unsigned count, pthread_barrier_t *barrier) {
    pthread_t threads[16];
    REQUIRE(count <= 16 && pthread_barrier_init(barrier, NULL, count) == 0);
    for (unsigned i = 0; i < count; i++)
        REQUIRE(pthread_create(&threads[i], NULL, routine, (void *)(long)i) == 0);
    for (unsigned i = 0; i < count; i++)
        REQUIRE(pthread_join(threads[i], NULL) == 0);
    pthread_barrier_destroy(barrier);
}

static inline void await_success(pid_t child) {
    int status = -1;
    REQUIRE(child > 0 && waitpid(child, &status, __WALL) == child && status == 0);
}

#endif
