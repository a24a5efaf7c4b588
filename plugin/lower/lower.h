/* The third stage: it adds the code that runs. Each step's file explains it. */
#ifndef PLUGIN_LOWER_LOWER_H
#define PLUGIN_LOWER_LOWER_H

#include "lower/slab.h"

void keep_chains(Lowering *lowering);       /* chains.c; it runs first */
void lower_counters(Lowering *lowering);    /* counters.c */
void keep_shadow_stack(Lowering *lowering); /* shadow_stack.c */
void cut_long_blocks(Lowering *lowering);   /* long_blocks.c; it runs last */
/* handing.c. The first may replace some of the functions, whose callers must all be known. It runs before any is
 * lowered. */
void take_slabs_from_callers(Unit *unit, const Values *functions);
void hand_slab_to_callees(Lowering *lowering);

#endif
