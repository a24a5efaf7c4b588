/* The second stage: it moves markers to where they cost least. Each step's file explains it. */
#ifndef PLUGIN_PLACE_PLACE_H
#define PLUGIN_PLACE_PLACE_H

#include "ir/unit.h"

typedef enum {
    PLACE_FEWEST,   /* before optimization: as few markers as possible, where they hinder it least */
    PLACE_CHEAPEST, /* after it: where they run least often */
} Placement;

void place_markers(Unit *unit, LLVMValueRef function, Placement placement); /* place.c */

/* After inlining: */
void straighten_tails(Unit *unit, LLVMValueRef function);       /* branching_tails.c */
void restore_tail_recursion(Unit *unit, LLVMValueRef function); /* tail_recursion.c */
void remove_empty_loops(Unit *unit, LLVMValueRef function);     /* empty_loops.c */
void prepare_vector_loops(Unit *unit, LLVMValueRef function);   /* vector_loops.c */
bool markers_to_probes(Unit *unit, LLVMValueRef function);      /* probes.c: just before the vectorizer, */
bool probes_to_markers(Unit *unit, LLVMValueRef function);      /* and just after it */

/* After optimization: */
void count_entries_at_calls(Unit *unit, LLVMValueRef function); /* entries.c; all its callers must be known */

/* register_loops.c chooses the loops before the last placement, and registers.c changes them after it. */
typedef LIST(struct RegisterLoop) RegisterLoops;
RegisterLoops choose_register_loops(Unit *unit, LLVMValueRef function);
void count_in_registers(Unit *unit, RegisterLoops *loops); /* it frees them */

#endif
