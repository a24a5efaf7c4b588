/* Gives a forked child a file and figures of its own. Until then it shares its parent's mapping.
 *
 * fork is followed by its handlers, and _Fork, clone and syscall by hooks. A fork that passes all of
 * those is noticed at the child's next call into the runtime, through a page that the kernel wipes. */
#ifndef LINEPROF_RUNTIME_FORK_H
#define LINEPROF_RUNTIME_FORK_H

#include "base/system.h"

/* All false in a new child. */
typedef struct {
    _Alignas(PAGE_BYTES) bool is_settled;
    bool records_heap; /* read by every allocation */
} WipedPage;

extern HIDDEN WipedPage wiped_page;

/* Queues hooks, if there is a file to keep a child out of. */
void fork_start(void);

/* Call it on each way into the runtime, before taking the tables' lock. Safe in a signal handler. */
void fork_catch_up(void);

#endif
