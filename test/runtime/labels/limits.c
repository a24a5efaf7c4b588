// Past the limit, further labels are together, reports say so, and no count is lost.
// RUN: %cc -O2 %s -o app && ./app && %expect %s && profmerge merge -o all.json
// RUN: profmerge summary all.json | FileCheck %s
// RUN: profmerge export --format csv --phase '(other phases)' all.json | FileCheck --check-prefix=PHASES %s
// RUN: profmerge export --format csv --thread '(other threads)' all.json | FileCheck --check-prefix=THREADS %s
// RUN: profmerge export --format csv --phase p16383 all.json | FileCheck --check-prefix=LAST %s
// CHECK-DAG: limit of 16,384 phase labels
// CHECK-DAG: limit of 16,384 thread
#define _GNU_SOURCE
#include "../Inputs/testing.h"
#include <lineprof/lineprof.h>

enum { LABELS = 16384 + 100 };
static volatile int sink;

static void *work(void *name) {
    // THREADS: limits.c,[[@LINE+1]],{{10[01]}},
    pthread_setname_np(pthread_self(), name); // expect count=16484
    return NULL;
}

int main(void) {
    char name[16];
    for (int i = 0; i < LABELS; i++) {
        snprintf(name, sizeof name, "p%d", i);
        lineprof_phase(name);
        // PHASES: limits.c,[[@LINE+2]],100,
        // LAST: limits.c,[[@LINE+1]],1,
        sink = i; // expect count=16484
    }
    lineprof_phase(NULL);
    for (int i = 0; i < LABELS; i++) {
        snprintf(name, sizeof name, "t%d", i);
        run_in_thread(work, name);
    }
}
