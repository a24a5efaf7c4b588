/* Bounds the part of a profile that would grow most with each run. Private to the builder. */
#ifndef PROFMERGE_PROFILE_BUILD_TIMELINE_BUDGET_H
#define PROFMERGE_PROFILE_BUILD_TIMELINE_BUDGET_H

#include "profile/model.h"

#define MAX_TIMELINE_PROCESSES 256

/* Keeps heap timelines for the processes with the highest heap peaks, and timelines of resident memory
 * for those with the highest peaks of that. Calling it more often, or on parts of a merge, gives the
 * same result. */
void profile_trim_timelines(Profile *profile);

#endif
