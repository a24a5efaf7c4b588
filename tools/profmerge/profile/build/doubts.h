/* Finds the figures of lines that a reader should not take at face value. Both functions need the rows of
 * Profile.lines, with all their figures. */
#ifndef PROFMERGE_PROFILE_BUILD_DOUBTS_H
#define PROFMERGE_PROFILE_BUILD_DOUBTS_H

#include "profile/model.h"

/* Sets Line.slowed and Function.slowed. */
void profile_mark_slowed(Profile *profile);
/* Sets Line.count_unsure and Function.calls_unsure, and raises the count of such a line to 1 if it has a sample. */
void profile_mark_unsure_counts(Profile *profile);

#endif
