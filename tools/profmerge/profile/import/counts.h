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

/* Where a unit keeps the counts of one line: the number of the value for each of the line's pieces. A unit without
 * counts has none. */
typedef struct {
    const CodeUnit *unit;
    uint32_t *values; /* the caller frees them */
    size_t value_count;
    const UnitLoop *loop; /* the innermost one around the line, or null */
} LineCounts;

/* `unit` may be null. */
LineCounts counts_of_line(const CodeUnit *unit, Frame line);
/* Whether the line is known not to have run in this process: its unit ran, and every count of the line is 0. That
 * is not known if the process was stopped in a loop around the line before that loop had recorded a pass. */
bool counts_never_ran(const LineCounts *line, const ProcessFile *file);

/* Moves the units' sums into the profile. Call it once, after the last process. Code that never ran gets its counts of
 * 0 here. */
void counts_finish(const Builds *builds, Profile *profile);

#endif
