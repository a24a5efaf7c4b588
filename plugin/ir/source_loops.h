/* From optimized code back to the loops of the source. */
#ifndef PLUGIN_IR_SOURCE_LOOPS_H
#define PLUGIN_IR_SOURCE_LOOPS_H

#include "ir/unit.h"

typedef LIST(uint32_t) LoopIndexes; /* in unit->loops */

/* The loops whose lines hold one of the frames, innermost first. The caller frees the list. */
LoopIndexes loops_around(const Unit *unit, const Frames *frames);
/* The loop that was written where `branch` jumps back. For a loop of inlined library code it is the innermost
 * loop of the project around that code. Null if there is none. */
Loop *source_loop(Unit *unit, LLVMValueRef branch);

#endif
