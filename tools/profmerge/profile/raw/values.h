/* One unit's values: those of the last process that ran it, and their sums over all so far. */
#ifndef PROFMERGE_PROFILE_RAW_VALUES_H
#define PROFMERGE_PROFILE_RAW_VALUES_H

#include "profile/raw/description.h"

/* Start from `Values values = {0}`; the arrays are null until a process is added. */
typedef struct {
    uint64_t *latest, *sums;

    /* Most of a large unit never runs, so only what follows from counters that have moved is worked out. */
    uint64_t *idle; /* for each value, all ones while it has been 0 in every process, else 0 */
    Term *terms;
    uint32_t *active; /* the values that are not idle */
    size_t term_count, active_count;
} Values;

/* Gives the counters of a new process, as zeros. Fill them, and then call values_evaluate. */
uint64_t *values_begin(Values *values, const Description *description);

/* Works out the equations, makes negative values 0, and adds all to the sums. */
void values_evaluate(Values *values, const Description *description);

void values_free(Values *values);

#endif
