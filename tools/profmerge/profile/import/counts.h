/* From counters to the counts of pieces, loops, functions and calls, and to copy volume. */
#ifndef PROFMERGE_PROFILE_IMPORT_COUNTS_H
#define PROFMERGE_PROFILE_IMPORT_COUNTS_H

#include "profile/raw/process_file.h"

/* Works out the values of each unit that the process ran. It touches nothing of a profile. */
void counts_evaluate(ProcessFile *file);
/* Adds those values to the sums that the units keep. */
void counts_add_process(const ProcessFile *file, Profile *profile);

/* The values that hold one line's counts in one unit. */
typedef struct {
    const CodeUnit *unit;
    uint32_t *values; /* the caller frees them */
    size_t value_count;
} LineCounts;

/* `unit` may be null. */
LineCounts counts_of_line(const CodeUnit *unit, Frame line);
/* Whether the line has a count, and that was 0 in the last process that ran its unit. */
bool counts_never_ran(const LineCounts *line, const ProcessFile *file);

/* Call it once, after the last process. Code that never ran gets its zeros here. */
void counts_finish(const Builds *builds, Profile *profile);

#endif
