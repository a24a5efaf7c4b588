/* Where to compute a value that several instructions need. */
#ifndef PLUGIN_COVER_H
#define PLUGIN_COVER_H

#include "unit.h"

/* Replaces `users`, which are in the order of the function, by instructions such that one of them
 * dominates each user, and together they run as seldom as can be. */
void choose_covering_points(LLVMValueRef function, Values *users);

#endif
