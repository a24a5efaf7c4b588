// Children are sampled, and so are threads that run no project code. The runtime adds no thread.
// RUN: %cc -O2 %s -o app && ./app && %expect %s
// RUN: profmerge merge | %python -c 'import json, sys; assert json.load(sys.stdin)["totals"]["total_ns"] >= 1.3e8'
#include "../Inputs/testing.h"
#include <lineprof/lineprof.h>
#include <sys/single_threaded.h>

LINEPROF_SKIP static void *outside_the_project(void *unused) {
    burn_ms(100);
    return unused;
}

int main(void) {
    REQUIRE(__libc_single_threaded);
    pid_t child = fork();
    if (child == 0) {
        burn_ms(50); // expect total_ns>=3e7 total_ns<=7e7
        _exit(0);
    }
    await_success(child);
    run_in_thread(outside_the_project, NULL); // expect total_ns<=2e7
}
