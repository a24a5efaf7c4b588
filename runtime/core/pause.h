/* Pauses and resumes recording in the whole process. Compiled code goes on counting: what it adds in
 * the meantime is taken off again (see lineprof_raw_pause). */
#ifndef LINEPROF_RUNTIME_PAUSE_H
#define LINEPROF_RUNTIME_PAUSE_H

#include "base/system.h"

/* Pauses or resumes. Pauses do not nest: pausing twice is like pausing once. Hold the tables' lock. */
void pause_set(bool pausing);

bool recording_is_paused(void);

/* A child of a paused process starts paused. */
void pause_restart_in_child(void);

#endif
