/* Chooses an export's figures, and gathers them. */
#include "report/exports/metrics.h"

#include "base/number.h"
#include "profile/columns.h"
#include "profile/query.h"

#include <string.h>

static const Metric cpu_metric = {"cpu_ns", "CPU time", QUANTITY_TIME, CPU_COLUMNS};

/* A viewer works out totals from the paths, so a total_ column is exported as its self part. */
static Metric metric_of_column(Column column) {
    if (column == COLUMN_TOTAL_NS)
        return (Metric){"total_ns", "CPU and wait time", QUANTITY_TIME, CPU_COLUMNS | COLUMN_BIT(COLUMN_WAIT_NS)};
    if (column == COLUMN_TOTAL_ALLOC_BYTES)
        column = COLUMN_ALLOC_BYTES;
    return (Metric){column_name(column), column_description(column), column_quantity(column), COLUMN_BIT(column)};
}

static void add_metric(Metrics *metrics, Metric metric) {
    if (metrics->count == 0 || strcmp(metrics->items[0].name, metric.name) != 0)
        metrics->items[metrics->count++] = metric;
}

static Metric default_metric(const Profile *profile) {
    if (profile_has_time(profile))
        return cpu_metric;
    bool allocates = profile_measured(profile, COLUMN_ALLOC_BYTES) && profile->totals[COLUMN_ALLOC_BYTES] > 0;
    return metric_of_column(allocates ? COLUMN_ALLOC_BYTES : COLUMN_COUNT);
}

bool metrics_of(const Profile *profile, const ExportOptions *options, Metrics *metrics, Error *error) {
    if (options->has_metric && options->metric == COLUMN_PEAK_BYTES)
        return fail(error, "peak_bytes does not add up over lines, so a viewer would show wrong sums; use --metric "
                           "alloc_bytes or live_bytes, or --format csv");
    if (!column_require(profile, COLUMN_COUNT, error))
        return false;
    metrics->count = 0;
    add_metric(metrics, options->has_metric ? metric_of_column(options->metric) : default_metric(profile));
    if (profile_has_time(profile))
        add_metric(metrics, cpu_metric);
    for (Column column = 0; column < COLUMN_LIMIT; column++)
        if (column_adds_up(column) && profile_measured(profile, column))
            add_metric(metrics, metric_of_column(column));
    return true;
}

uint64_t metric_value(const Metric *metric, const uint64_t values[COLUMN_LIMIT]) {
    uint64_t sum = 0;
    for (Column column = 0; column < COLUMN_LIMIT; column++)
        if (metric->columns & COLUMN_BIT(column))
            sum = add_u64(sum, values[column]);
    return sum;
}

Amounts amounts_of_cost(const Cost *cost) {
    Amounts amounts;
    for (Column column = 0; column < COLUMN_LIMIT; column++)
        amounts.of[column] = cost_value(cost, column);
    return amounts;
}

void amounts_add(Amounts *sum, const Amounts *amounts) {
    for (Column column = 0; column < COLUMN_LIMIT; column++)
        sum->of[column] = add_u64(sum->of[column], amounts->of[column]);
}

bool amounts_are_zero(const Amounts *amounts) {
    return memcmp(amounts, &(Amounts){0}, sizeof *amounts) == 0;
}

PathlessCost *pathless_costs(const Profile *profile, size_t *count) {
    PathlessCost *costs = NULL;
    *count = 0;
    for (size_t i = 0; i < profile->line_count; i++) {
        const Line *row = &profile->lines[i];
        if (row->values[COLUMN_COUNT] > 0)
            *ARRAY_PUSH(costs, *count) =
                (PathlessCost){row->function, row->file, row->line, COLUMN_COUNT, row->values[COLUMN_COUNT]};
    }
    for (size_t i = 0; i < profile->fact_count; i++) {
        const LineFact *fact = &profile->facts[i];
        if (fact->copy_bytes > 0)
            *ARRAY_PUSH(costs, *count) =
                (PathlessCost){fact->function, fact->file, fact->line, COLUMN_COPY_BYTES, fact->copy_bytes};
    }
    return costs;
}
