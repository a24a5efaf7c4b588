/* The part of --since that concerns threads and phases. */
#ifndef PROFMERGE_PROFILE_NARROW_SUBTRACT_LABELS_H
#define PROFMERGE_PROFILE_NARROW_SUBTRACT_LABELS_H

#include "profile/build/renumber.h"

/* `to` leads from the snapshot's indexes to the profile's, whose portions must be sorted. */
void subtract_portions(Profile *profile, const Profile *snapshot, const Renumbering *to);

/* Takes what `then` had off a process's phases and thread groups. If a thread has been renamed since, its earlier
 * figures cannot be found under its new label, so the process is no longer `sliced`. */
void subtract_labels(Process *process, const Process *then);

#endif
