/* Shorthands over the LLVM C API. Those named emit_ add code at the unit's builder. */
#ifndef PLUGIN_BUILD_IR_H
#define PLUGIN_BUILD_IR_H

#include "unit.h"

const char *value_name(LLVMValueRef value);
LLVMValueRef function_of(LLVMValueRef instruction);
unsigned attribute_kind(const char *name);
bool has_attribute(LLVMValueRef function, const char *name);
bool call_has_attribute(LLVMValueRef call, const char *name); /* on the call or on its callee */
void add_attribute(Unit *unit, LLVMValueRef function_or_call, const char *name, uint64_t value);
bool is_conditional_branch(LLVMValueRef instruction);
LLVMBasicBlockRef jump_target(LLVMBasicBlockRef block); /* of its unconditional branch; else null */

LLVMValueRef constant(Unit *unit, uint64_t value); /* of 64 bits */
/* New code takes the source line of the code that follows it. */
void emit_before(Unit *unit, LLVMValueRef instruction);
LLVMValueRef emit_call(Unit *unit, const char *name, LLVMTypeRef result, LLVMValueRef *arguments, unsigned count);
LLVMValueRef emit_intrinsic(Unit *unit, const char *name, LLVMTypeRef *overloads, unsigned overload_count,
                            LLVMValueRef *arguments, unsigned count);
LLVMValueRef emit_assembly(Unit *unit, const char *text, const char *constraints, LLVMTypeRef result,
                           LLVMValueRef *arguments, unsigned count);
LLVMValueRef emit_offset(Unit *unit, LLVMValueRef base, size_t bytes);
/* Sanitizers leave these alone. */
LLVMValueRef emit_load(Unit *unit, LLVMTypeRef type, LLVMValueRef address);
LLVMValueRef emit_volatile_load(Unit *unit, LLVMValueRef address);
void emit_volatile_store(Unit *unit, LLVMValueRef value, LLVMValueRef address);
/* A local, for ir_promote_allocas. It moves the builder. */
LLVMValueRef new_local(Unit *unit, LLVMValueRef function, LLVMTypeRef type);

#endif
