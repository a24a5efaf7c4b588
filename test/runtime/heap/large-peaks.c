// With large blocks a peak is exact in one thread and never too high. For each other thread it is low by at most twice
// that thread's largest block, or by 64 KiB. The figures are the same if the process is killed.
// RUN: %cc -O2 %s -o app && ./app && %expect %s
// The heap's own peak is the block of 200 MB with the ring, which stays live.
// RUN: profmerge merge | grep -F '"heap_peak":200308994,'
// RUN: profmerge clean && not --crash ./app kill && %expect %s
#include "../Inputs/testing.h"
#include <signal.h>

enum { THREADS = 4,
       HELD = 5,
       CHURN = 20000 };
static pthread_barrier_t barrier;

static void churn(size_t size) {
    for (int i = 0; i < CHURN; i++)
        free(keep(malloc(size)));
}

static void alone(void) {
    void *ring[3] = {0}, *buffer = NULL, *aligned = NULL;
    for (size_t i = 0; i < 3000; i++) {
        free(ring[i % 3]);
        ring[i % 3] = keep(malloc(100000 + i)); // expect allocs=3000 peak_bytes=308994 live_bytes=308994
    }
    for (size_t i = 1; i <= 3000; i++)
        buffer = keep(realloc(buffer, i * 1000)); // expect allocs=3000 alloc_bytes=4501500000 peak_bytes=3000000 live_bytes=0
    for (int i = 0; i < 200; i++) {
        REQUIRE(!keep(realloc(buffer, (size_t)1 << 60)));  // expect allocs=0
        buffer = keep(realloc(buffer, 5000000));           // expect allocs=200 peak_bytes=5000000 live_bytes=0
        buffer = keep(realloc(buffer, 50));                // expect allocs=200 peak_bytes=50 live_bytes=0
        REQUIRE(posix_memalign(&aligned, 64, 70000) == 0); // expect allocs=200 peak_bytes=70000 live_bytes=0
        free(aligned);
    }
    free(buffer);
    for (int i = 0; i < 200; i++)
        free(keep(malloc(200000000))); // expect allocs=200 peak_bytes=200000000 live_bytes=0
}

// All threads hold 5 blocks at the barrier: 2,000,000 bytes, less 200,000 for each of three others.
static void *churn_and_hold(void *unused) {
    void *blocks[HELD];
    for (int round = 0; round <= CHURN; round++) {
        int count = round == CHURN ? HELD : 1;
        for (int i = 0; i < count; i++)
            blocks[i] = keep(malloc(100000)); // expect peak_bytes<=2000000 peak_bytes>=1400000 live_bytes=0
        if (round == CHURN)
            pthread_barrier_wait(&barrier);
        for (int i = 0; i < count; i++)
            free(blocks[i]);
    }
    return unused;
}

// These threads take over the books of those above, but have only small blocks: 2,000,000 less three times 64 KiB.
static void *hold_small(void *unused) {
    void *blocks[500];
    for (int i = 0; i < 500; i++)
        blocks[i] = keep(malloc(1000)); // expect peak_bytes<=2000000 peak_bytes>=1803392 live_bytes=0
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < 500; i++)
        free(blocks[i]);
    return unused;
}

// One block at a time, which the other thread frees. Both have churned before.
static void *hand_over(void *is_giver) {
    static void *block;
    churn(300000);
    for (int i = 0; i < 500; i++) {
        if (is_giver)
            block = malloc(300000); // expect allocs=500 peak_bytes=300000 live_bytes=0
        pthread_barrier_wait(&barrier);
        if (!is_giver)
            free(block);
        pthread_barrier_wait(&barrier);
    }
    return NULL;
}

// Each thread keeps its last block, and is still alive at the end. The peak is never below what was left live.
static void *churn_and_stay(void *unused) {
    for (int i = 0; i <= CHURN; i++) {
        void *block = keep(malloc(100000)); // expect peak_bytes=400000 live_bytes=400000
        if (i < CHURN)
            free(block);
    }
    pthread_barrier_wait(&barrier);
    pause();
    return unused;
}

int main(int argc, char **argv) {
    alone();
    run_together(churn_and_hold, THREADS, &barrier);
    run_together(hold_small, THREADS, &barrier);
    run_together(hand_over, 2, &barrier);
    pthread_barrier_init(&barrier, NULL, THREADS + 1);
    for (int i = 0; i < THREADS; i++)
        pthread_create(&(pthread_t){0}, NULL, churn_and_stay, NULL);
    pthread_barrier_wait(&barrier);
    if (argc > 1)
        raise(SIGKILL);
}
