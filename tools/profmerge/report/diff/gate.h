/* Limits on the growth of a total: `--fail-above COLUMN=LIMIT`. */
#ifndef PROFMERGE_REPORT_DIFF_GATE_H
#define PROFMERGE_REPORT_DIFF_GATE_H

#include "base/units.h"
#include "report/diff/compare.h"

/* Something other than a column that a gate may name. */
typedef struct {
    const char *name;
    Unit unit;
} Quantity;

typedef struct {
    const char *text; /* as the user typed it; borrowed */
    const char *name;
    Unit unit;
    Column column;   /* COLUMN_LIMIT if it names one of the other quantities */
    size_t quantity; /* which one */
    bool relative;
    uint64_t limit; /* in the unit, or if relative in millionths of a percent */

    /* Once judged. */
    Change change;
    bool exceeded;
    DiffTable blame; /* if exceeded, the few lines that grew most */
    Column blame_column;
} Gate;

typedef struct {
    Gate *items;
    size_t count;
} Gates;

/* Adds a gate on a column, or on one of `others`. */
bool gates_add(Gates *gates, const char *text, const Quantity *others, size_t other_count, Error *error);
void gates_free(Gates *gates);

/* Growth that equals the limit passes, and so does a difference that is not a change. */
void gate_judge(Gate *gate, Change change);
/* Judges a gate on a column. Fails if that would measure nothing. */
bool gate_check(Gate *gate, const Comparison *comparison, Error *error);
/* Fills `blame` for a gate that is not on a column, from the column that is nearest to its unit. */
void gate_blame_by_unit(Gate *gate, const Comparison *comparison);

#endif
