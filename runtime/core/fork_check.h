/* Notices a fork that the runtime did not see, such as one made with an inline system call.
 *
 * Such a child still shares its parent's file, and must get its own before it records anything. The kernel zeroes one
 * page of ours in every child, so a single load tells whether that has been done. */
#ifndef LINEPROF_RUNTIME_FORK_CHECK_H
#define LINEPROF_RUNTIME_FORK_CHECK_H

#include "base/system.h"

/* Every field is false in a new child. */
typedef struct {
    _Alignas(ARCH_MAX_PAGE_BYTES) bool is_settled; /* the process has a file and figures of its own */
    bool records_heap; /* kept here so that an allocation needs no second check for a fork */
} WipedPage;

extern HIDDEN WipedPage wiped_page;

/* A child that is found unsettled calls `settle`, with every signal blocked. That must set `is_settled`. */
void fork_check_start(void (*settle)(void));

void fork_settle_late(void);

/* Call it on each way into the runtime, before taking the tables' lock. Safe in a signal handler. */
ALWAYS_INLINE void fork_catch_up(void) {
    if (UNLIKELY(!wiped_page.is_settled))
        fork_settle_late();
}

#endif
