/* Follows each thread from its start to its end. */
#ifndef LINEPROF_RUNTIME_THREAD_LIFE_H
#define LINEPROF_RUNTIME_THREAD_LIFE_H

void thread_life_start(void);

/* Queues a hook on pthread_create, so that a new thread is sampled from its start. Without the hook, the runtime
 * first meets a thread when that allocates or runs instrumented code. */
void thread_life_queue_hooks(void);

#endif
