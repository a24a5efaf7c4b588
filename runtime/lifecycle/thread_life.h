/* Follows each thread from its start to its end. */
#ifndef LINEPROF_RUNTIME_THREAD_LIFE_H
#define LINEPROF_RUNTIME_THREAD_LIFE_H

void thread_life_start(void);

/* Queues hooks on the functions that create a thread, so that a new one is sampled from its start, and its start
 * function is known. Without them, the runtime first meets a thread when that allocates or runs instrumented code. */
void thread_life_queue_hooks(void);

#endif
