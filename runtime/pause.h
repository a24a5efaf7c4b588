/* Pauses and resumes recording in the whole process. Compiled code goes on counting: what it adds in
 * the meantime is taken off again (see lineprof_raw_pause). */
#ifndef LINEPROF_RUNTIME_PAUSE_H
#define LINEPROF_RUNTIME_PAUSE_H

#include "base/system.h"

/* Pauses do not nest: a second of either does nothing. */
void pause_recording(void);
void resume_recording(void);

bool recording_is_paused(void);

/* A child of a paused process starts paused. */
void pause_restart_in_child(void);

#endif
