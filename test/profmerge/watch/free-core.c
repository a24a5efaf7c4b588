// Six threads share one core, so each spends most of its time waiting for it. That is in no column:
// the line has the 6 x 20 x 5 ms that they slept, though they take far longer to come back from it.
// RUN: %cc -O2 -pthread -D_GNU_SOURCE %s -o app && %profmerge run -- ./app && %expect %s
#include <pthread.h>
#include <sched.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 6,
       ROUNDS = 20 };

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void work(void) {
    double end = cpu_seconds() + 0.008;
    while (cpu_seconds() < end)
        continue;
}

static void *worker(void *unused) {
    for (int i = 0; i < ROUNDS; i++) {
        work();       // expect wait_ns=0
        usleep(5000); // expect wait_ns>=2e8 wait_ns<=9e8
    }
    return unused;
}

int main(void) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, worker, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
