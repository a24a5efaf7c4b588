/* What some code cost: a value for each measure. Sums stop at the largest value and differences at 0. */
#ifndef PROFMERGE_PROFILE_AMOUNTS_H
#define PROFMERGE_PROFILE_AMOUNTS_H

#include "profile/measures.h"

typedef uint64_t Amounts[MEASURE_LIMIT];

/* Merges the measures of the set into `sum`, each as its row says. */
void amounts_merge(Amounts sum, const Amounts other, MeasureSet set);
void amounts_subtract(Amounts amounts, const Amounts earlier);
bool amounts_are_zero(const Amounts amounts);

/* A measure without what callees add to it. For total_ns, that is the code's own CPU and wait time. */
uint64_t amount_without_callees(const Amounts amounts, Measure measure);
/* Sets each measure that is a sum of parts to that sum. So a total with callees is left without them. */
void amounts_sum_parts(Amounts amounts);

#endif
