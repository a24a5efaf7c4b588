/* How a comparison uses units of work. For the comparison's own use. */
#ifndef PROFMERGE_REPORT_DIFF_UNITS_H
#define PROFMERGE_REPORT_DIFF_UNITS_H

#include "report/diff/compare.h"

/* Sets `phases`, `work`, `profile` and `weighed` from `whole`. */
void choose_units(Comparison *comparison);

/* Says what the figures are per, and what is left out of them. */
void note_units(const Comparison *comparison, Notes *notes);

/* Fails if both sides have units of work, but cannot be compared by them. */
bool require_comparable_units(const Comparison *comparison, Error *error);

#endif
