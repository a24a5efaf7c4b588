/* What the files of this folder share. */
#ifndef PLUGIN_PLACE_STEPS_H
#define PLUGIN_PLACE_STEPS_H

#include "place/place.h"

/* Adds a marker that counts the runs of its segment, and returns it. The next placement leaves it where it is,
 * and takes that count as known. */
LLVMValueRef pin_marker(Unit *unit, LLVMValueRef before); /* place.c */

/* accumulate.c: replaces a marker by an addition to a local variable of its sum_type. */
void add_to_local(Unit *unit, LLVMValueRef marker, LLVMValueRef local);
/* Does that for each of `markers`, with a new variable. The variable is zeroed before `start`, and a new marker
 * before each of `ends` adds it to the tally. The variables are appended to `locals`, for ir_promote_allocas. */
void accumulate(Unit *unit, const Values *markers, LLVMValueRef start, const Values *ends, Values *locals);

#endif
