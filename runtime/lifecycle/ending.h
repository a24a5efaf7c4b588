/* Notes how the process ends, by hooking the ways out. Fatal signals are left alone: the file is whole
 * without any last word. */
#ifndef LINEPROF_RUNTIME_ENDING_H
#define LINEPROF_RUNTIME_ENDING_H

#include "base/system.h"

/* Queues hooks. */
void ending_start(void);

/* Safe in a signal handler and in a child of vfork. */
void ending_note_exit(int status);

/* Destructors run after the exit is noted: this adds their time. */
void ending_note_destructor(void);

#endif
