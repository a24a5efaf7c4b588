/* Keeps the heap blocks of each slice apart, by giving them stamps for contexts: see lineprof_raw_context. The block
 * map then tells whose a block is, whichever thread frees it, and whenever. Hold the tables' lock.
 *
 * When a thread is gone, a stamp whose blocks have all been freed passes its figures to a claim, and serves the next
 * thread. Any other stamp *retires*: it passes to the closed slice whole, and comes back once its blocks are freed. */
#ifndef LINEPROF_RUNTIME_STAMPS_H
#define LINEPROF_RUNTIME_STAMPS_H

#include "core/slices.h"

/* The stamp for the blocks that an open slice allocates on a path. If there is no room, it gives the path's context. */
uint32_t stamp_for(Slice *open, uint32_t context);

/* Call it for each new tally. The first one of a stamp must be that of the thread that allocates. */
void stamps_note_tally(struct lineprof_raw_tally *tally);

/* Moves an open slice's heap figures to a closed one. */
void stamps_close(Slice *open, const Slice *closed);

void stamps_restart_in_child(void);

#endif
