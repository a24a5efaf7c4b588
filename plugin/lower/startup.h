/* Which code may run before there is a thread pointer: an ifunc resolver in a static program, or the start of a program
 * that has no libc. Such code must not look for its slab in a thread-local variable. It looks as a library does, which
 * leads it into the stub, and the stub provides a thread pointer for whatever it calls.
 *
 * The compiler is not told how an object will be linked, so these are guesses. A wrong yes costs a few instructions. */
#ifndef PLUGIN_LOWER_STARTUP_H
#define PLUGIN_LOWER_STARTUP_H

#include "ir/unit.h"

bool unit_may_run_early(Unit *unit);           /* any of its functions; ask before optimization */
bool may_start_program(LLVMValueRef function); /* in any unit */

#endif
