// A holder that computes is charged on the lines that it runs under the mutex, and not on those that it runs outside,
// though both have the same stack.
// RUN: %cc -O2 -pthread %s -o app && %profmerge run -- ./app 2> err && %expect %s && not grep 'not sampled' err
// RUN: %profmerge export --format folded --metric blocking_ns | FileCheck %s --check-prefix=PATH
// PATH: {{^}}main;contend;hold_long {{[0-9]+$}}

// Without samples only the stack is known, and reports say so.
// RUN: rm -r lineprof.out && LINEPROF_TIME=0 %profmerge run -- ./app long 2>&1 | FileCheck %s
// CHECK: note: some holders of a mutex were running but not sampled
// CHECK: Lines that held a mutex
// CHECK-NEXT: hold_long();
#include <pthread.h>
#include <time.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local volatile unsigned long sink;
static long per_ms;

#define COMPUTE(ms)                                                   \
    for (long left = (long)((ms) * (double)per_ms); left > 0; left--) \
    sink++

static void *lock(void *unused) {
    pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
    return unused;
}

__attribute__((noinline)) static void hold_long(void) {
    COMPUTE(200); // expect blocking_ns>=7e7
    COMPUTE(200); // expect blocking_ns>=7e7
    pthread_mutex_unlock(&mutex);
    COMPUTE(100); // expect blocking_ns=0
}

__attribute__((noinline)) static void contend(void) {
    pthread_t waiter;
    pthread_mutex_lock(&mutex);
    pthread_create(&waiter, NULL, lock, NULL);
    hold_long();
    pthread_join(waiter, NULL);
}

// Each stay is far shorter than the time between two samples.
static void *hold_briefly(void *unused) {
    for (int i = 0; i < 1000; i++) {
        COMPUTE(0.1); // expect blocking_ns=0
        pthread_mutex_lock(&mutex);
        COMPUTE(0.1); // expect blocking_ns>=2e7
        pthread_mutex_unlock(&mutex);
    }
    return unused;
}

int main(int argc, char **argv) {
    (void)argv;
    per_ms = 1000000;
    clock_t start = clock();
    COMPUTE(20);
    per_ms = 20 * per_ms * (CLOCKS_PER_SEC / 1000) / (clock() - start + 1);
    contend();
    pthread_t workers[6];
    for (int i = 0; argc == 1 && i < 6; i++)
        pthread_create(&workers[i], NULL, hold_briefly, NULL);
    for (int i = 0; argc == 1 && i < 6; i++)
        pthread_join(workers[i], NULL);
    return 0;
}
