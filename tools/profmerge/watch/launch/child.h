/* Runs a program as a child of profmerge. Streams, signals, stops and the exit status are passed on, so that neither
 * the program nor the caller of profmerge notices much difference. */
#ifndef PROFMERGE_WATCH_LAUNCH_CHILD_H
#define PROFMERGE_WATCH_LAUNCH_CHILD_H

#include "watch/watcher.h"

#include <signal.h>

typedef struct {
    pid_t pid;
    IdList strangers;     /* children that this process had before */
    sigset_t caller_mask; /* the signals that were blocked before */
    int stop_signal;      /* one that we were sent and have not yet obeyed, or 0 */
} Child;

/* Starts the command, whose words end with a null pointer. From here until child_wait returns,
 * every signal that can be is blocked. */
bool child_start(Child *child, const char *const *words, Error *error);
/* Takes readings and passes on signals until the child ends. Returns its status as waitpid gives it. */
int child_wait(Child *child, Watcher *watcher);
void child_free(Child *child);

/* Returns the child's exit status. If a signal killed it, this process dies of the same signal. */
int child_pass_on_status(int wait_status);

#endif
