/* Does the work of --exclude: takes files out of the project after the program has run. */
#ifndef PROFMERGE_PROFILE_NARROW_EXCLUDE_H
#define PROFMERGE_PROFILE_NARROW_EXCLUDE_H

#include "profile/model.h"

/* Treats the files that match a glob as library code. What their lines spent is charged to the nearest calling line
 * that is not excluded. If that moves any allocation to another line, peak_bytes becomes unmeasured, since peaks cannot
 * be added up. The profile must be finished, and is finished again afterwards. */
void profile_exclude(Profile *profile, const char *const *globs, size_t glob_count);

#endif
