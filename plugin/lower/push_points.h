/* Where to put the pushes of the shadow stack: one above several calls, or one before each. */
#ifndef PLUGIN_LOWER_PUSH_POINTS_H
#define PLUGIN_LOWER_PUSH_POINTS_H

#include "ir/unit.h"

/* `users` are the calls, in the order of the function. They are replaced by the instructions before which
 * to push. Each call is dominated by one of those, and together they run as seldom as possible. */
void choose_push_points(LLVMValueRef function, Values *users);

#endif
