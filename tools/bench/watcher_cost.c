/* A program to be watched: `watcher_cost THREADS SECONDS` has threads that work and sleep in turn. */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static volatile unsigned long sink;

static void *work_and_sleep(void *unused) {
    for (;;) {
        for (int i = 0; i < 100000; i++)
            sink++;
        usleep(3000);
    }
    return unused;
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, work_and_sleep, NULL) != 0)
            return 1;
    }
    return (int)sleep((unsigned)strtol(argv[2], NULL, 10));
}
