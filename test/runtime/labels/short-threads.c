// 10,000 short threads with a few labels, which take each other's records, make a small file and lose nothing.
// RUN: %cc -O2 %s -o app && ./app && %labels thread %s | %check %s
// RUN: test $(stat -c %%s lineprof.out/*.lpraw) -lt 1000000
// RUN: test $(profmerge merge | wc -c) -lt 30000
// CHECK:      thread even: threads=5000
// CHECK-NEXT:   own count=5000 allocs=5000{{( at_peak_bytes=[0-9]+)?}}
// CHECK-NEXT:   result count=5000 allocs=5000 {{at_peak_bytes=[0-9]+}}
// CHECK-NEXT: thread main: threads=1
// CHECK-NEXT: thread odd: threads=5000
// CHECK-NEXT:   own count=5000 allocs=5000{{( at_peak_bytes=[0-9]+)?}}
// CHECK-NEXT:   result count=5000 allocs=5000 live_bytes=100 {{at_peak_bytes=[0-9]+}}
// CHECK-NEXT: end
#define _GNU_SOURCE
#include "../Inputs/testing.h"

static void *work(void *name) {
    free(keep(malloc(10))); // row own
    pthread_setname_np(pthread_self(), name);
    return malloc(100); // row result
}

int main(void) {
    pthread_t threads[10];
    void *results[10] = {0};
    for (int round = 0; round < 1000; round++) {
        for (int i = 0; i < 10; i++) {
            free(results[i]);
            REQUIRE(pthread_create(&threads[i], NULL, work, (i + round) % 2 ? "odd" : "even") == 0);
        }
        for (int i = 0; i < 10; i++)
            pthread_join(threads[i], &results[i]);
    }
    free(keep(malloc(1 << 20)));
    for (int i = 1; i < 10; i++)
        free(results[i]);
}
