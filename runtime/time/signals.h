/* Shares SIGURG between the sampler and the program, which can use the signal as if it were its own.
 *
 * The handler that the kernel knows is always ours. It passes each signal that is not a sample to the action that
 * the program has set.
 *
 * If the program blocks the signal and has no handler for it, the block is *hidden*: the program is told that the
 * signal is blocked, but the kernel is not. So a thread that blocks everything is still sampled, and no sample is
 * left pending, where it could interrupt ppoll or be read by sigwait. When a block has to be real, the thread's
 * timer is stopped. */
#ifndef LINEPROF_RUNTIME_SIGNALS_H
#define LINEPROF_RUNTIME_SIGNALS_H

#include "core/threads.h"

/* Returns false, and queues nothing, if a library such as a sanitizer stands in front of libc's signal functions. */
bool signals_queue_hooks(void);
bool signals_install_handler(void);

/* Starts sampling the calling thread, unless that has been done, and sees that the signal can reach it. */
void signals_start_thread(Thread *thread);

/* A new thread inherits its creator's hidden block. */
bool signals_block_is_hidden(void);
void signals_inherit(bool is_hidden);

/* A new program must inherit the block too, so it is made real before an exec. If the exec fails, pass the result to
 * signals_after_exec. */
bool signals_before_exec(void);
void signals_after_exec(bool was_hidden);

#endif
