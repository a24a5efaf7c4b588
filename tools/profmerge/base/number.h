/* Arithmetic on figures that never wraps. */
#ifndef PROFMERGE_BASE_NUMBER_H
#define PROFMERGE_BASE_NUMBER_H

#include <math.h>
#include <stdint.h>

static inline uint64_t min_u64(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static inline uint64_t max_u64(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/* a + b, or UINT64_MAX if that would overflow. */
static inline uint64_t add_u64(uint64_t a, uint64_t b) {
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

/* a * b, or UINT64_MAX if that would overflow. */
static inline uint64_t multiply_u64(uint64_t a, uint64_t b) {
    uint64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

/* a - b, or 0 if b is the larger. */
static inline uint64_t subtract_u64(uint64_t a, uint64_t b) {
    return a > b ? a - b : 0;
}

/* -1, 0 or 1, as for qsort. */
static inline int compare_u64(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

/* For sorting or searching an array of uint32_t. */
static inline int compare_u32_at(const void *a, const void *b) {
    return compare_u64(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* part / whole, and 0 when the whole is 0. */
static inline double share_of(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : 0.0;
}

/* An amount a second, or NAN if no time passed. */
static inline double rate_of(double amount, uint64_t time_ns) {
    return time_ns ? amount * 1e9 / (double)time_ns : NAN;
}

#endif
