/* The first step of profile_finish. Private to the builder. */
#ifndef PROFMERGE_PROFILE_BUILD_SORT_H
#define PROFMERGE_PROFILE_BUILD_SORT_H

#include "profile/model.h"

/* Sorts every table by its rows' identities. Nodes end up in preorder. */
void profile_sort(Profile *profile);

#endif
