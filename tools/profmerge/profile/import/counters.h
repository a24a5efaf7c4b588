/* Works out the values of a process's units from their counters. */
#ifndef PROFMERGE_PROFILE_IMPORT_COUNTERS_H
#define PROFMERGE_PROFILE_IMPORT_COUNTERS_H

#include "profile/raw/process_file.h"

/* Sets the `values` and `parts` of each unit that the process ran. It uses no profile, so the thread that reads ahead
 * can call it. */
void counters_evaluate(ProcessFile *file);

static inline bool unit_has_run(const RawUnit *unit) {
    return unit->last_slab || unit->pause;
}

#endif
