/* Limits on the growth of a total: `--fail-above COLUMN=LIMIT`. */
#ifndef PROFMERGE_REPORT_DIFF_GATE_H
#define PROFMERGE_REPORT_DIFF_GATE_H

#include "base/text/figure.h"
#include "report/diff/slowed_loops.h"

/* Something other than a column that a gate may name. */
typedef struct {
    const char *name;
    Quantity quantity;
} OtherFigure;

/* A gate's verdict on one phase, per unit of its work. */
typedef struct {
    const LabelPair *phase;
    Change change;
    bool exceeded;
    long double growth; /* in the terms of the limit: a share or a difference */
    DiffTable blame;    /* only the first few that are exceeded have any */
} PhaseVerdict;

typedef struct {
    const char *text; /* as the user typed it; borrowed */
    const char *name;
    Quantity quantity;
    Measure column; /* NO_MEASURE if it names one of the other figures */
    size_t other;   /* which one */
    bool relative;
    uint64_t limit; /* in the quantity, or if relative in millionths of a percent */

    /* Once judged. */
    Change change;
    bool exceeded;
    DiffTable blame; /* if exceeded, the few lines and library functions that grew most */
    Measure blame_column;
    /* If it is judged per unit: a verdict for each phase that has units on both sides, the worst first. `change` is
     * then that of the worst, and each verdict has its own `blame`. */
    const LabelPairs *phases;
    PhaseVerdict *verdicts;
    size_t verdict_count, exceeded_count;
    SlowedLoops slowed; /* those that take part: if there are any, its figures are not those of the plain build */
    /* The same for a gate of `bench` that is not on a column: words on the loops of the timed programs, or null. */
    char *timing_warning;
} Gate;

static inline bool gate_has_slowed_loop(const Gate *gate) {
    return gate->slowed.count > 0 || gate->timing_warning;
}

typedef struct {
    Gate *items;
    size_t count;
    LabelPairs phases; /* with figures, once a gate has needed them */
} Gates;

/* Adds a gate on a column, or on one of `others`. */
bool gates_add(Gates *gates, const char *text, const OtherFigure *others, size_t other_count, Error *error);
void gates_free(Gates *gates);

/* Growth that equals the limit passes, and so does a difference that is not a change. */
void gate_judge(Gate *gate, Change change);
/* Judges one of the gates, which is on a column. Fails if that would measure nothing. */
bool gate_check(Gates *gates, Gate *gate, const Comparison *comparison, Error *error);
/* Fills `blame` for a gate of `bench` that is not on a column. For memory it ranks lines by peak_bytes. For a time
 * it takes the part of the CPU time that grew most, or the count if none did. */
void gate_blame_nearest(Gate *gate, const Comparison *comparison);

#endif
