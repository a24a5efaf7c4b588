// Threads that do slow work under one lock are advice, which names the holder's line first. With the work
// outside the lock they are not.
//
// RUN: %compile %s -o planted && LINEPROF_TIME=0 profmerge run -- ./planted && profmerge advise | FileCheck %s
// RUN: profmerge advise --format json | %check-json '[finding.rule for finding in advice] == ["lock_holder", "lock_wait"]' \
// RUN:     'advice[0].gain_ns > 0' 'idlest[0].line == advice[1].line'
// RUN: profmerge clean && %compile -DFIXED %s -o fixed && profmerge run -- ./fixed && profmerge advise | FileCheck %s --check-prefix FIXED
// FIXED: No advice
#include "../Inputs/pace.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *work(void *unused) {
    for (int i = 0; i < 2; i++) {
        // CHECK: 1. Holding a mutex that others wait for
        // CHECK-NEXT: lock.c:[[@LINE+11]] in work
        // CHECK: Evidence It kept other threads waiting for
        // CHECK: 2. Waiting on a lock
        // CHECK-NEXT: lock.c:[[@LINE+3]] in work
        // CHECK: Evidence It was blocked for {{.*}} in pthread_mutex_lock
        // CHECK-SAME: the holder was on {{.*}}lock.c:[[@LINE+6]]
        pthread_mutex_lock(&lock);
#ifdef FIXED
        pthread_mutex_unlock(&lock);
        SLEEP_MS(120);
#else
        SLEEP_MS(40);
        pthread_mutex_unlock(&lock);
#endif
    }
    return unused;
}

int main(void) {
    pthread_t threads[6];
    for (int i = 0; i < 6; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < 6; i++)
        pthread_join(threads[i], NULL);
}
