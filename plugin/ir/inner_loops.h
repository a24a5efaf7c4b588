/* What an inner loop holds. */
#ifndef PLUGIN_IR_INNER_LOOPS_H
#define PLUGIN_IR_INNER_LOOPS_H

#include "ir/unit.h"

typedef struct {
    unsigned size; /* instructions, without markers and phis */
    unsigned markers, variable_markers, vector_markers;
    unsigned unbounded_markers; /* one of these may add any number, such as the passes of a loop that was removed */
    bool runs_other_code;
    bool reads, writes; /* memory */
    bool is_observed;   /* it has a volatile or atomic access, as a loop has that waits for a thread or a signal */
} LoopContents;

/* A loop that may_leave in a call is of no use to any caller, and is given as empty. */
LoopContents loop_contents(Unit *unit, const InnerLoop *loop);
Values loop_markers(const InnerLoop *loop); /* the caller frees the list */
Values loop_ends(const InnerLoop *loop);    /* where code can go in each of its exits; likewise */

#endif
