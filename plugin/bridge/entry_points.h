/* The functions that the bridge calls, and that pipeline.c defines. The bridge creates one Unit for
 * each translation unit and runs three passes over it. */
#ifndef PLUGIN_BRIDGE_ENTRY_POINTS_H
#define PLUGIN_BRIDGE_ENTRY_POINTS_H

#include "bridge/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Unit Unit;

Unit *unit_create(Host *host);
void unit_destroy(Unit *unit);

/* These two return null, or an error message that lasts until the next call. */
const char *unit_set_option(Unit *unit, const char *option); /* NAME=VALUE */
/* `processor` is LLVM's name for it, such as "x86_64". It is empty unless the code is for 64-bit Linux. */
const char *unit_set_target(Unit *unit, const char *processor);

bool unit_marks_early(const Unit *unit); /* whether pass_mark adds anything to the code */

/* These return whether they may have changed the module. */
bool pass_mark(Unit *unit, LLVMModuleRef module, bool optimizing);  /* before any optimization */
bool pass_place(Unit *unit, LLVMModuleRef module, bool optimizing); /* after inlining, before vectorizing */
bool pass_lower(Unit *unit, LLVMModuleRef module, bool optimizing); /* after all optimization */

/* These run just before and just after LLVM's loop vectorizer, and likewise around its loop load elimination. They may
 * change no block or jump, and return whether they changed anything. */
bool before_vectorizer(Unit *unit, LLVMValueRef function);
bool after_vectorizer(Unit *unit, LLVMValueRef function);

#ifdef __cplusplus
}
#endif

#endif
