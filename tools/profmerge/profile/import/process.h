/* Adds all that one process recorded to the profile. */
#ifndef PROFMERGE_PROFILE_IMPORT_PROCESS_H
#define PROFMERGE_PROFILE_IMPORT_PROCESS_H

#include "profile/import/highest_peak.h"
#include "profile/import/locator.h"
#include "profile/import/paths.h"
#include "profile/raw/watchers.h"

/* The process's index in the profile, or NO_INDEX. */
uint32_t process_find(const ProcessFile *file, Profile *profile);

/* The profile must not have it yet. The counts of its pieces stay in its units until counts_finish, and its
 * at_peak_bytes in `highest`. */
void process_add(const ProcessFile *file, Locator *locator, Watchers *watchers, StepCache *steps, HighestPeak *highest,
                 Profile *profile);

/* For a process that is being left out of the profile. It tells the watchers that the process is accounted for, so that
 * they do not add it from their own records. Gives its CPU time. */
uint64_t process_claim(const ProcessFile *file, Watchers *watchers);

#endif
