/* Notes how the process ends, by hooking exit, exec and their relatives. Fatal signals are not caught, since the
 * file is valid without any final write. */
#ifndef LINEPROF_RUNTIME_ENDING_H
#define LINEPROF_RUNTIME_ENDING_H

#include "base/system.h"

/* Queues hooks. */
void ending_start(void);

/* Safe in a signal handler and in a child of vfork. */
void ending_note_exit(int status);

/* Destructors run after the exit has been noted. Call this from one to add the time since then. */
void ending_note_destructor(void);

#endif
