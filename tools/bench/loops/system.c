/* The work that sampling makes dearer: plain computing, switches of context, signals, masks and short threads. */
#define _GNU_SOURCE
#include "harness.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <unistd.h>

LOOP compute(int k) {
    uint64_t state = (uint64_t)k;
    for (int i = 0; i < 1000000; i++)
        state = state * 6364136223846793005U + (state >> 7);
    result += (long)(state & 1);
}

static int requests[2], replies[2];

static void *echo(void *unused) {
    for (char byte; read(requests[0], &byte, 1) == 1 && write(replies[1], &byte, 1) == 1;)
        continue;
    return unused;
}

LOOP switches(int k) {
    char byte = (char)k;
    result += write(requests[1], &byte, 1) + read(replies[0], &byte, 1);
}

static void count_signal(int signal) {
    result += signal;
}

LOOP signals(int k) {
    raise(k * SIGUSR1);
}

LOOP masks(int k) {
    sigset_t all, old;
    sigfillset(&all);
    result += k + sigprocmask(SIG_BLOCK, &all, &old) + sigprocmask(SIG_SETMASK, &old, NULL);
}

static void *do_nothing(void *unused) {
    return unused;
}

LOOP short_threads(int k) {
    pthread_t thread;
    result += k + pthread_create(&thread, NULL, do_nothing, NULL) + pthread_join(thread, NULL);
}

/* On one core, each request and each reply is a switch of context. */
static bool start_echo(void) {
    cpu_set_t one_core;
    pthread_t thread;
    CPU_ZERO(&one_core);
    CPU_SET(sched_getcpu(), &one_core);
    return sched_setaffinity(0, sizeof one_core, &one_core) == 0 && pipe(requests) == 0 && pipe(replies) == 0 &&
           pthread_create(&thread, NULL, echo, NULL) == 0;
}

int main(void) {
    if (signal(SIGUSR1, count_signal) == SIG_ERR || !start_echo())
        return 1;
    MEASURE(compute, 200);
    MEASURE(signals, 50000);
    MEASURE(masks, 200000);
    MEASURE(short_threads, 5000);
    MEASURE(switches, 50000);
}
