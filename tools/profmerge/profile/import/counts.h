/* Turns a process's counters into the counts of pieces, loops, functions and calls, and into bytes copied
 * and instructions. */
#ifndef PROFMERGE_PROFILE_IMPORT_COUNTS_H
#define PROFMERGE_PROFILE_IMPORT_COUNTS_H

#include "profile/raw/process_file.h"

/* Works out the values of each unit that the process ran. It uses no profile, so the thread that reads ahead can call
 * it. */
void counts_evaluate(ProcessFile *file);
/* Adds those values to the sums that the units keep. */
void counts_add_process(const ProcessFile *file, Profile *profile);

/* Moves the units' sums into the profile. Call it once, after the last process. Code that never ran gets its counts of
 * 0 here. */
void counts_finish(const Builds *builds, Profile *profile);

#endif
