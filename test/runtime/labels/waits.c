// Waiting and blocking go to the last label of their thread, also when others have long taken its place, and a wait
// that lasts over the start of a phase is divided.
// RUN: %cc -O2 %s -o app && profmerge run -- ./app && %labels thread %s && %labels phase %s
// RUN: profmerge merge -o merged.json
// RUN: waited() { profmerge export --format csv "${@:4}" merged.json | \
// RUN:   %python -c "import csv, sys; ms = sum(int(r['$1'] or 0) for r in csv.DictReader(sys.stdin)) / 1e6; \
// RUN:               assert $2 <= ms <= $3, ms"; }
// RUN: waited wait_ns 400 1e5 --thread renamed --phase first
// RUN: waited wait_ns 0 100 --thread renamed --phase second
// RUN: waited wait_ns 400 1e5 --thread sleeper --phase first
// RUN: waited wait_ns 400 1e5 --thread holder --phase second
// RUN: waited blocking_ns 400 1e5 --thread holder --phase second
// RUN: waited blocking_ns 0 0 --thread main --thread renamed --thread sleeper
// RUN: waited wait_ns 800 1e5 --thread idler --phase first
// RUN: waited wait_ns 400 1e5 --thread idler --phase second
#define _GNU_SOURCE
#include "../Inputs/testing.h"
#include <lineprof/lineprof.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t locked, done;

static void *sleeper(void *name) {
    usleep(60000);
    if (name)
        pthread_setname_np(pthread_self(), name);
    return NULL;
}

static void *idler(void *unused) {
    pthread_barrier_wait(&done);
    return unused;
}

static void *holder(void *unused) {
    pthread_mutex_lock(&mutex);
    pthread_barrier_wait(&locked);
    usleep(700000);
    pthread_mutex_unlock(&mutex);
    return unused;
}

int main(void) {
    pthread_t idle, holding;
    pthread_barrier_init(&locked, NULL, 2);
    pthread_barrier_init(&done, NULL, 2);
    lineprof_phase("first");
    REQUIRE(pthread_create(&idle, NULL, idler, NULL) == 0);
    for (int i = 0; i < 24; i++)
        run_in_thread(sleeper, i % 2 ? "renamed" : NULL);

    lineprof_phase("second");
    REQUIRE(pthread_create(&holding, NULL, holder, NULL) == 0);
    pthread_barrier_wait(&locked);
    pthread_mutex_lock(&mutex);
    pthread_barrier_wait(&done);
    pthread_join(holding, NULL);
    pthread_join(idle, NULL);
}
