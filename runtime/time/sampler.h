/* Samples each thread's CPU time, with a timer for each thread that fires at every kernel tick. Everything here is
 * safe in a signal handler. The functions that concern a thread act on the calling one. */
#ifndef LINEPROF_RUNTIME_SAMPLER_H
#define LINEPROF_RUNTIME_SAMPLER_H

#include "core/threads.h"

#include <signal.h>

#define SAMPLE_SIGNAL SIGURG

/* Call it once the signal's handler is installed. Every sample will call `on_sample`, with the tables' lock held. */
void sampler_start(void (*on_sample)(void));

/* These differ in a forked child that could not make a file: it inherits the handler, but takes no samples. */
bool sampler_has_started(void);
bool sampler_is_on(void);

/* True if this call started the thread's timer. Only the first call tries. */
bool sampler_start_thread(const Thread *thread);
void sampler_finish_thread(void);

/* Stops the timer while the signal is really blocked, and starts it again. The time in between is in no sample. */
void sampler_suspend_thread(void);
void sampler_resume_thread(void);

/* As the process ends, notes a loss if time may have passed unsampled. */
void sampler_note_gaps(void);

/* Whether a signal came from our timer. If so, the handler calls sampler_take. */
bool sampler_sent(const siginfo_t *info);
void sampler_take(uintptr_t pc);

void sampler_restart_in_child(void);

#endif
