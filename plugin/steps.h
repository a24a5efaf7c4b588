/* The steps that passes.c puts in order. Each has a file of its own, which explains it. */
#ifndef PLUGIN_STEPS_H
#define PLUGIN_STEPS_H

#include "unit.h"

typedef enum {
    PLACE_FEWEST,   /* before optimization: as few markers as can be, where they hinder it least */
    PLACE_CHEAPEST, /* after it: where they run least often */
} Placement;

void adjust_attributes(Unit *unit);                                         /* attributes.c */
void hook_allocators(Unit *unit);                                           /* allocators.c */
void mark_small_branches(Unit *unit, LLVMValueRef function);                /* selects.c */
void mark_copies(Unit *unit, LLVMValueRef function);                        /* copies.c */
void restore_tail_recursion(Unit *unit, LLVMValueRef function);             /* recursion.c */
void place_markers(Unit *unit, LLVMValueRef function, Placement placement); /* place.c */
void count_loops_in_registers(Unit *unit, LLVMValueRef function);           /* promote.c */

/* promote.c: makes `markers` add to a local, which is zeroed before `start` and is added to their
 * figures before each of `ends`. The new locals are appended to `locals`, for ir_promote_allocas. */
void accumulate(Unit *unit, const Values *markers, LLVMValueRef start, const Values *ends, Values *locals);

#endif
