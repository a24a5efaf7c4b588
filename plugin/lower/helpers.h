/* A *helper* is a function that the plugin adds to the unit, for code that would otherwise be repeated in many places.
 * It keeps nearly all registers, so a call to it costs the caller no others. It is on no shadow stack. */
#ifndef PLUGIN_LOWER_HELPERS_H
#define PLUGIN_LOWER_HELPERS_H

#include "ir/unit.h"

typedef struct {
    const char *name;
    /* Emits the body, from the end of the empty first block on. */
    void (*define)(Unit *unit, LLVMValueRef function);
} Helper;

/* The first call in a unit also adds the helper, whose parameters get the types of these arguments. */
LLVMValueRef emit_helper_call(Unit *unit, Helper helper, LLVMTypeRef result, LLVMValueRef *arguments, unsigned count);
bool is_helper_call(LLVMValueRef instruction);

#endif
