// A line's peak spans its callers. With threads it is never too high, and low by at most 64 KiB for each other one.
// RUN: %cc -O2 %s -o app && ./app && %expect %s
#include "../Inputs/testing.h"

enum { THREADS = 4,
       BLOCKS = 1000 };
static void *blocks[THREADS][BLOCKS];
static pthread_barrier_t barrier;

__attribute__((noinline)) static void *wrapper(size_t size) {
    return keep(malloc(size)); // expect alloc_bytes=1000 peak_bytes=700 live_bytes=0
}

// Each round, every thread allocates, and then frees what its neighbour did.
static void *exchange(void *argument) {
    long self = (long)argument;
    for (int round = 0; round < 5; round++) {
        for (int i = 0; i < BLOCKS; i++)
            blocks[self][i] = malloc(500); // expect allocs=20000 peak_bytes<=2000000 peak_bytes>=1803392 live_bytes=0
        pthread_barrier_wait(&barrier);
        for (int i = 0; i < BLOCKS; i++)
            free(blocks[(self + 1) % THREADS][i]);
        pthread_barrier_wait(&barrier);
    }
    return NULL;
}

// One block at a time, which the other thread frees.
static void *hand_over(void *is_giver) {
    for (int i = 0; i < 50; i++) {
        if (is_giver)
            blocks[0][0] = malloc(100); // expect allocs=50 peak_bytes=100 live_bytes=0
        pthread_barrier_wait(&barrier);
        if (!is_giver)
            free(blocks[0][0]);
        pthread_barrier_wait(&barrier);
    }
    return NULL;
}

int main(void) {
    free(wrapper(300));
    void *first = wrapper(300);
    free(wrapper(400));
    free(first);
    run_together(exchange, THREADS, &barrier);
    run_together(hand_over, 2, &barrier);
}
