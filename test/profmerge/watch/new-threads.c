// A thread may start and block in the midst of one of the watcher's readings. Its wait still goes to its line and label.
// The limits leave room for real waits in a thread's start, and are a hundredth of the whole.
// RUN: %cc -O2 -pthread %s -o app && %profmerge run -- ./app && %expect %s
// RUN: %profmerge export --format folded --metric wait_ns | awk '/outside/ && $NF > 4e9 { print; exit 1 }'
// RUN: %profmerge top --by thread --format json | %python -c 'import json, sys; rows = json.load(sys.stdin)["rows"]; \
// RUN:   assert sum(row["wait_ns"] for row in rows if row["thread"] not in ("main", "wait_for_all")) < 4e9'
#define _GNU_SOURCE
#include <pthread.h>
#include <unistd.h>

enum { THREADS = 400 };

static pthread_barrier_t barrier;

static void *wait_for_all(void *unused) {
    pthread_barrier_wait(&barrier); // expect wait_ns>=2e11
    return unused;
}

int main(void) {
    pthread_barrier_init(&barrier, NULL, THREADS + 1);
    for (int i = 0; i < THREADS; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, wait_for_all, NULL);
        usleep(200);
    }
    sleep(1);
    return 0;
}
