/* Which calls must stay jumps. Counting or restoring the shadow stack after a tail call would make it an
 * ordinary call, and recursion that ran in constant stack would then overflow the stack. */
#ifndef PLUGIN_LOWER_JUMPS_H
#define PLUGIN_LOWER_JUMPS_H

#include "ir/unit.h"

/* Below this depth, a tail call that might recurse is made an ordinary call, so that its line stays on the
 * shadow stack and in the totals. From this depth on it is a jump, so that the real stack stops growing. */
enum { JUMP_DEPTH = 64 };

/* Looks at every function of the unit. It must run before any of them is lowered. */
void study_jumps(Unit *unit);
/* Whether a tail call may begin an endless chain of tail calls. */
bool is_endless_jump(Unit *unit, LLVMValueRef call);
/* Whether a tail call may lead to the function. If none does, the function cannot recur in a chain. */
bool may_be_jumped_to(const Unit *unit, LLVMValueRef function);

#endif
