/* Samples each thread's CPU time, with a timer of its own that fires at every kernel tick. All but the
 * first two functions is safe in a signal handler, and acts on the calling thread. */
#ifndef LINEPROF_RUNTIME_SAMPLER_H
#define LINEPROF_RUNTIME_SAMPLER_H

#include "threads.h"

#include <signal.h>

/* Call the second after installing the hooks, with the result. */
void sampler_queue_hooks(void);
void sampler_start(bool is_hooked);

/* A child that has no file keeps the handler, but takes no samples. */
bool sampler_has_handler(void);
bool sampler_is_on(void);

/* Does nothing if it has been done. */
void sampler_start_thread(Thread *thread);
void sampler_finish_thread(void);

/* For as long as the signal is really blocked. The time in between is dropped. */
void sampler_suspend_thread(void);
void sampler_resume_thread(void);

/* As the process ends, notes a loss if time may have passed unsampled. */
void sampler_note_gaps(void);

bool sampler_sent(const siginfo_t *info);
void sampler_take(uintptr_t pc);

void sampler_restart_in_child(void);

#endif
