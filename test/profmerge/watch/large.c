// More threads than the watcher may keep descriptors for are all measured.
// RUN: %cc -O1 -pthread %s -o app && (ulimit -n 64 && exec %profmerge run -- ./app) && %expect %s
#include <pthread.h>
#include <unistd.h>

enum { THREADS = 100,
       DEPTH = 3000 };

static void *rest(void *unused) {
    sleep(1); // expect wait_ns>=6e10 wait_ns<=14e10
    return unused;
}

// So is a stack that is deeper than the shadow stack.
__attribute__((noinline)) static void descend(volatile int depth) {
    if (depth > 0)
        descend(depth - 1);
    else
        usleep(400000); // expect wait_ns>=2e8 wait_ns<=6e8
    depth = 0;
}

int main(void) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, rest, NULL);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    descend(DEPTH); // expect total_ns>=2e8
    return 0;
}
