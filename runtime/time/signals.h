/* Shares SIGURG between the sampler and the program, which sees the signal as its own.
 *
 * The real handler is always ours, and hands the program's signals to the action that it has set. If
 * the program blocks the signal and has no handler, the block is *hidden*: reported back to it, but not
 * made. So threads that block everything are sampled, and no sample is ever left pending to interrupt
 * ppoll or to be read by sigwait. When a block has to be real, the thread's timer is stopped. */
#ifndef LINEPROF_RUNTIME_SIGNALS_H
#define LINEPROF_RUNTIME_SIGNALS_H

#include "core/threads.h"

/* False if something stands between the program and libc's signal functions; then nothing is queued. */
bool signals_queue_hooks(void);
bool signals_install_handler(void);

/* Starts sampling the calling thread, unless that has been done, and sees that the signal can reach it. */
void signals_start_thread(Thread *thread);

/* A new thread inherits its creator's hidden block. */
bool signals_block_is_hidden(void);
void signals_inherit(bool is_hidden);

/* So does a new program, for which the block is made real. Pass the result on if exec fails. */
bool signals_before_exec(void);
void signals_after_exec(bool was_hidden);

#endif
