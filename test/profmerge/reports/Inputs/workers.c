/* Threads with labels, two phases, and a peak that two threads share. With an argument, it is killed at its end. */
#define _GNU_SOURCE
#include "pace.h"

#include <lineprof/lineprof.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_barrier_t ready;
static void *kept;

static void *worker(void *rounds) {
    pthread_setname_np(pthread_self(), "worker");
    for (long i = 0; i < (long)rounds; i++)
        COMPUTE(20); // round
    return NULL;
}

static void *loader(void *unused) {
    kept = malloc(3 << 20); // loaded
    USE(kept);
    return unused;
}

static void *sleeper(void *unused) {
    pthread_setname_np(pthread_self(), "<b>idle\n");
    pthread_barrier_wait(&ready);
    pause();
    return unused;
}

static void handle(void) {
    char *request = malloc(100); // request
    USE(request);
    free(request);
    lineprof_work(1);
}

int main(int argc, char **argv) {
    (void)argv;
    pthread_t first, second;
    lineprof_phase("load");
    pthread_create(&first, NULL, loader, NULL);
    pthread_join(first, NULL);

    lineprof_phase("serve");
    for (int i = 0; i < 50; i++)
        handle();
    char *scratch = malloc(1 << 20); // scratch
    USE(scratch);
    char *last = malloc(16); // last
    USE(last);
    free(last);
    free(scratch);
    pthread_create(&first, NULL, worker, (void *)20);
    pthread_create(&second, NULL, worker, (void *)1);
    pthread_join(first, NULL);
    pthread_join(second, NULL);
    lineprof_phase(NULL);

    if (argc > 1) {
        pthread_barrier_init(&ready, NULL, 2);
        pthread_create(&first, NULL, sleeper, NULL);
        pthread_barrier_wait(&ready);
        raise(SIGKILL);
    }
    return 0;
}
