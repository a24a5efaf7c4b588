// Work that keeps step with the kernel's tick gets its true share. Each line has half of every millisecond.
// REQUIRES: perf-events
// RUN: %cc -O2 %s -o app && ./app && %expect %s
// The clock keeps no descriptor, and a thread and a forked child have their own.
#include "../Inputs/testing.h"
#include <fcntl.h>

static int is_first_half(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (now.tv_nsec + 250000) % 1000000 < 500000;
}

static void *alternate(void *unused) {
    for (long end = cpu_ms() + 200; cpu_ms() < end;) {
        while (is_first_half()) // expect total_ns>=2e8 total_ns<=4e8
            continue;
        while (!is_first_half()) // expect total_ns>=2e8 total_ns<=4e8
            continue;
    }
    REQUIRE(fcntl(3, F_GETFD) == -1);
    return unused;
}

int main(void) {
    pid_t child = fork();
    alternate(NULL);
    if (child == 0)
        _exit(0);
    await_success(child);
    run_in_thread(alternate, NULL);
}
