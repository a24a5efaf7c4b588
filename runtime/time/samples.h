/* Adds up samples by stack and program counter, in bounded space. Hold the tables' lock. */
#ifndef LINEPROF_RUNTIME_SAMPLES_H
#define LINEPROF_RUNTIME_SAMPLES_H

#include "base/system.h"

#include <lineprof/abi.h>

/* Adds one sample. It does not write to the stack, since the signal may have come while the thread was changing it. */
void samples_add(const struct lineprof_stack *stack, uintptr_t pc, uint64_t user_ns, uint64_t system_ns);

void samples_restart_in_child(void);

#endif
