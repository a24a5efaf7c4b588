/* Does the work of --since: narrows a profile to the *window* of time after an earlier snapshot of the same run. */
#ifndef PROFMERGE_PROFILE_NARROW_SUBTRACT_H
#define PROFMERGE_PROFILE_NARROW_SUBTRACT_H

#include "base/error.h"
#include "profile/model.h"

/* Subtracts `snapshot` from `profile`. Both must be finished. `name` is the snapshot's name, for messages. If the
 * snapshot is not an earlier state of the profile's processes, it fails and changes nothing.
 *
 * Afterwards each process, and each of its timelines, starts at the moment of the snapshot. A line's live bytes are how
 * much it grew in the window. The live bytes of a Process and of a LineHeap are still all that is live. The peaks of
 * lines become unmeasured, and any other peak is 0 unless it was reached within the window. */
bool profile_subtract(Profile *profile, const Profile *snapshot, const char *name, Error *error);

#endif
