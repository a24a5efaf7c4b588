/* Statistics that assume nothing about the shape of a distribution: run times are skewed, and have outliers. */
#ifndef PROFMERGE_REPORT_BENCH_STATISTICS_H
#define PROFMERGE_REPORT_BENCH_STATISTICS_H

#include <stddef.h>
#include <stdint.h>

/* At least one value, in any order. */
typedef struct {
    const uint64_t *values;
    size_t count;
} Sample;

/* A median and its confidence interval. `low` and `high` are the k-th smallest and the k-th largest value, for the
 * largest k at which the true median lies between them with a chance of 95% or more. With under six values no k is
 * good enough, and the interval is their whole range. */
typedef struct {
    long double median;
    uint64_t low, high;
    double confidence; /* that chance */
} Median;

Median median_of(Sample sample);

/* The Mann-Whitney U test, two-sided. It is exact if a sample has at most eight values and nothing is tied. Otherwise
 * it takes the normal approximation, corrected for ties and for continuity. */
typedef struct {
    double u; /* the pairs in which the first sample's value is the larger; a tie counts half */
    double p;
} RankTest;

RankTest rank_test(Sample first, Sample second);

#endif
