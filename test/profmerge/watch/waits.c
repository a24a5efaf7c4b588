// Wait time lands on the line that blocked, in every thread and child, and in its callers' totals.
// RUN: %cc -O2 -pthread %s -o app && %profmerge run -- ./app && %expect %s
// RUN: %profmerge export --format folded --metric wait_ns | FileCheck %s
// CHECK-DAG: main;take_lock;pthread_mutex_lock {{[0-9]+$}}
// CHECK-DAG: main;read {{[0-9]+$}}

// Without the watcher the column is empty, and counts alone have no stacks to charge.
// RUN: rm -r lineprof.out && ./app && %{holds} '"wait_ns" not in measured' 'rss is None'
// RUN: rm -r lineprof.out && %cc -O2 -pthread -fplugin-arg-lineprof-mode=counts %s -o app && %profmerge run ./app
// RUN: %{holds} '"wait_ns" not in measured' 'rss.peak > 0'
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t locked;

static void *hold_lock(void *unused) {
    pthread_mutex_lock(&lock);
    pthread_barrier_wait(&locked);
    usleep(600000); // expect wait_ns>=4e8 wait_ns<=8e8
    pthread_mutex_unlock(&lock);
    return unused;
}

static void take_lock(void) {
    pthread_mutex_lock(&lock); // expect wait_ns>=3e8
    pthread_mutex_unlock(&lock);
}

static void *outlive_main(void *unused) {
    usleep(500000); // expect wait_ns>=3e8 wait_ns<=7e8
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_barrier_init(&locked, NULL, 2);
    pthread_create(&thread, NULL, hold_lock, NULL);
    pthread_barrier_wait(&locked);
    take_lock(); // expect wait_ns=0 total_ns>=3e8
    pthread_join(thread, NULL);

    int ends[2];
    char byte = 0;
    if (pipe(ends) != 0)
        return 1;
    if (fork() == 0) {
        usleep(600000); // expect wait_ns>=3e8 wait_ns<=8e8
        _exit(write(ends[1], &byte, 1) != 1);
    }
    if (read(ends[0], &byte, 1) != 1) // expect wait_ns>=3e8
        return 1;
    wait(NULL);

    pthread_create(&thread, NULL, outlive_main, NULL);
    pthread_exit(NULL);
}
