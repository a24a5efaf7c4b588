/* The second stage: it moves markers to where they cost least. Each step's file explains it. */
#ifndef PLUGIN_PLACE_PLACE_H
#define PLUGIN_PLACE_PLACE_H

#include "ir/unit.h"

typedef enum {
    PLACE_FEWEST,   /* before optimization: as few markers as possible, where they hinder it least */
    PLACE_CHEAPEST, /* after it: where they run least often */
} Placement;

void place_markers(Unit *unit, LLVMValueRef function, Placement placement);
void restore_tail_recursion(Unit *unit, LLVMValueRef function);   /* tail_recursion.c */
void count_loops_in_registers(Unit *unit, LLVMValueRef function); /* registers.c */

/* registers.c: replaces each of `markers` by an addition to a new local variable. The variable is zeroed
 * before `start`, and a new marker before each of `ends` adds it to the tally. The variables are appended
 * to `locals`, for ir_promote_allocas. */
void accumulate(Unit *unit, const Values *markers, LLVMValueRef start, const Values *ends, Values *locals);

#endif
