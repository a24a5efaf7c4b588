/* What counts as a change.
 *
 * In an exact column, any difference is a change. A time is estimated from samples, so it differs a little between
 * any two runs. If nothing changed, the samples fall to the two sides in proportion to their numbers of runs. A
 * G-test, with Yates's correction, gives the chance of a split as uneven as the one seen: 52 to 48 is likely, and 80
 * to 20 is not. The time has changed only if that chance is below FALSE_CHANGE_CHANCE.
 *
 * Each total is tested alone. The rows are many, and some would pass by luck, so for them the limit is divided by
 * the number of tests. */
#include "base/number.h"
#include "report/diff/compare.h"

#include <math.h>

#define FALSE_CHANGE_CHANCE 0.01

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

/* The watcher measures each wait to within one reading. So a line that waited only a few times is known better than
 * the G-test assumes, and a difference larger than all of those errors together is a change too. The same holds for
 * the holder of a mutex, but there all of its waiters err together. */
static bool wait_changed(const Comparison *comparison, const Amounts figures[SIDES], Measure column, size_t tests) {
    double reading_ns = comparison->reading_ns * (column == MEASURE_BLOCKING_NS ? comparison->most_waiters : 1);
    uint64_t ns[SIDES] = {figures[OLD][column], figures[NEW][column]};
    Change wait = difference_of(comparison, ns[OLD], ns[NEW], comparison->per_run);
    Change count =
        difference_of(comparison, figures[OLD][MEASURE_COUNT], figures[NEW][MEASURE_COUNT], comparison->per_run);
    long double waits = count.value[OLD] + count.value[NEW];
    return (column_compared(comparison, MEASURE_COUNT) && waits > 0 &&
            fabsl(wait.difference) > 2 * (waits + 1) * reading_ns) ||
           beyond_sampling_error(comparison, ns, reading_ns, tests);
}

/* Waiting is left out unless both sides measured it. */
static Change total_time_change(const Comparison *comparison, const Amounts figures[SIDES], size_t tests) {
    uint64_t cpu[SIDES], all[SIDES];
    for (Side side = OLD; side < SIDES; side++) {
        cpu[side] = figures[side][MEASURE_TOTAL_CPU_NS];
        all[side] = column_compared(comparison, MEASURE_WAIT_NS) ? figures[side][MEASURE_TOTAL_NS] : cpu[side];
    }
    /* A total mixes the sampler's samples with the watcher's readings, which stand for different lengths of time.
     * The test uses the mean of the two lengths, weighted by how much of the total each kind measured. */
    double cpu_share = share_of(add_u64(cpu[OLD], cpu[NEW]), add_u64(all[OLD], all[NEW]));
    double sample_ns = (cpu_share * comparison->sample_ns) + ((1 - cpu_share) * comparison->reading_ns);
    Change change = difference_of(comparison, all[OLD], all[NEW], comparison->per_run);
    change.changed = change.changed && beyond_sampling_error(comparison, all, sample_ns, tests);
    return change;
}

static Change change_among(const Comparison *comparison, const Amounts figures[SIDES], Measure column, size_t tests) {
    if (!column_compared(comparison, column))
        return (Change){0};
    if (column == MEASURE_TOTAL_NS)
        return total_time_change(comparison, figures, tests);
    uint64_t values[SIDES] = {figures[OLD][column], figures[NEW][column]};
    Change change =
        difference_of(comparison, values[OLD], values[NEW], comparison->per_run && measures[column].merge == MERGE_SUM);
    if (change.changed && (column == MEASURE_WAIT_NS || column == MEASURE_BLOCKING_NS))
        change.changed = wait_changed(comparison, figures, column, tests);
    else if (change.changed && measures[column].sampled)
        change.changed = beyond_sampling_error(comparison, values, comparison->sample_ns, tests);
    return change;
}

Change row_change(const Comparison *comparison, const Amounts figures[SIDES], Measure column) {
    return change_among(comparison, figures, column, comparison->time_tests);
}

Change total_change(const Comparison *comparison, Measure column) {
    return change_among(comparison, comparison->totals, column, 1);
}

bool column_changed(const Comparison *comparison, const DiffRow *row, Measure column) {
    uint64_t old = row->figures[OLD][column], new = row->figures[NEW][column];
    bool plainly_equal = old == new && (old == 0 || !comparison->per_run) && column != MEASURE_TOTAL_NS;
    return !plainly_equal && row_change(comparison, row->figures, column).changed;
}

bool row_changed(const Comparison *comparison, const DiffRow *row) {
    FOR_EACH_MEASURE (column, comparison->compared)
        if (measures[column].diff_rank && column_changed(comparison, row, column))
            return true;
    return false;
}
