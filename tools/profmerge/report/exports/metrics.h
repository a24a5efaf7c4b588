/* The figures that an export can hold: those that add up over lines. */
#ifndef PROFMERGE_REPORT_EXPORTS_METRICS_H
#define PROFMERGE_REPORT_EXPORTS_METRICS_H

#include "base/text/figure.h"
#include "report/exports/export.h"

/* One column, or the sum of a few. */
typedef struct {
    const char *name, *description;
    Quantity quantity;
    uint32_t columns; /* a bit each */
} Metric;

typedef struct {
    Metric items[COLUMN_LIMIT + 1];
    size_t count;
} Metrics;

/* What one place cost, by Column. */
typedef struct {
    uint64_t of[COLUMN_LIMIT];
} Amounts;

/* An amount that belongs to a line and to no calling path: a count, or bytes copied. */
typedef struct {
    uint32_t function, file, line;
    Column column;
    uint64_t value;
} PathlessCost;

/* Every measured column that adds up, and cpu_ns. The first is the one to show: that of --metric, or
 * else CPU time, bytes allocated or counts, whichever the profile has. Fails if there is none. */
bool metrics_of(const Profile *profile, const ExportOptions *options, Metrics *metrics, Error *error);
uint64_t metric_value(const Metric *metric, const uint64_t values[COLUMN_LIMIT]);

Amounts amounts_of_cost(const Cost *cost);
void amounts_add(Amounts *sum, const Amounts *amounts);
bool amounts_are_zero(const Amounts *amounts);

/* None has the value 0. The caller frees them. */
PathlessCost *pathless_costs(const Profile *profile, size_t *count);

#endif
