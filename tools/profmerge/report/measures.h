/* The names and units of what a region can be ranked by: the columns, and a few more. */
#ifndef PROFMERGE_REPORT_MEASURES_H
#define PROFMERGE_REPORT_MEASURES_H

#include "profile/columns.h"
#include "report/analysis/regions.h"

const char *measure_name(unsigned measure);
const char *measure_heading(unsigned measure);
Quantity measure_quantity(unsigned measure);

/* Whether regions of this kind have the measure: only loops have passes. */
bool measure_applies(unsigned measure, Grouping grouping);
/* Finds one that applies by name. The error lists the valid names. */
bool measure_find(const char *name, Grouping grouping, unsigned *measure, Error *error);

bool measure_known(const Profile *profile, unsigned measure);
/* Fails, saying what to turn on, unless it is known. */
bool measure_require(const Profile *profile, unsigned measure, Error *error);
/* What a share of the measure is a share of; 0 if it has no shares. */
uint64_t measure_whole(const Profile *profile, unsigned measure);

#endif
