/* Shares SIGURG between the sampler and the program, which sees the signal as its own.
 *
 * The real handler is always ours, and hands the program's signals to the action that it has set. If
 * the program blocks the signal and has no handler, the block is *hidden*: reported back to it, but not
 * made. So threads that block everything are sampled, and no sample is ever left pending to interrupt
 * ppoll or to be read by sigwait. When a block has to be real, the thread's timer is stopped. */
#ifndef LINEPROF_RUNTIME_SIGNALS_H
#define LINEPROF_RUNTIME_SIGNALS_H

#include "threads.h"

#include <signal.h>

#define SAMPLE_SIGNAL SIGURG

/* False if something stands between the program and libc's signal functions; then nothing is queued. */
bool signals_queue_hooks(void);
bool signals_install_handler(void);

/* Readies the calling thread for samples. False if the signal has to stay blocked for now. */
bool signals_start_thread(Thread *thread);

/* A new thread inherits its creator's hidden block. */
bool signals_block_is_hidden(void);
void signals_inherit(bool is_hidden);

/* So does a new program, for which the block is made real. Pass the result on if exec fails. */
bool signals_before_exec(void);
void signals_after_exec(bool was_hidden);

#endif
