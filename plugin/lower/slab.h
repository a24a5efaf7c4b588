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
    unsigned lookups;     /* those after the first */
    LLVMValueRef helper;  /* the function that makes the later ones, once it is in use */
    /* It has very many tail calls. The back end would take quadratic time over values that all of those use, so our
     * values stay in local variables, and the slab in `slab_local`. */
    bool is_crowded;
    LLVMValueRef slab_local;
} Lowering;

/* Finds out whether the unit switches fibers, and whether its code may run before threads are set up.
 * It must run before the first begin_lowering. */
void study_threads(Unit *unit);
bool takes_slab(const Unit *unit, LLVMValueRef function); /* as its last parameter; see handing.c */
Lowering begin_lowering(Unit *unit, LLVMValueRef function, bool optimizing);
/* Gives the slab for use before `instruction`, and leaves the builder there. It may split blocks. */
LLVMValueRef slab_before(Lowering *lowering, LLVMValueRef instruction);
LLVMValueRef slab_on_entry(Lowering *lowering); /* likewise; it must come before any slab_before */

size_t counter_offset(uint32_t counter); /* in bytes from the start of a slab */
LLVMValueRef emit_stack_of(Unit *unit, LLVMValueRef slab);
LLVMValueRef emit_site_base(Unit *unit, LLVMValueRef slab);

#endif
