/* The last stage: the global variables, the description and the stub that an instrumented object carries. */
#ifndef PLUGIN_DESCRIBE_GLOBALS_H
#define PLUGIN_DESCRIBE_GLOBALS_H

#include "ir/unit.h"

/* These are created on first use, since the lowered code refers to them. */
LLVMValueRef global_record(Unit *unit);     /* the unit's struct lineprof_unit */
LLVMValueRef global_slab_cache(Unit *unit); /* its thread-local pointer to its slab */

/* Fills in the above and adds the description and the stub, once all code is final. */
void add_description_and_stub(Unit *unit);

#endif
