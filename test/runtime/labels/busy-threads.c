// Phases that begin while other threads run leave each thread's figures exact, and the phases add up to them.
// RUN: %cc -O2 %s -o app && ./app && %expect %s && %labels phase %s | %check --check-prefix=PHASES %s
// RUN: %labels thread %s | %check %s
// CHECK:      thread one: threads=1
// CHECK-NEXT:   third count=100000 allocs=100000{{.*}}
// CHECK-NEXT: thread two: threads=1
// CHECK-NEXT:   third count=200000 allocs=200000{{.*}}
// PHASES: phase a: {{.*}}
// PHASES: phase b: {{.*}}
#define _GNU_SOURCE
#include "../Inputs/testing.h"
#include <lineprof/lineprof.h>
#include <stdatomic.h>

static atomic_int finished;
static _Thread_local volatile int sink;

static void *work(void *second) {
    pthread_setname_np(pthread_self(), second ? "two" : "one");
    for (int i = 0; i < (second ? 600000 : 300000); i++) {
        if (i % 3 == 0)
            free(keep(malloc(8))); // row third
        else
            sink = i; // expect count=600000
    }
    finished++;
    return NULL;
}

int main(void) {
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        REQUIRE(pthread_create(&threads[i], NULL, work, i ? threads : NULL) == 0);
    do {
        lineprof_phase("a");
        lineprof_phase("b");
    } while (finished < 2);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
}
