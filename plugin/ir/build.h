/* Shorthands over the LLVM C API. Those named emit_ add code at the unit's builder. */
#ifndef PLUGIN_IR_BUILD_H
#define PLUGIN_IR_BUILD_H

#include "ir/unit.h"

const char *value_name(LLVMValueRef value);
LLVMValueRef function_of(LLVMValueRef instruction);
const char *symbol_name(LLVMValueRef function); /* as the linker knows it */
unsigned attribute_kind(const char *name);
bool has_attribute(LLVMValueRef function, const char *name);
bool call_has_attribute(LLVMValueRef call, const char *name); /* on the call or on its callee */
void add_attribute(Unit *unit, LLVMValueRef function_or_call, const char *name, uint64_t value);
enum { TOUCHES_HIDDEN_MEMORY = 3 << 2 }; /* as the attribute `memory` encodes memory that the program cannot see */
bool is_vector(LLVMTypeRef type);
unsigned count_vector_code(LLVMBasicBlockRef block); /* instructions that give or store a vector */
bool is_conditional_branch(LLVMValueRef instruction);
LLVMBasicBlockRef jump_target(LLVMBasicBlockRef block); /* of its unconditional branch; else null */

LLVMValueRef constant(Unit *unit, uint64_t value); /* of 64 bits */
/* Moves the builder. New code takes the source line of the code that follows it. */
void emit_before(Unit *unit, LLVMValueRef instruction);
LLVMValueRef emit_call(Unit *unit, const char *name, LLVMTypeRef result, LLVMValueRef *arguments, unsigned count);
LLVMValueRef intrinsic(Unit *unit, const char *name, LLVMTypeRef *overloads, unsigned overload_count);
/* Calls an intrinsic that touches hidden memory. Unless it is null, `extra` follows the arguments in an operand bundle.
 */
LLVMValueRef emit_with_bundle(Unit *unit, LLVMValueRef callee, LLVMValueRef *arguments, unsigned count,
                              LLVMValueRef extra);
LLVMValueRef emit_intrinsic(Unit *unit, const char *name, LLVMTypeRef *overloads, unsigned overload_count,
                            LLVMValueRef *arguments, unsigned count);
LLVMValueRef in_output_syntax(Unit *unit, LLVMValueRef code); /* see target_adapt_assembly */
LLVMValueRef emit_assembly(Unit *unit, Assembly assembly, LLVMTypeRef result, LLVMValueRef *arguments, unsigned count);
LLVMValueRef emit_offset(Unit *unit, LLVMValueRef base, size_t bytes);
/* Sanitizers do not check these loads and stores. */
LLVMValueRef emit_load(Unit *unit, LLVMTypeRef type, LLVMValueRef address);
LLVMValueRef emit_volatile_load(Unit *unit, LLVMValueRef address);
void emit_volatile_store(Unit *unit, LLVMValueRef value, LLVMValueRef address);
/* Moves `first` and what follows it to a new block, which is returned. The builder is left at the end of
 * the old block, for the caller to add a terminator. */
LLVMBasicBlockRef split_before(Unit *unit, LLVMValueRef first);
/* Adds a local variable, which ir_promote_allocas can later turn into registers. It moves the builder. */
LLVMValueRef new_local(Unit *unit, LLVMValueRef function, LLVMTypeRef type);
LLVMValueRef emit_local(Unit *unit, LLVMValueRef local); /* reads it */

#endif
