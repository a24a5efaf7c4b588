/* Keeps a part of a figure from passing for the whole. An inline function can have one copy that counts and another,
 * compiled with mode=cost, that does not. So can any function, if runs of two builds are merged. */
#ifndef PROFMERGE_PROFILE_BUILD_PARTIAL_H
#define PROFMERGE_PROFILE_BUILD_PARTIAL_H

#include "profile/model.h"

/* Clears the stored figures that a function lacks (see function_lacks), and takes a measure out of `measured` if every
 * function lacks it. */
void profile_drop_partial_figures(Profile *profile);

#endif
