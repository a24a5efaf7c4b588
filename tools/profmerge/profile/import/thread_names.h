/* Finds the label of each crew of a process. */
#ifndef PROFMERGE_PROFILE_IMPORT_THREAD_NAMES_H
#define PROFMERGE_PROFILE_IMPORT_THREAD_NAMES_H

#include "profile/import/locator.h"

#define UNKNOWN_THREAD "(unknown)"

/* The file's builds must have been entered into the profile, and its counters evaluated. The result has a name for each
 * crew; release it with strings_free. */
char **crew_names_of(const ProcessFile *file, Locator *locator, const Profile *profile);

#endif
