/* What the bridge calls: one Unit for each translation unit, and three passes over it. */
#ifndef PLUGIN_PASSES_H
#define PLUGIN_PASSES_H

#include "bridge/bridge.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Unit Unit;

Unit *unit_create(Host *host);
void unit_destroy(Unit *unit);

/* Takes NAME=VALUE. Gives null, or an error that lasts until the next call. */
const char *unit_set_option(Unit *unit, const char *option);

void pass_before_inlining(Unit *unit, LLVMModuleRef module, bool optimizing);
void pass_after_inlining(Unit *unit, LLVMModuleRef module, bool optimizing);
void pass_last(Unit *unit, LLVMModuleRef module, bool optimizing);

#ifdef __cplusplus
}
#endif

#endif
