// 10,000 short threads share a few records.
// RUN: %cc -O2 %s -o app && ./app && %expect %s && %processes | FileCheck %s
// RUN: test $(stat -c %%s lineprof.out/*.lpraw) -lt 2000000
// CHECK:      threads=10001
// CHECK-NEXT: end
#include "../Inputs/testing.h"

static void *work(void *unused) { // expect count=10000
    keep(malloc(10));             // expect allocs=10000 live_bytes=100000 peak_bytes=100000
    return unused;
}

int main(void) {
    pthread_t threads[10];
    for (int round = 0; round < 1000; round++) {
        for (int i = 0; i < 10; i++)
            REQUIRE(pthread_create(&threads[i], NULL, work, NULL) == 0);
        for (int i = 0; i < 10; i++)
            pthread_join(threads[i], NULL);
    }
}
