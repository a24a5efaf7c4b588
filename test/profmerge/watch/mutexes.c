// Time blocked on a mutex of any kind goes to the line of its holder, and is never more than the waiters' own.
// RUN: %cc -O2 -pthread %s -o app && %profmerge run -- ./app && %expect %s
// RUN: %profmerge merge | %python -c 'import json, sys; lines = json.load(sys.stdin)["lines"]; \
// RUN:   source = open("%s").readlines(); waiting = [l for l in lines if "/* waiter */" in source[l["line"] - 1]]; \
// RUN:   assert 0 < sum(l.get("blocking_ns", 0) for l in lines) <= sum(l.get("wait_ns", 0) for l in waiting)'
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

enum { HOLD = 250000 }; // microseconds
enum { MOST_WAITERS = 20 };

static pthread_mutex_t mutex;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static pthread_t waiters[MOST_WAITERS];
static atomic_int started;
static int waiter_count, signalled;

static void *lock(void *unused) {
    started++;
    pthread_mutex_lock(&mutex); /* waiter */ // expect blocking_ns<=5e7
    pthread_mutex_unlock(&mutex);
    return unused;
}

static void *lock_in_time(void *unused) {
    struct timespec limit = {.tv_sec = time(NULL) + 1000};
    started++;
    pthread_mutex_timedlock(&mutex, &limit); /* waiter */
    pthread_mutex_unlock(&mutex);
    return unused;
}

static void *lock_and_keep(void *unused) {
    started++;
    pthread_mutex_lock(&mutex); /* waiter */
    usleep(HOLD);               // expect blocking_ns>=1.5e8
    pthread_mutex_unlock(&mutex);
    return unused;
}

static void *await_signal(void *unused) {
    pthread_mutex_lock(&mutex);
    started++;
    while (!signalled)
        pthread_cond_wait(&changed, &mutex); /* waiter */
    pthread_mutex_unlock(&mutex);
    return unused;
}

static void *abandon(void *unused) {
    pthread_mutex_lock(&mutex);
    return unused;
}

static void create(int type, int protocol, int robustness, int sharing) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, type);
    pthread_mutexattr_setprotocol(&attributes, protocol);
    pthread_mutexattr_setrobust(&attributes, robustness);
    pthread_mutexattr_setpshared(&attributes, sharing);
    pthread_mutex_init(&mutex, &attributes);
}

static void start(void *(*waiter)(void *), int count) {
    started = 0;
    for (waiter_count = 0; waiter_count < count; waiter_count++)
        pthread_create(&waiters[waiter_count], NULL, waiter, NULL);
    while (started < count)
        usleep(1000);
}

static void finish(void) {
    pthread_mutex_unlock(&mutex);
    for (int i = 0; i < waiter_count; i++)
        pthread_join(waiters[i], NULL); // expect blocking_ns<=5e7
}

#define CONTEND(waiter, count) (pthread_mutex_lock(&mutex), start(waiter, count), usleep(HOLD), finish())

static void try_types(void) {
    CONTEND(lock, 1); // expect blocking_ns>=1.5e8
    create(PTHREAD_MUTEX_NORMAL, PTHREAD_PRIO_NONE, PTHREAD_MUTEX_STALLED, PTHREAD_PROCESS_SHARED);
    CONTEND(lock, 1); // expect blocking_ns>=1.5e8
    create(PTHREAD_MUTEX_ERRORCHECK, PTHREAD_PRIO_NONE, PTHREAD_MUTEX_STALLED, PTHREAD_PROCESS_PRIVATE);
    CONTEND(lock_in_time, 1); // expect blocking_ns>=1.5e8
    create(PTHREAD_MUTEX_ADAPTIVE_NP, PTHREAD_PRIO_NONE, PTHREAD_MUTEX_STALLED, PTHREAD_PROCESS_PRIVATE);
    CONTEND(lock, 1); // expect blocking_ns>=1.5e8
    create(PTHREAD_MUTEX_RECURSIVE, PTHREAD_PRIO_NONE, PTHREAD_MUTEX_STALLED, PTHREAD_PROCESS_PRIVATE);
    pthread_mutex_lock(&mutex);
    pthread_mutex_lock(&mutex);
    start(lock, 1);
    usleep(HOLD); // expect blocking_ns>=1.5e8
    pthread_mutex_unlock(&mutex);
    finish();
}

static int try_protocols(void) {
    create(PTHREAD_MUTEX_NORMAL, PTHREAD_PRIO_INHERIT, PTHREAD_MUTEX_STALLED, PTHREAD_PROCESS_PRIVATE);
    CONTEND(lock, 1);         // expect blocking_ns>=1.5e8
    CONTEND(lock_in_time, 1); // expect blocking_ns>=1.5e8
    create(PTHREAD_MUTEX_RECURSIVE, PTHREAD_PRIO_INHERIT, PTHREAD_MUTEX_ROBUST, PTHREAD_PROCESS_PRIVATE);
    CONTEND(lock, 1); // expect blocking_ns>=1.5e8
    create(PTHREAD_MUTEX_NORMAL, PTHREAD_PRIO_NONE, PTHREAD_MUTEX_ROBUST, PTHREAD_PROCESS_PRIVATE);
    CONTEND(lock_in_time, 1); // expect blocking_ns>=1.5e8

    pthread_create(&waiters[0], NULL, abandon, NULL);
    pthread_join(waiters[0], NULL);
    if (pthread_mutex_lock(&mutex) != EOWNERDEAD)
        return 1;
    start(lock, 1);
    usleep(HOLD); // expect blocking_ns>=1.5e8
    pthread_mutex_consistent(&mutex);
    finish();
    return 0;
}

static void try_changes(void) {
    pthread_mutex_init(&mutex, NULL);
    CONTEND(lock, MOST_WAITERS); // expect blocking_ns>=3e9

    // The holder moves on, and then hands the mutex to one waiter while the other stays blocked.
    pthread_mutex_lock(&mutex);
    start(lock_and_keep, 2);
    usleep(HOLD); // expect blocking_ns>=3e8
    usleep(HOLD); // expect blocking_ns>=3e8
    finish();

    // The wait for the signal is not one for the mutex, though that is held. The wait after it is.
    start(await_signal, 1);
    pthread_mutex_lock(&mutex); /* waiter */
    usleep(HOLD);               // expect blocking_ns<=5e7
    signalled = 1;
    pthread_cond_signal(&changed);
    usleep(HOLD); // expect blocking_ns>=1.5e8
    finish();
}

int main(void) {
    try_types();
    if (try_protocols() != 0)
        return 1;
    try_changes();
    return 0;
}
