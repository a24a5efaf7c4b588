// Threads that do slow work under one lock are advice; with the work outside the lock they are not.
//
// RUN: %compile %s -o planted && profmerge run -- ./planted && profmerge advise | FileCheck %s
// RUN: profmerge advise --format json | %check-json '[finding.rule for finding in advice] == ["lock_wait"]' \
// RUN:     'advice[0].gain_ns > 0' 'idlest[0].line == advice[0].line'
// RUN: profmerge clean && %compile -DFIXED %s -o fixed && profmerge run -- ./fixed && profmerge advise | FileCheck %s --check-prefix FIXED
// FIXED: No advice
#include "../Inputs/pace.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *work(void *unused) {
    for (int i = 0; i < 4; i++) {
        // CHECK: 1. Waiting on a lock
        // CHECK-NEXT: lock.c:[[@LINE+2]] in work
        // CHECK: Evidence It was blocked for {{.*}} in pthread_mutex_lock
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
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
}
