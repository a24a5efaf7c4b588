// A thread's first function finds its counters through the runtime, and its arguments survive that.
// RUN: %levels %cc
// RUN: %levels %cc -fPIC
#include <pthread.h>

static volatile double half = 0.5;
static volatile long one = 1;
static volatile double result;

__attribute__((noinline)) double leaf(long a, long b, long c, long d, long e, long f, double u, double v, double w) {
    volatile long in_red_zone[4] = {a, b, c, d};
    return (double)(in_red_zone[0] + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f) + u + 2 * v + 3 * w;  // expect count=1
}

__attribute__((lineprof_skip)) static void *start(void *unused) {
    result = leaf(one, one, one, one, one, one, half, half, half);  // expect count=none
    return unused;
}

int main(void) {
    pthread_t thread;
    pthread_create(&thread, 0, start, 0);
    pthread_join(thread, 0);
    return result != 24;
}
