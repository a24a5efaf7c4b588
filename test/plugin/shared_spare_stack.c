// Without a runtime all threads share one shadow stack. A chain of tail calls still runs in constant stack while another
// thread keeps returning to its own shallow depth.
// RUN: %cc -O2 -static %s -o app && ./app
#include <pthread.h>

static long step(long left);
static long (*volatile next)(long) = step;
static volatile int is_done;

static long step(long left) {
    return left ? next(left - 1) : 0;
}

static void *run_chain(void *unused) {
    is_done = next(20000000) == 0;
    return unused;
}

int main(void) {
    pthread_attr_t small;
    pthread_t thread;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 65536);
    if (pthread_create(&thread, &small, run_chain, NULL) != 0)
        return 1;
    while (!is_done)
        next(0);
    return pthread_join(thread, NULL);
}
