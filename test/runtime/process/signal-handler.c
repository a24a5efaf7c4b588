// A signal handler may be the first code of a unit that a thread runs, and may interrupt the runtime.
// RUN: %cc -O2 -DHANDLER -c %s -o handler.o && %cc -O2 %s handler.o -o app && timeout 120 ./app > passes
// RUN: %expect %s && profmerge export --format csv | FileCheck %s -DPASSES=$(cat passes)
#include "../Inputs/testing.h"
#include <lineprof/lineprof.h>
#include <signal.h>
#include <sys/time.h>

extern _Atomic int passes;
void on_alarm(int signal);

#ifdef HANDLER
_Atomic int passes;

void on_alarm(int signal) {
    char block[32];
    lineprof_pool_alloc(block, (size_t)signal);
    lineprof_pool_free(block);
    // CHECK: signal-handler.c,[[@LINE+1]],[[PASSES]],
    passes++;
}
#else
static void *allocate(void *unused) {
    for (int i = 0; i < 10000; i++)
        free(keep(malloc(40))); // expect count=1000000 allocs=1000000 alloc_bytes=40000000 live_bytes=0
    return unused;
}

static void *allocate_under_signals(void *alarm) {
    pthread_sigmask(SIG_UNBLOCK, alarm, NULL);
    raise(SIGALRM);
    return allocate(NULL);
}

int main(void) {
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    pthread_sigmask(SIG_BLOCK, &alarm, NULL);
    signal(SIGALRM, on_alarm); // NOLINT(bugprone-signal-handler): it is in the other unit
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 50}, {0, 50}}, NULL);
    for (int i = 0; i < 100; i++)
        run_in_thread(allocate_under_signals, &alarm);
    printf("%d\n", passes);
}
#endif
