/* A JSON profile of version 1 charges the time in lineprof's hooks to lines, in library leaves named "(lineprof)". */
#ifndef PROFMERGE_PROFILE_JSON_RUNTIME_LEAVES_H
#define PROFMERGE_PROFILE_JSON_RUNTIME_LEAVES_H

#include "profile/model.h"

/* Removes those leaves from a profile that has just been read, and adds their time to its overhead. */
void runtime_leaves_to_overhead(Profile *profile);

#endif
