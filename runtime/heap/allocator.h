/* Finds out whose allocator the process uses, and hooks it. */
#ifndef LINEPROF_RUNTIME_ALLOCATOR_H
#define LINEPROF_RUNTIME_ALLOCATOR_H

#include "base/system.h"

/* Queue the hooks, install them, and pass the result to allocator_start. That starts recording, or notes why it
 * cannot. */
void allocator_queue_hooks(void);
void allocator_start(bool is_hooked);

/* Says that instrumented code defines malloc, and will report its blocks. */
void allocator_meet_own(void);

#endif
