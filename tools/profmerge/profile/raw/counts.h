/* From counters to the counts of pieces, loops, functions and calls, and to copy volume. */
#ifndef PROFMERGE_PROFILE_RAW_COUNTS_H
#define PROFMERGE_PROFILE_RAW_COUNTS_H

#include "profile/raw/process_file.h"

/* Evaluates one process's equations, and keeps the sums in its units. */
void counts_add_process(const ProcessFile *file, Profile *profile);

/* Call it once, after the last process. Code that never ran gets its zeros here. */
void counts_finish(const Builds *builds, Profile *profile);

#endif
