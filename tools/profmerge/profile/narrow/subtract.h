/* Leaves one window of time: what happened since an earlier look at the same run. */
#ifndef PROFMERGE_PROFILE_NARROW_SUBTRACT_H
#define PROFMERGE_PROFILE_NARROW_SUBTRACT_H

#include "base/error.h"
#include "profile/model.h"

/* Takes `snapshot` from `profile`; both are finished, and `name` is the snapshot's, for messages.
 * Fails, changing nothing, unless the snapshot is an earlier state of the profile's processes.
 *
 * Afterwards each process starts where the snapshot left it, and so do its timelines. A line's live
 * bytes are its growth, while those of a Process and a LineHeap are still all that is live. Peaks of
 * lines are not measured, and any other peak is 0 unless it was set within the window. */
bool profile_subtract(Profile *profile, const Profile *snapshot, const char *name, Error *error);

#endif
