// A pause leaves out counts, time and allocations in every thread and child, also if the process is killed in it.
// RUN: %cc -O2 %s -o app && not --crash ./app && %expect %s
// RUN: rm -r lineprof.out && %cc -O0 -fplugin-arg-lineprof-mode=counts %s -o app
// RUN: not --crash ./app && %expect --only count %s
#include "../Inputs/testing.h"
#include <lineprof/lineprof.h>
#include <signal.h>

static void *work(void *unused) { // expect count=4
    for (int i = 0; i < 10; i++)
        free(keep(malloc(100))); // expect count=40 allocs=40 alloc_bytes=4000
    return unused;
}

static void work_everywhere(void) {
    work(NULL);
    run_in_thread(work, NULL);
}

int main(void) {
    void *freed_in_pause = keep(malloc(50)); // expect count=1 allocs=1 live_bytes=0
    work(NULL);
    lineprof_pause();
    lineprof_pause();
    work_everywhere(); // expect count=0
    burn_ms(40);       // expect total_ns=0
    free(freed_in_pause);
    void *made_in_pause = keep(malloc(60)); // expect allocs=0
    pid_t child = fork();
    if (child == 0) {
        work_everywhere();
        lineprof_resume();
        _exit(work(NULL) != NULL);
    }
    await_success(child);
    lineprof_resume();
    free(made_in_pause);
    work_everywhere(); // expect count=1
    burn_ms(40);       // expect total_ns>=2e7
    lineprof_pause();
    work_everywhere(); // expect count=0
    raise(SIGKILL);
}
