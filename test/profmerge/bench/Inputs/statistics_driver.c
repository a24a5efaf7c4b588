/* Reads pairs of samples, each pair a line like `1 2 3 / 4 5`, and prints their statistics. */
#include "report/bench/statistics.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VALUES = 256 };

static Sample read_sample(char *text, uint64_t values[MOST_VALUES]) {
    size_t count = 0;
    for (char *end = NULL; count < MOST_VALUES; text = end) {
        values[count] = strtoull(text, &end, 10);
        if (end == text)
            break;
        count++;
    }
    return (Sample){values, count};
}

static void print_median(Sample sample) {
    Median median = median_of(sample);
    printf("%.1Lf [%" PRIu64 ", %" PRIu64 "] %.6f; ", median.median, median.low, median.high, median.confidence);
}

int main(void) {
    char line[4096];
    while (fgets(line, sizeof line, stdin)) {
        char *slash = strchr(line, '/');
        if (!slash)
            return 1;
        uint64_t first_values[MOST_VALUES], second_values[MOST_VALUES];
        Sample first = read_sample(line, first_values), second = read_sample(slash + 1, second_values);
        print_median(first);
        print_median(second);
        RankTest test = rank_test(first, second);
        printf("U = %.1f, p = %.8e\n", test.u, test.p);
    }
    return 0;
}
