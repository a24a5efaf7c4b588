/* Stands between the kernel and the program's signal handlers.
 *
 * In every mode, that shows when a handler does not return. When time is sampled, it also lets the program use the
 * sampler's signal, its masks and its signal stacks as if there were no samples. */
#ifndef LINEPROF_RUNTIME_SIGNALS_H
#define LINEPROF_RUNTIME_SIGNALS_H

#include "core/threads.h"

/* Queues the hooks that every mode needs, unless a library such as a sanitizer stands in front of libc's signal
 * functions. Call signals_start whenever hooks have been installed. */
void signals_queue_hooks(void);
void signals_start(void);

/* The same for sampling. Each returns false if there can be none. */
bool signals_queue_sampling_hooks(void);
bool signals_start_sampling(void);

/* Starts sampling the calling thread, unless that has been done, and sees that the signal can reach it. */
void signals_start_thread(Thread *thread);

/* For libc's `syscall`. If the system call is one that we make on the program's behalf, this makes it, sets `result`
 * as libc would, and returns true. */
bool signals_system_call(long number, long a, long b, long c, long d, long *result);

#endif
