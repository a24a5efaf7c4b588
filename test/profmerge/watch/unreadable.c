// Where the watcher may not read the process, blocking_ns is absent and reports say why. The waits are still there.
// Root could read it all the same, so it gives up its capabilities.
// RUN: %cc -O2 -pthread %s -o app
// RUN: plain() { if test $(id -u) = 0; then setpriv --bounding-set=-all --inh-caps=-all "$@"; else "$@"; fi; }
// RUN: plain %profmerge run -o shut.json -- ./app shut 2>&1 | FileCheck %s && %expect %s
// RUN: %profmerge annotate shut.json | FileCheck %s
// CHECK: blocking_ns is missing for 1 process: the watcher was not allowed to read the program's memory
// RUN: %{holds} '"blocking_ns" not in measured' 'blocking is None' 'len(processes) == 1'
// RUN: %{status2} %profmerge top --sort blocking_ns | FileCheck %s --check-prefix=SORT
// SORT: blocking_ns was not measured in this profile; the watcher was not allowed

// The same user can read a program that does not forbid it. Merged, the column is of that process alone.
// RUN: rm -r lineprof.out && plain %profmerge run -o open.json -- ./app
// RUN: %{holds} --input open.json --input shut.json 'totals.blocking_ns > 2e8'
// RUN: %profmerge summary open.json shut.json | FileCheck %s

// A comparison does not take the missing figure for 0.
// RUN: %profmerge diff shut.json open.json | FileCheck %s --check-prefix=DIFF
// DIFF: the old side did not measure it: blocking_ns
#include <pthread.h>
#include <sys/prctl.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void *lock(void *unused) {
    pthread_mutex_lock(&mutex); // expect wait_ns>=2e8
    pthread_mutex_unlock(&mutex);
    return unused;
}

int main(int argc, char **argv) {
    (void)argv;
    usleep(500000); // the watcher finds the raw file
    prctl(PR_SET_DUMPABLE, argc == 1);
    pthread_t waiter;
    pthread_mutex_lock(&mutex);
    pthread_create(&waiter, NULL, lock, NULL);
    usleep(500000);
    pthread_mutex_unlock(&mutex);
    return pthread_join(waiter, NULL);
}
