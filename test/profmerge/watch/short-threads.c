// Threads that each live for less than an interval, one after another, still add up to their 1.2 s.
// RUN: %cc -O2 -pthread %s -o app && %profmerge run -- ./app && %expect %s
#include <pthread.h>
#include <unistd.h>

static void *serve(void *unused) {
    usleep(6000); // expect wait_ns>=7e8 wait_ns<=3e9
    return unused;
}

int main(void) {
    for (int i = 0; i < 200; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, serve, NULL);
        pthread_join(thread, NULL);
    }
    return 0;
}
