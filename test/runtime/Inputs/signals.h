/* What the tests of signals share. Each of them also runs without the plugin, so the kernel itself vouches for what
 * they require. */
#ifndef SIGNALS_H
#define SIGNALS_H
#pragma GCC system_header

#include "arch/arch.h"
#include "testing.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/syscall.h>

static inline sigset_t every_signal(void) {
    sigset_t all;
    sigfillset(&all);
    return all;
}

static inline sigset_t only(int signal) {
    sigset_t set;
    sigemptyset(&set);
    if (signal)
        sigaddset(&set, signal);
    return set;
}

static inline void change_mask(int how, sigset_t set) {
    REQUIRE(sigprocmask(how, &set, NULL) == 0);
}

static inline int is_blocked(int signal) {
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    return sigismember(&mask, signal);
}

static inline void handle(int signal, void (*handler)(int, siginfo_t *, void *), int flags, sigset_t mask) {
    struct sigaction action = {.sa_sigaction = handler, .sa_mask = mask, .sa_flags = flags | SA_SIGINFO};
    REQUIRE(sigaction(signal, &action, NULL) == 0);
}

/* A system call that no hook sees. */
static inline long unseen_call(long number, const void *a, const void *b, const void *c, long d) {
    return arch_system_call(number, (long)a, (long)b, (long)c, d, 0, 0);
}

static inline void *kernel_signal_stack(void) {
    stack_t present = {0};
    unseen_call(SYS_sigaltstack, NULL, &present, NULL, 0);
    return present.ss_sp;
}

/* Works with SIGURG blocked, and then looks for a sample in each way that a program could meet one. */
static inline void work_and_find_no_signal(void) {
    const struct timespec moment = {0, 1000};
    sigset_t urgent = only(SIGURG), none = only(0), pending;
    REQUIRE(is_blocked(SIGURG));
    burn_ms(20);
    REQUIRE(sigpending(&pending) == 0 && !sigismember(&pending, SIGURG));
    REQUIRE(sigtimedwait(&urgent, NULL, &moment) == -1 && errno == EAGAIN);
    burn_ms(20);
    REQUIRE(ppoll(NULL, 0, &moment, &none) == 0);
}

#endif
