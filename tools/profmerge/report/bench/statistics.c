/* The median with its interval, and the Mann-Whitney U test. */
#include "report/bench/statistics.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>

#define WANTED_CONFIDENCE 0.95

enum { LARGEST_EXACT_SAMPLE = 8 };

static int compare_values(const void *a, const void *b) {
    return compare_u64(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* The caller frees the result. */
static uint64_t *sorted_copy(Sample sample) {
    uint64_t *sorted = xcopy(sample.values, sample.count, sizeof *sorted);
    array_sort(sorted, sample.count, sizeof *sorted, compare_values);
    return sorted;
}

/* The chance that exactly `below` of `count` values lie below the true median. */
static double chance_below(size_t below, size_t count) {
    double n = (double)count, k = (double)below;
    return exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) - (n * M_LN2));
}

Median median_of(Sample sample) {
    size_t count = sample.count, trimmed = 0;
    double missed = 2 * chance_below(0, count);
    while (trimmed + 1 < count && missed + (2 * chance_below(trimmed + 1, count)) <= 1 - WANTED_CONFIDENCE)
        missed += 2 * chance_below(++trimmed, count);
    uint64_t *sorted = sorted_copy(sample);
    uint64_t lower = sorted[(count - 1) / 2], upper = sorted[count / 2];
    Median median = {.median = ((long double)lower + upper) / 2,
                     .low = sorted[trimmed],
                     .high = sorted[count - 1 - trimmed],
                     .confidence = 1 - missed};
    free(sorted);
    return median;
}

/* The chance that U is at most `u`. The numbers of orderings with each U are the coefficients of the Gaussian binomial,
 * the product over i = 1..m of (1 - q^(n + i)) / (1 - q^i). */
static double exact_tail(size_t u, size_t m, size_t n) {
    long double *ways = xcalloc(u + 1, sizeof *ways), all = 1, tail = 0;
    ways[0] = 1;
    for (size_t i = 1; i <= m; i++) {
        for (size_t k = u; k >= n + i; k--)
            ways[k] -= ways[k - n - i];
        for (size_t k = i; k <= u; k++)
            ways[k] += ways[k - i];
        all = all * (n + i) / i;
    }
    for (size_t k = 0; k <= u; k++)
        tail += ways[k];
    free(ways);
    return (double)(tail / all);
}

/* `ties` is the sum of t^3 - t over each group of t equal values. */
static double normal_tail(double u, double m, double n, double ties) {
    double variance = m * n / 12 * (m + n + 1 - (ties / ((m + n) * (m + n - 1))));
    return variance > 0 ? erfc(((m * n / 2) - u - 0.5) / sqrt(2 * variance)) / 2 : 1;
}

static size_t count_equal(const uint64_t *sorted, size_t at, size_t count, uint64_t value) {
    size_t end = at;
    while (end < count && sorted[end] == value)
        end++;
    return end - at;
}

RankTest rank_test(Sample first, Sample second) {
    uint64_t *a = sorted_copy(first), *b = sorted_copy(second);
    size_t m = first.count, n = second.count;
    double u = 0, ties = 0;
    for (size_t i = 0, j = 0; i < m || j < n;) {
        uint64_t value = j == n || (i < m && a[i] < b[j]) ? a[i] : b[j];
        size_t in_first = count_equal(a, i, m, value), in_second = count_equal(b, j, n, value);
        double tied = (double)(in_first + in_second);
        u += (double)in_first * ((double)j + ((double)in_second / 2));
        ties += (tied * tied * tied) - tied;
        i += in_first;
        j += in_second;
    }
    free(a);
    free(b);
    double smaller = fmin(u, ((double)m * (double)n) - u);
    double tail = ties == 0 && min_u64(m, n) <= LARGEST_EXACT_SAMPLE
                      ? exact_tail((size_t)smaller, min_u64(m, n), max_u64(m, n))
                      : normal_tail(smaller, (double)m, (double)n, ties);
    return (RankTest){u, fmin(1, 2 * tail)};
}
