/* Which calls the back end turns into jumps. Restoring the shadow stack after a tail call would make it an
 * ordinary call, and recursion that ran in constant stack would then overflow the stack. */
#ifndef PLUGIN_LOWER_JUMPS_H
#define PLUGIN_LOWER_JUMPS_H

#include "ir/unit.h"

/* Looks at every function of the unit. It must run before any of them is lowered. */
void study_jumps(Unit *unit);
/* Whether the instruction is a tail call that may begin an endless chain of tail calls. */
bool is_endless_jump(Unit *unit, LLVMValueRef instruction);

#endif
