/* The *values* of a translation unit are its counters, and the results of the equations that use them. */
#ifndef PROFMERGE_PROFILE_RAW_VALUES_H
#define PROFMERGE_PROFILE_RAW_VALUES_H

#include "profile/raw/description.h"

/* One process's values, in the order of their numbers and without those that are 0. It owns both arrays. */
typedef struct {
    uint32_t *numbers;
    uint64_t *amounts;
    size_t count;
} UnitValues;

uint64_t values_get(const UnitValues *values, uint32_t number);
UnitValues values_copy(const UnitValues *values);
void values_add(UnitValues *sum, const UnitValues *other);
/* Cuts each of `part` down to what `rest` has, and takes it off `rest`. Either may then hold zeros. */
void values_take(UnitValues *part, UnitValues *rest);
void values_free(UnitValues *values);

/* The values of one part of a process, or of one slice of a profile. */
typedef struct {
    uint32_t owner;
    UnitValues values;
} OwnedValues;

/* Frees the array too. */
void owned_values_free(OwnedValues *list, size_t count);

/* Evaluates the equations of one unit, for one process after another. Most of a large unit never runs, so it skips
 * the terms whose counters have been 0 in every process so far. Start from `Evaluator evaluator = {0}`. */
typedef struct {
    uint64_t *scratch;
    uint64_t *idle; /* for each value, all ones while it has been 0 in every process, else 0 */
    Term *terms;
    uint32_t *active; /* the values that are not idle */
    size_t term_count, active_count;
} Evaluator;

/* Gives the counters of a new process, as zeros. Fill them, and then call evaluator_finish. */
uint64_t *evaluator_begin(Evaluator *evaluator, const Description *description);
/* Works out the equations. A negative value is taken as 0. */
UnitValues evaluator_finish(Evaluator *evaluator, const Description *description);
void evaluator_free(Evaluator *evaluator);

#endif
