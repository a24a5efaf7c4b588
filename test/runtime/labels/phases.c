// A phase covers every thread. A block belongs to the phase that allocated it, and a pause to none. A forked child goes
// on in its parent's phase. A kill loses none of this.
// RUN: %cc -O2 %s -o app && ./app && %labels phase %s | %check %s
// RUN: profmerge merge -o merged.json && %labels phase %s merged.json | %check %s
// RUN: %labels phase %s --thread=helper | %check --check-prefix=HELPER %s
// RUN: rm -r lineprof.out && not --crash ./app kill && %labels phase %s | %check %s
// RUN: rm -r lineprof.out && %cc -O0 %s -o app && ./app && %labels phase %s | %check %s
// CHECK:      phase (no phase): starts=3 work=0
// CHECK-NEXT:   step count=2 allocs=2
// CHECK-NEXT: phase load: starts=2 work=12
// CHECK-NEXT:   step count=30 allocs=30
// CHECK-NEXT:   block count=2 allocs=2 live_bytes=300000 at_peak_bytes=1300000
// CHECK-NEXT: phase query: starts=2 work=3
// CHECK-NEXT:   step count=1200 allocs=1200
// CHECK-NEXT:   block count=1 allocs=1 live_bytes=200000 at_peak_bytes=200000
// CHECK-NEXT: end
// HELPER:      phase load: starts=2 work=12
// HELPER-NEXT:   step count=10 allocs=10
// HELPER-NEXT: phase query: starts=2 work=3
// HELPER-NEXT:   step count=100 allocs=100
// HELPER-NEXT: end
#include "../Inputs/testing.h"
#include <lineprof/lineprof.h>
#include <signal.h>
#include <string.h>

static pthread_barrier_t turn;

static void step(int times) {
    for (int i = 0; i < times; i++)
        free(keep(malloc(8))); // row step
}

__attribute__((noinline)) static void *block_of(size_t size) {
    return keep(malloc(size)); // row block
}

static void *helper(void *unused) {
    step(10);
    pthread_barrier_wait(&turn);
    pthread_barrier_wait(&turn);
    step(100);
    return unused;
}

int main(int argc, char **argv) {
    (void)argv;
    step(1);
    char name[8] = "load";
    lineprof_phase(name);
    strcpy(name, "other"); // the runtime has its own copy
    pthread_t thread;
    pthread_barrier_init(&turn, NULL, 2);
    REQUIRE(pthread_create(&thread, NULL, helper, NULL) == 0);
    step(10);
    void *loaded = block_of(1000000);
    lineprof_work(5);
    pthread_barrier_wait(&turn);

    lineprof_phase("query");
    pthread_barrier_wait(&turn);
    step(100);
    block_of(200000);
    lineprof_work(3);
    pthread_join(thread, NULL);
    pid_t child = fork();
    if (child == 0) {
        step(1000);
        lineprof_phase(NULL);
        _exit(0);
    }
    await_success(child);

    lineprof_pause();
    step(10000);
    lineprof_phase("load");
    step(10000);
    lineprof_resume();
    step(10);
    block_of(300000);
    lineprof_work(7);
    lineprof_phase(NULL);
    free(loaded);
    step(1);
    if (argc > 1)
        raise(SIGKILL);
}
