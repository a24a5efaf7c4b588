/* Turns the values of a process's units into the counts of pieces, loops, functions and calls, and into bytes copied
 * and instructions. */
#ifndef PROFMERGE_PROFILE_IMPORT_COUNTS_H
#define PROFMERGE_PROFILE_IMPORT_COUNTS_H

#include "profile/raw/process_file.h"

/* Adds what counters_evaluate worked out to the sums that the units keep. `slices` has the profile's slice for each
 * part of the file. */
void counts_add_process(const ProcessFile *file, const uint32_t *slices, Profile *profile);

/* Moves the units' sums into the profile. Call it once, after the last process. Code that never ran gets its counts of
 * 0 here. */
void counts_finish(const Builds *builds, Profile *profile);

#endif
