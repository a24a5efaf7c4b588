/* Times as nanoseconds. */
#ifndef PROFMERGE_BASE_CLOCK_H
#define PROFMERGE_BASE_CLOCK_H

#include <stdint.h>
#include <sys/time.h>
#include <time.h>

#define SECOND_NS UINT64_C(1000000000)
#define MILLISECOND_NS UINT64_C(1000000)

static inline uint64_t clock_ns(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return ((uint64_t)now.tv_sec * SECOND_NS) + (uint64_t)now.tv_nsec;
}

static inline uint64_t monotonic_ns(void) {
    return clock_ns(CLOCK_MONOTONIC);
}

static inline uint64_t timeval_ns(struct timeval time) {
    return ((uint64_t)time.tv_sec * SECOND_NS) + ((uint64_t)time.tv_usec * 1000);
}

#endif
