// Each way to set an action reports and does the same as without the plugin, in every mode.
// RUN: %clang -O2 -D_GNU_SOURCE -Wno-deprecated-declarations %s -o plain && ./plain > plain.txt
// RUN: %cc -O2 -D_GNU_SOURCE -Wno-deprecated-declarations %s -o app && ./app | diff plain.txt -
// RUN: env LINEPROF_TIME=0 ./app | diff plain.txt -
// RUN: FileCheck %s < plain.txt
// CHECK: handled 5 times
#include "../Inputs/signals.h"
#include <sys/syscall.h>

static volatile int calls;

static void count(int signal) {
    calls += signal != 0;
}

static const char *name(sighandler_t handler) {
    return handler == count ? "count" : handler == SIG_DFL ? "default"
                                    : handler == SIG_IGN   ? "ignore"
                                                           : "other";
}

static void show(int signal, const char *step, sighandler_t old) {
    const unsigned flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART | SA_NODEFER | SA_RESETHAND;
    struct sigaction now;
    REQUIRE(sigaction(signal, NULL, &now) == 0);
    printf("%d %s: was %s, is %s, flags %x, blocks %d %d %d\n", signal, step, name(old), name(now.sa_handler),
           now.sa_flags & flags, sigismember(&now.sa_mask, signal), sigismember(&now.sa_mask, SIGHUP),
           sigismember(&now.sa_mask, SIGPIPE));
}

static void try_each_way(int number) {
    calls = 0;
    show(number, "signal", signal(number, count));
    raise(number);
    siginterrupt(number, 1);
    show(number, "siginterrupt", SIG_DFL);
    show(number, "signal again", signal(number, count));
    show(number, "sysv_signal", sysv_signal(number, count));
    raise(number);
    show(number, "reset", SIG_DFL);
    show(number, "sigset", sigset(number, count));
    show(number, "hold", sigset(number, SIG_HOLD));
    raise(number);
    show(number, "release", sigset(number, count));

    struct sigaction action = {.sa_handler = count, .sa_mask = only(SIGHUP), .sa_flags = SA_ONSTACK | SA_RESETHAND};
    REQUIRE(sigaction(number, &action, &action) == 0);
    show(number, "sigaction", action.sa_handler);
    sighandler_t raw[4];
    REQUIRE(syscall(SYS_rt_sigaction, number, NULL, raw, 8) == 0);
    raise(number);
    show(number, "reset", raw[0]);
    REQUIRE(syscall(SYS_rt_sigaction, number, raw, NULL, 8) == 0);
    raise(number);
    REQUIRE(sigignore(number) == 0);
    raise(number);
    show(number, "sigignore", SIG_DFL);
    printf("handled %d times\n", calls);
}

// This runs before the runtime has started.
static void handle_early(void) {
    sigaction(SIGUSR2, &(struct sigaction){.sa_handler = count, .sa_flags = SA_ONSTACK}, NULL);
}
__attribute__((section(".preinit_array"), used)) static void (*early)(void) = handle_early;

int main(void) {
    show(SIGUSR2, "early", SIG_DFL);
    const int numbers[] = {SIGUSR1, SIGURG, SIGSTKFLT, SIGRTMAX};
    for (int i = 0; i < 4; i++)
        try_each_way(numbers[i]);
    const int invalid[] = {-1, 0, SIGKILL, 32, NSIG};
    for (int i = 0; i < 5; i++)
        REQUIRE(signal(invalid[i], count) == SIG_ERR && errno == EINVAL);
}
