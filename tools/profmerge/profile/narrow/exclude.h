/* Leaves files out of the project after the fact. */
#ifndef PROFMERGE_PROFILE_NARROW_EXCLUDE_H
#define PROFMERGE_PROFILE_NARROW_EXCLUDE_H

#include "profile/model.h"

/* Turns the files that match a glob into library code: what they spent is charged to the innermost
 * line that remains. Peaks of lines are no longer measured if that moves any allocation. The profile
 * is finished before and after. */
void profile_exclude(Profile *profile, const char *const *globs, size_t glob_count);

#endif
