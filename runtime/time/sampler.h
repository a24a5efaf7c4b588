/* Samples each thread's CPU time. Everything here is safe in a signal handler. The functions that concern a thread
 * act on the calling one. Those that change its state need every signal blocked, unless they say otherwise. */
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

/* Whether the thread should now call sampler_start_thread. It is quick, and any mask will do. */
bool sampler_awaits_thread(void);
void sampler_start_thread(void);

/* Any mask will do. */
void sampler_finish_thread(void);

/* Stops the thread's clocks while the signal is really blocked, and starts them again. The time in between is in no
 * sample. */
void sampler_suspend_thread(void);
void sampler_resume_thread(void);

/* As the process ends, notes a loss if time may have passed unsampled. Any mask will do. */
void sampler_note_gaps(void);

/* Whether a signal came from our clocks. If so, the handler calls sampler_take. */
bool sampler_sent(const siginfo_t *info);
void sampler_take(const siginfo_t *info, const ucontext_t *interrupted);

void sampler_restart_in_child(void);

#endif
