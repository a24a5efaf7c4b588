/* Gives a forked child a file and figures of its own. Until then it shares its parent's mapping.
 *
 * The runtime sees fork through pthread_atfork, and _Fork, clone and syscall through hooks. core/fork_check.h notices
 * a fork that was made in any other way. */
#ifndef LINEPROF_RUNTIME_FORK_H
#define LINEPROF_RUNTIME_FORK_H

/* Starts following forks. It queues the hooks only if the process has a file that a child could spoil, except that of
 * `syscall`, which also sees mlockall. */
void fork_start(void);

/* Also follows the forks of another copy of libc, given its __register_atfork. */
typedef int (*RegisterAtFork)(void (*before)(void), void (*in_parent)(void), void (*in_child)(void), void *owner);
void fork_follow_in(RegisterAtFork register_at_fork);

#endif
