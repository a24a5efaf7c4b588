// A thread that blocks SIGURG while the program has a handler for it is not sampled, and the profile says so.
// RUN: %cc -O2 %s -o app && ./app && %expect %s && %processes | FileCheck %s
// CHECK: warning: {{.*}}some threads could not be sampled
#include "../Inputs/testing.h"
#include <signal.h>

static pthread_barrier_t burnt;

static void on_urgent(int signal) {
    _exit(signal);
}

static void *work_blocked(void *unused) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    burn_ms(30); // expect total_ns=0
    pthread_barrier_wait(&burnt);
    pause();
    return unused;
}

int main(void) {
    signal(SIGURG, on_urgent);
    pthread_t thread;
    pthread_barrier_init(&burnt, NULL, 2);
    pthread_create(&thread, NULL, work_blocked, NULL);
    burn_ms(30); // expect total_ns>=1e7
    pthread_barrier_wait(&burnt);
}
