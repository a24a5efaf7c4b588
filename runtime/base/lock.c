/* The runtime's two locks, on futexes. */
#include "base/lock.h"

#include <linux/futex.h>
#include <signal.h>

enum { FREE, HELD, CONTENDED };

typedef struct {
    uint32_t state;
} Mutex;

static Mutex tables, registration;

static void mutex_lock(Mutex *mutex) {
    uint32_t expected = FREE;
    if (__atomic_compare_exchange_n(&mutex->state, &expected, HELD, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
        return;
    while (__atomic_exchange_n(&mutex->state, CONTENDED, __ATOMIC_ACQUIRE) != FREE)
        SYS(SYS_futex, &mutex->state, FUTEX_WAIT_PRIVATE, CONTENDED);
}

static void mutex_unlock(Mutex *mutex) {
    if (__atomic_exchange_n(&mutex->state, FREE, __ATOMIC_RELEASE) == CONTENDED)
        SYS(SYS_futex, &mutex->state, FUTEX_WAKE_PRIVATE, 1);
}

SignalMask lock_tables(void) {
    SignalMask mask = change_signal_mask(SIG_BLOCK, ALL_SIGNALS);
    mutex_lock(&tables);
    return mask;
}

void unlock_tables(SignalMask mask) {
    mutex_unlock(&tables);
    change_signal_mask(SIG_SETMASK, mask);
}

void lock_registration(void) {
    mutex_lock(&registration);
}

void unlock_registration(void) {
    mutex_unlock(&registration);
}

void lock_reset_in_child(void) {
    registration.state = FREE;
    tables.state = FREE;
}
