/* Adds the stub (stub/stub.c) to a unit. The unit's code calls it through declarations named __lineprof_NAME. */
#ifndef PLUGIN_DESCRIBE_STUB_H
#define PLUGIN_DESCRIBE_STUB_H

#include "ir/unit.h"

LLVMValueRef stub_enter_function(Unit *unit); /* declares __lineprof_enter; see `call_enter` in target/target.h */
bool calls_stub(Unit *unit);
void add_stub(Unit *unit); /* once all code is final */

#endif
