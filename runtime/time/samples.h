/* Adds up samples by slice, stack and program counter, in bounded space. Hold the tables' lock. */
#ifndef LINEPROF_RUNTIME_SAMPLES_H
#define LINEPROF_RUNTIME_SAMPLES_H

#include "core/slices.h"

/* Adds one sample. It does not write to the stack, since the signal may have come while the thread was changing it.
 * `small_call_bytes` is 0 unless a small system call has just returned. */
void samples_add(const Thread *thread, uintptr_t pc, uint64_t user_ns, uint64_t system_ns, uint64_t small_call_bytes);

/* Moves an open slice's samples to a closed one. */
void samples_close(Slice *open, const Slice *closed);

void samples_restart_in_child(void);

#endif
