// --since subtracts a snapshot label by label.
// RUN: %cc -O2 %s -o app && ./app
// RUN: %labels phase %s --since=snapshot.json | %check %s
// RUN: %labels thread %s --since=snapshot.json | %check --check-prefix=THREADS %s
// CHECK:      phase a: {{.*}}
// CHECK-NEXT:   step count=1010 allocs=1010{{.*}}
// CHECK-NEXT: phase b: {{.*}}
// CHECK-NEXT:   step count=20 allocs=20
// THREADS:      thread main: threads=1
// THREADS-NEXT:   step count=30 allocs=30{{.*}}
// THREADS-NEXT: thread worker: threads=2
// THREADS-NEXT:   step count=1000 allocs=1000{{.*}}
#include "../Inputs/testing.h"
#include <lineprof/lineprof.h>

static void step(int times) {
    for (int i = 0; i < times; i++)
        free(keep(malloc(8))); // row step
}

static void *worker(void *unused) {
    step(1000);
    return unused;
}

int main(void) {
    lineprof_phase("a");
    step(1);
    run_in_thread(worker, NULL);
    REQUIRE(system("profmerge merge -o snapshot.json") == 0); // NOLINT(cert-env33-c)
    step(10);
    run_in_thread(worker, NULL);
    lineprof_phase("b");
    step(20);
}
