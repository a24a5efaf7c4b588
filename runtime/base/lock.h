/* The runtime's two locks. One guards all of its tables.
 *
 * That lock is held with every signal blocked, so a signal handler may take it too. Its holder calls
 * nothing that could wait for the program. It is not held across fork, which takes libc's own locks
 * after the last handler: a child resets it, and trusts only what was published whole. */
#ifndef LINEPROF_RUNTIME_LOCK_H
#define LINEPROF_RUNTIME_LOCK_H

#include "base/system.h"

/* Not recursive. Pass the result to unlock_tables. */
SignalMask lock_tables(void);
void unlock_tables(SignalMask mask);

/* Lets one image register at a time. It is taken before the other, and never in a signal handler. */
void lock_registration(void);
void unlock_registration(void);

void lock_reset_in_child(void);

#endif
