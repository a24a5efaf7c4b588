/* The third stage: it adds the code that runs. Each step's file explains it. */
#ifndef PLUGIN_LOWER_LOWER_H
#define PLUGIN_LOWER_LOWER_H

#include "lower/slab.h"

void lower_counters(Lowering *lowering);    /* counters.c */
void keep_shadow_stack(Lowering *lowering); /* shadow_stack.c */

#endif
