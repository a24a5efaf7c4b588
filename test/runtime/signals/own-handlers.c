// The program's handlers, timers and signal stack work as they would, even for SIGURG, and sampling goes on.
// RUN: %cc -O2 -D_GNU_SOURCE %s -o app && ./app && %expect %s
// RUN: %clang -O2 -D_GNU_SOURCE %s -o plain && ./plain
#include "../Inputs/testing.h"
#include <signal.h>
#include <sys/time.h>

static volatile sig_atomic_t urgent, profiled, value;

static void on_urgent(int signal) {
    urgent += signal == SIGURG;
}

static void on_urgent_with_info(int signal, siginfo_t *info, void *context) {
    value = signal == SIGURG && context ? info->si_value.sival_int : 0;
}

static void on_profile(int signal) {
    profiled += signal == SIGPROF;
}

static void handle_urgent(void) {
    REQUIRE(signal(SIGURG, on_urgent) == SIG_DFL);
    burn_ms(40); // expect total_ns>=2e7
    raise(SIGURG);
    REQUIRE(urgent == 1);

    sigset_t set, old;
    sigemptyset(&set);
    sigaddset(&set, SIGURG);
    sigprocmask(SIG_BLOCK, &set, &old);
    burn_ms(8);
    raise(SIGURG);
    REQUIRE(urgent == 1);
    sigsuspend(&old);
    REQUIRE(urgent == 2);
    sigprocmask(SIG_SETMASK, &old, NULL);

    struct sigaction once = {.sa_sigaction = on_urgent_with_info, .sa_flags = SA_SIGINFO | SA_RESETHAND}, previous;
    REQUIRE(sigaction(SIGURG, &once, &previous) == 0 && previous.sa_handler == on_urgent);
    burn_ms(40); // expect total_ns>=2e7
    sigqueue(getpid(), SIGURG, (union sigval){.sival_int = 42});
    REQUIRE(value == 42 && signal(SIGURG, SIG_IGN) == SIG_DFL);
}

static void use_signal_stack(void) {
    static char memory[65536];
    stack_t old, own = {.ss_sp = memory, .ss_size = sizeof memory};
    REQUIRE(sigaltstack(&own, &old) == 0 && old.ss_flags == SS_DISABLE);
    burn_ms(8);
    REQUIRE(sigaltstack(&old, &own) == 0 && own.ss_sp == memory);
    REQUIRE(sigaltstack(NULL, &old) == 0 && old.ss_flags == SS_DISABLE);
}

int main(void) {
    handle_urgent();
    use_signal_stack();
    for (int each = 1; each < NSIG; each++)
        signal(each, SIG_DFL);
    signal(SIGPROF, on_profile);
    setitimer(ITIMER_PROF, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
    burn_ms(40); // expect total_ns>=2e7
    REQUIRE(profiled > 0);
}
