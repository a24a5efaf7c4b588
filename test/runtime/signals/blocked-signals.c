// A thread that blocks every signal is sampled, sees the mask that it set, and is never woken by a sample.
// RUN: %cc -O2 -D_GNU_SOURCE %s -o app && ./app | FileCheck %s && %expect %s
// The mask that a new program inherits has SIGURG, which is bit 22:
// CHECK: SigBlk: {{[0-9a-f]{10}[4-7c-f][0-9a-f]{5}$}}
#include "../Inputs/testing.h"
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>

static sigset_t all, none;

static int urgent_is_blocked(void) {
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    return sigismember(&mask, SIGURG);
}

static void *wait_in_each_way(void *unused) {
    REQUIRE(urgent_is_blocked());
    struct pollfd signals = {signalfd(-1, &all, 0), POLLIN, 0};
    const struct timespec moment = {0, 100000};
    for (int i = 0; i < 5; i++) {
        burn_ms(12); // expect total_ns>=8e7
        REQUIRE(poll(&signals, 1, 0) == 0);
        REQUIRE(sigtimedwait(&all, NULL, &moment) == -1 && errno == EAGAIN);
        REQUIRE(ppoll(NULL, 0, &moment, &none) == 0);
    }
    return unused;
}

int main(void) {
    sigfillset(&all);
    sigdelset(&all, SIGCHLD);
    REQUIRE(!urgent_is_blocked());
    sigprocmask(SIG_SETMASK, &all, NULL);
    run_in_thread(wait_in_each_way, NULL);
    wait_in_each_way(NULL);

    // A real SIGURG waits until it is asked for.
    kill(getpid(), SIGURG);
    burn_ms(10);
    REQUIRE(sigtimedwait(&all, NULL, &(struct timespec){0}) == SIGURG);
    REQUIRE(sigtimedwait(&all, NULL, &(struct timespec){0}) == -1);
    sigprocmask(SIG_SETMASK, &none, NULL);
    REQUIRE(!urgent_is_blocked());
    burn_ms(40); // expect total_ns>=2e7

    sigprocmask(SIG_BLOCK, &all, NULL);
    execlp("grep", "grep", "SigBlk", "/proc/self/status", NULL);
}
