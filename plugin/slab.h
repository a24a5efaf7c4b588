/* How a function finds the calling thread's slab; <lineprof/abi.h> shows the code. */
#ifndef PLUGIN_SLAB_H
#define PLUGIN_SLAB_H

#include "unit.h"

typedef struct {
    Unit *unit;
    LLVMValueRef function;
    bool optimizing;
    bool changes_threads; /* it may go on in another thread after a call, so it looks afresh each time */
    LLVMValueRef slab;    /* found on entry; null until it is needed */
} Lowering;

/* Looks at what the whole unit does with threads. It comes before any Lowering. */
void study_threads(Unit *unit);
Lowering begin_lowering(Unit *unit, LLVMValueRef function, bool optimizing);
/* Gives the slab for use before `instruction`, and leaves the builder there. It may split blocks. */
LLVMValueRef slab_before(Lowering *lowering, LLVMValueRef instruction);

void lower_counters(Lowering *lowering);    /* counters.c */
void keep_shadow_stack(Lowering *lowering); /* stack.c */

#endif
