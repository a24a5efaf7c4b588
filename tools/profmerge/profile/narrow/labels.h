/* Does the work of --thread and --phase: narrows a profile to some of its slices. */
#ifndef PROFMERGE_PROFILE_NARROW_LABELS_H
#define PROFMERGE_PROFILE_NARROW_LABELS_H

#include "base/error.h"
#include "profile/model.h"

/* Shell patterns, each of which is also taken literally. An empty list lets every label through. No pattern but
 * NO_PHASE_NAME itself matches the time outside all phases. */
typedef struct {
    const char *const *threads, *const *phases;
    size_t thread_count, phase_count;
} LabelFilter;

static inline bool filter_narrows(const LabelFilter *filter) {
    return filter->thread_count > 0 || filter->phase_count > 0;
}

/* Fails unless the profile has slices, and each pattern matches one of its labels. */
bool filter_check(const LabelFilter *filter, const Profile *profile, Error *error);
/* The same for the two sides of a comparison, where a pattern need only match on one. */
bool filter_check_either(const LabelFilter *filter, const Profile *old, const Profile *new, Error *error);

/* These need a finished profile, and finish it again. The first narrows the figures of its code. The second narrows
 * what is known of its processes, and makes absent what cannot be narrowed. A snapshot must be subtracted between the
 * two, since that needs the processes' whole figures. */
void profile_narrow_figures(Profile *profile, const LabelFilter *filter);
void profile_narrow_processes(Profile *profile, const LabelFilter *filter);

#endif
