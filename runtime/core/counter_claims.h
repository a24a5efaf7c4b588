/* Divides a thread's counts among slices: see lineprof_raw_counter_claim. Compiled code knows nothing of this, and
 * goes on adding to the same counters. Hold the tables' lock. */
#ifndef LINEPROF_RUNTIME_COUNTER_CLAIMS_H
#define LINEPROF_RUNTIME_COUNTER_CLAIMS_H

#include "core/slices.h"

/* Gives a slice what the thread has counted since the last such call. It reads every counter that the thread has. */
void counter_claims_take(const Thread *thread, Slice *slice);

/* Moves an open slice's claims to a closed one. The tenant should be in the open slice meanwhile, so that a kill leaves
 * what is on its way with the same phase. */
void counter_claims_close(Slice *open, Slice *closed);

void counter_claims_restart_in_child(void);

#endif
