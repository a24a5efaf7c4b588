/* Learns the names that threads are given. */
#ifndef LINEPROF_RUNTIME_THREAD_NAMES_H
#define LINEPROF_RUNTIME_THREAD_NAMES_H

void thread_names_queue_hooks(void);

/* Call it after a prctl, with that call's first two arguments and its result, which it returns. */
long thread_names_follow_prctl(int option, long argument, long result);

#endif
