// Workers that wait for work are neither hot nor advice, however they park.
//
// RUN: %compile %s -o app && profmerge run -- ./app
// RUN: profmerge top --sort wait_ns --format json | %check-json \
// RUN:     'all(marked(rows, way).wait_ns > 2e8 for way in ["condition", "semaphore", "pipe", "sleep"])'
// RUN: profmerge top -n 1 --format json | %check-json 'marked(rows, "busy")'
// RUN: profmerge advise | FileCheck %s
// RUN: profmerge advise --format json | %check-json 'advice == []' 'idlest == []' 'marked(hottest[:1], "busy")'
// CHECK: No advice
#include "../Inputs/pace.h"

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t ready = PTHREAD_COND_INITIALIZER;
static sem_t jobs;
static int ends[2];

static void *on_condition(void *unused) {
    pthread_mutex_lock(&lock);
    for (;;)
        pthread_cond_wait(&ready, &lock); // condition
    return unused;
}

static void *on_semaphore(void *unused) {
    sem_wait(&jobs); // semaphore
    return unused;
}

static void *on_pipe(void *unused) {
    char job;
    sink += read(ends[0], &job, 1); // pipe
    return unused;
}

static void *on_timer(void *unused) {
    for (;;)
        SLEEP_MS(50); // sleep
    return unused;
}

int main(void) {
    void *(*workers[])(void *) = {on_condition, on_semaphore, on_pipe, on_timer};
    if (pipe(ends) != 0 || sem_init(&jobs, 0, 0) != 0)
        return 1;
    pthread_t thread;
    for (int i = 0; i < 12; i++)
        pthread_create(&thread, NULL, workers[i % 4], NULL);
    COMPUTE(300); // busy
}
