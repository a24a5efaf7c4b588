/* Hooks each of libc's ways to put a signal mask in force, or to hand it to a new program. */
#ifndef LINEPROF_RUNTIME_MASK_HOOKS_H
#define LINEPROF_RUNTIME_MASK_HOOKS_H

#include "base/system.h"

void mask_hooks_queue(void);

/* These are needed without sampling too, since a forked child must know which threads have run fibers. */
void mask_hooks_queue_fiber_switches(void);

/* The program's rt_sigprocmask. Returns 0 or -errno. */
long mask_hooks_change(int how, const SignalMask *set, SignalMask *old);

#endif
