/* The one line that the runtime may write on stderr. Safe in a signal handler. */
#ifndef LINEPROF_RUNTIME_NOTICE_H
#define LINEPROF_RUNTIME_NOTICE_H

/* Remembers which file stderr is. A daemon may later reuse descriptor 2 for its own data, and then nothing is
 * written. */
void notice_start(void);

/* Writes "lineprof: PROBLEM SUBJECT: ERROR; OUTCOME", unless this process or one that it was forked
 * from has written a line already. `error` is -errno, or 0 for none. */
void notice(const char *problem, const char *subject, long error, const char *outcome);

#endif
