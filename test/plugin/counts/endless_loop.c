// A loop with no bound keeps its count in memory, where a kill finds it.
// RUN: env STATUS=137 %levels %cc
#include <pthread.h>
#include <signal.h>

static volatile long passes;

static void *killer(void *unused) {
    while (passes < 1000000) {}
    raise(SIGKILL);
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, killer, 0);  // expect count=1
    for (;;)
        passes++;  // expect count>=999999
}
