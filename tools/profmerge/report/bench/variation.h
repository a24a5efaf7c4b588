/* Whether a program does the same work in every run. If it does not, a small difference in an exact column may be
 * chance. Start from `Variation variation = {0}`. */
#ifndef PROFMERGE_REPORT_BENCH_VARIATION_H
#define PROFMERGE_REPORT_BENCH_VARIATION_H

#include "profile/model.h"
#include "report/notes.h"

typedef struct {
    size_t runs;
    /* The columns in which the total or any line differs between runs. Only those that add up and are not sampled are
     * looked at. Lines can differ even when the least and the most total are equal. */
    MeasureSet columns;
    Amounts least, most; /* of the runs' totals */
    /* Where the line diff is per unit, so is all this. Only the totals of phases are then looked at, and in place of
     * `least` and `most` there is each column's furthest distance from the mean, as a share of that, and its phase. */
    bool per_unit;
    long double furthest[MEASURE_LIMIT];
    const char *phase[MEASURE_LIMIT]; /* points into the profile of all runs */
} Variation;

/* `one` is a single run of the profile `all`, which is compared with `opposite`. */
void variation_add_run(Variation *variation, const Profile *one, const Profile *all, const Profile *opposite);

/* Adds one sentence if anything varies. `side` is "old" or "new". */
void variation_add_note(const Variation *variation, const char *side, Notes *notes);
/* Adds "counts_vary" and "varying_columns" to an object. */
void variation_add_json(const Variation *variation, cJSON *object);

#endif
