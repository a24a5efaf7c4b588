/* What counts as a change, and which changes are the worst.
 *
 * Exact columns change by any difference. A time is a number of samples. If nothing changed, the samples of both
 * sides fall between them in proportion to their runs. A G-test, with Yates's correction, gives the chance of a split
 * as uneven as the one seen, and each total, or all rows together, may have a small chance of a false change. */
#include "base/number.h"
#include "profile/columns.h"
#include "report/diff/compare.h"

#include <math.h>

#define FALSE_CHANGE_CHANCE 0.01

enum { TIME_COLUMNS = 5 };

/* The exact columns come first, and the total_ columns take no part. */
static const Column ranking_columns[] = {COLUMN_COUNT,      COLUMN_ALLOC_BYTES, COLUMN_ALLOCS, COLUMN_COPY_BYTES,
                                         COLUMN_LIVE_BYTES, COLUMN_PEAK_BYTES,  COLUMN_OWN_NS, COLUMN_LIBRARY_NS,
                                         COLUMN_SYSTEM_NS,  COLUMN_WAIT_NS};

static Change difference_of(const Comparison *comparison, uint64_t old, uint64_t new, bool per_run) {
    uint64_t old_runs = per_run ? comparison->runs[OLD] : 1, new_runs = per_run ? comparison->runs[NEW] : 1;
    __int128 scaled = ((__int128)old_runs * new) - ((__int128)new_runs * old);
    return (Change){.value = {(long double)old / old_runs, (long double)new / new_runs},
                    .difference = (long double)scaled / ((long double)old_runs * new_runs),
                    .changed = scaled != 0};
}

static bool beyond_sampling_error(const Comparison *comparison, const uint64_t ns[SIDES], double sample_ns,
                                  size_t tests) {
    if (sample_ns <= 0)
        return false;
    double old = (double)ns[OLD] / sample_ns, all = old + ((double)ns[NEW] / sample_ns);
    double expected = all * share_of(comparison->runs[OLD], comparison->runs[OLD] + comparison->runs[NEW]);
    if (fabs(old - expected) <= 0.5)
        return false;
    old += old < expected ? 0.5 : -0.5;
    double log_ratio = (old * log(old / expected)) + ((all - old) * log((all - old) / (all - expected)));
    return erfc(sqrt(fmax(log_ratio, 0))) < FALSE_CHANGE_CHANCE / (double)tests;
}

/* A few long waits are known better than their number of readings suggests: each is off by one reading at most. */
static bool wait_changed(const Comparison *comparison, const Figures figures[SIDES], size_t tests) {
    uint64_t ns[SIDES] = {figures[OLD].values[COLUMN_WAIT_NS], figures[NEW].values[COLUMN_WAIT_NS]};
    Change wait = difference_of(comparison, ns[OLD], ns[NEW], comparison->per_run);
    Change count = difference_of(comparison, figures[OLD].values[COLUMN_COUNT], figures[NEW].values[COLUMN_COUNT],
                                 comparison->per_run);
    long double waits = count.value[OLD] + count.value[NEW];
    return (waits > 0 && fabsl(wait.difference) > 2 * (waits + 1) * comparison->reading_ns) ||
           beyond_sampling_error(comparison, ns, comparison->reading_ns, tests);
}

/* Waiting is left out unless both sides measured it. */
static Change total_time_change(const Comparison *comparison, const Figures figures[SIDES], size_t tests) {
    uint64_t cpu[SIDES], all[SIDES];
    for (Side side = OLD; side < SIDES; side++) {
        cpu[side] = subtract_u64(figures[side].values[COLUMN_TOTAL_NS], figures[side].total_wait_ns);
        all[side] = column_compared(comparison, COLUMN_WAIT_NS) ? figures[side].values[COLUMN_TOTAL_NS] : cpu[side];
    }
    /* Between the two sizes of sample, by how much of the time each kind of sample stands behind. */
    double cpu_share = share_of(add_u64(cpu[OLD], cpu[NEW]), add_u64(all[OLD], all[NEW]));
    double sample_ns = (cpu_share * comparison->sample_ns) + ((1 - cpu_share) * comparison->reading_ns);
    Change change = difference_of(comparison, all[OLD], all[NEW], comparison->per_run);
    change.changed = change.changed && beyond_sampling_error(comparison, all, sample_ns, tests);
    return change;
}

static Change change_among(const Comparison *comparison, const Figures figures[SIDES], Column column, size_t tests) {
    if (!column_compared(comparison, column))
        return (Change){0};
    if (column == COLUMN_TOTAL_NS)
        return total_time_change(comparison, figures, tests);
    uint64_t values[SIDES] = {figures[OLD].values[column], figures[NEW].values[column]};
    Change change =
        difference_of(comparison, values[OLD], values[NEW], comparison->per_run && column != COLUMN_PEAK_BYTES);
    if (change.changed && column == COLUMN_WAIT_NS)
        change.changed = wait_changed(comparison, figures, tests);
    else if (change.changed && column_quantity(column) == QUANTITY_TIME)
        change.changed = beyond_sampling_error(comparison, values, comparison->sample_ns, tests);
    return change;
}

Change row_change(const Comparison *comparison, const Figures figures[SIDES], Column column) {
    return change_among(comparison, figures, column, TIME_COLUMNS * max_u64(comparison->timed_lines, 1));
}

Change total_change(const Comparison *comparison, Column column) {
    return change_among(comparison, comparison->totals, column, 1);
}

static bool column_changed(const Comparison *comparison, const DiffRow *row, Column column) {
    uint64_t old = row->figures[OLD].values[column], new = row->figures[NEW].values[column];
    bool plainly_equal = old == new && (old == 0 || !comparison->per_run) && column != COLUMN_TOTAL_NS;
    return !plainly_equal && row_change(comparison, row->figures, column).changed;
}

bool row_changed(const Comparison *comparison, const DiffRow *row) {
    for (size_t i = 0; i < COUNT_OF(ranking_columns); i++)
        if (column_changed(comparison, row, ranking_columns[i]))
            return true;
    return false;
}

Column leading_column(const Comparison *comparison, DiffTable table) {
    size_t first = COUNT_OF(ranking_columns);
    for (size_t row = 0; row < table.count; row++)
        for (size_t i = 0; i < first; i++)
            if (column_changed(comparison, &table.rows[row], ranking_columns[i]))
                first = i;
    return first < COUNT_OF(ranking_columns) ? ranking_columns[first] : COLUMN_COUNT;
}

typedef struct {
    size_t row;
    size_t column; /* the position in the ranking of the first column that changed */
    long double difference;
} Rank;

static int compare_worst_first(const void *left, const void *right) {
    const Rank *a = left, *b = right;
    if (a->column != b->column)
        return compare_u64(a->column, b->column);
    if ((a->difference > 0) != (b->difference > 0))
        return a->difference > 0 ? -1 : 1;
    if (a->difference != b->difference)
        return fabsl(a->difference) > fabsl(b->difference) ? -1 : 1;
    return compare_u64(a->row, b->row);
}

DiffTable changed_rows(const Comparison *comparison, DiffTable table, Column column) {
    const Column *columns = column == COLUMN_LIMIT ? ranking_columns : &column;
    size_t column_count = column == COLUMN_LIMIT ? COUNT_OF(ranking_columns) : 1;
    Rank *ranks = NULL;
    size_t count = 0;
    for (size_t row = 0; row < table.count; row++) {
        size_t i = 0;
        while (i < column_count && !column_changed(comparison, &table.rows[row], columns[i]))
            i++;
        if (i < column_count)
            *ARRAY_PUSH(ranks, count) =
                (Rank){row, i, row_change(comparison, table.rows[row].figures, columns[i]).difference};
    }
    array_sort(ranks, count, sizeof *ranks, compare_worst_first);
    DiffTable changed = {xreallocarray(NULL, count, sizeof(DiffRow)), count};
    for (size_t i = 0; i < count; i++)
        changed.rows[i] = table.rows[ranks[i].row];
    free(ranks);
    return changed;
}
