/* Keeps runs of different builds from being added up. */
#ifndef PROFMERGE_PROFILE_LOAD_VERSIONS_H
#define PROFMERGE_PROFILE_LOAD_VERSIONS_H

#include "base/error.h"
#include "profile/model.h"

/* Fails, naming the file and two runs, if the runs of a finished profile were built from different versions of a
 * file. It is no conflict if a single run was built from all of those versions, as after an incomplete rebuild. */
bool profile_check_versions(const Profile *profile, Error *error);

#endif
