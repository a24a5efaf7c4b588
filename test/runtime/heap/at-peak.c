// at_peak_bytes adds up to the peak among threads, survives a kill, and is that of the process with the highest peak,
// however the inputs are merged.
// RUN: %cc -O2 %s -o app && not --crash ./app && %expect %s
// RUN: i=0; for raw in lineprof.out/*.lpraw; do profmerge merge $raw -o $((i++)).json; done
// RUN: %expect --input 0.json --input 1.json --input 2.json %s && %expect --input 2.json --input 1.json --input 0.json %s
// RUN: for raw in lineprof.out/*.lpraw; do \
// RUN:   profmerge merge $(ls lineprof.out/*.lpraw | grep -v $raw) -o rest.json && %expect --input rest.json --input $raw %s; \
// RUN: done
#include "../Inputs/testing.h"
#include <signal.h>

enum { THREADS = 4,
       BLOCKS = 5000 };
static pthread_barrier_t together;

static void *hold(void *unused) {
    void *blocks[BLOCKS];
    free(keep(malloc(2000000))); // expect at_peak_bytes=0
    pthread_barrier_wait(&together);
    for (int i = 0; i < BLOCKS; i++)
        blocks[i] = keep(malloc(1000)); // expect at_peak_bytes>=19600000 at_peak_bytes<=20000000 live_bytes=0
    pthread_barrier_wait(&together);
    for (int i = 0; i < BLOCKS; i++)
        free(blocks[i]);
    return unused;
}

static void run_smaller_child(void) {
    pid_t child = fork();
    if (child == 0)
        _exit(!keep(malloc(9000000))); // expect at_peak_bytes=0 live_bytes=18000000
    await_success(child);
}

int main(void) {
    run_smaller_child();
    void *grown = keep(malloc(1000));      // expect at_peak_bytes=0
    grown = keep(realloc(grown, 3000000)); // expect at_peak_bytes=3000000
    run_together(hold, THREADS, &together);
    free(grown);
    keep(malloc(5000000)); // expect at_peak_bytes=0 live_bytes=5000000
    run_smaller_child();
    raise(SIGKILL);
}
