/* How a function finds its slab, the calling thread's counters for this unit; <lineprof/abi.h> shows the code. */
#ifndef PLUGIN_LOWER_SLAB_H
#define PLUGIN_LOWER_SLAB_H

#include "ir/unit.h"

/* One function while its markers and calls are lowered. */
typedef struct {
    Unit *unit;
    LLVMValueRef function;
    bool optimizing;
    bool changes_threads; /* it may resume in another thread after a call, so each use looks the slab up again */
    LLVMValueRef slab;    /* found on entry; null until it is needed */
} Lowering;

/* Finds out whether the unit switches fibers, and whether its code may run before threads are set up.
 * It must run before the first begin_lowering. */
void study_threads(Unit *unit);
bool takes_slab(const Unit *unit, LLVMValueRef function); /* as its last parameter; see handing.c */
Lowering begin_lowering(Unit *unit, LLVMValueRef function, bool optimizing);
/* Gives the slab for use before `instruction`, and leaves the builder there. It may split blocks. */
LLVMValueRef slab_before(Lowering *lowering, LLVMValueRef instruction);

#endif
