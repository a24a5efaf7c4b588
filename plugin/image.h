/* The data and the stub that an instrumented object carries. */
#ifndef PLUGIN_IMAGE_H
#define PLUGIN_IMAGE_H

#include "unit.h"

LLVMValueRef image_record(Unit *unit);     /* the unit's struct lineprof_unit */
LLVMValueRef image_slab_cache(Unit *unit); /* its thread-local pointer to its slab */
LLVMValueRef image_enter_function(Unit *unit);

/* Fills in the above and adds the description and the stub, once all code is final. */
void image_finish(Unit *unit);

#endif
