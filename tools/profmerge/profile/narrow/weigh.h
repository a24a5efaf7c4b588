/* Copies a profile with each label's part of every figure multiplied by a factor of its own. */
#ifndef PROFMERGE_PROFILE_NARROW_WEIGH_H
#define PROFMERGE_PROFILE_NARROW_WEIGH_H

#include "profile/labels.h"

/* A label's figures are multiplied by times / over, which must not exceed 1, and rounded. */
typedef struct {
    const char *name;
    uint64_t times, over;
} LabelFactor;

typedef struct {
    LabelKind kind;
    LabelFactor *factors; /* a label that has none is left out */
    size_t count;
    MeasureSet kept; /* measures that stay whole, such as peaks */
} Weighing;

/* The profile must be finished and have slices. The copy has the same files, functions and library functions, with the
 * same indexes, and the same processes. Samples are kept or left out, but never scaled. It sorts the factors. Release
 * the result with profile_free. */
Profile *profile_weighed(const Profile *profile, const Weighing *weighing);

#endif
