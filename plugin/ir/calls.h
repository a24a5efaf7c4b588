/* Questions about calls. */
#ifndef PLUGIN_IR_CALLS_H
#define PLUGIN_IR_CALLS_H

#include "ir/unit.h"

bool is_call(LLVMValueRef instruction);                   /* or an invoke */
LLVMValueRef called_function(LLVMValueRef call);          /* through aliases; null if indirect or assembly */
const char *callee_name(LLVMValueRef instruction);        /* empty unless it is a direct call */
bool is_ordinary_call(LLVMValueRef instruction);          /* not an intrinsic or assembly */
LLVMValueRef last_ordinary_call(LLVMBasicBlockRef block); /* null if it has none */
bool is_callee_use(LLVMValueRef call, LLVMUseRef use);    /* and not that of an argument */
bool is_library_declaration(Unit *unit, LLVMValueRef function);
/* Whether the function is local to the unit, and is only used in direct calls by functions that are keys of `callers`.
 */
bool is_only_called_by(LLVMValueRef function, const Map *callers);

/* Whether control may leave the function inside this instruction, or come back from it twice.
 * Any callee can crash or be killed, so that is nearly every call. */
bool may_leave(Unit *unit, LLVMValueRef instruction);
/* Whether the instruction runs another function. That includes what the back end turns into a library
 * call, such as a large memcpy or a 128-bit division. */
bool runs_other_code(Unit *unit, LLVMValueRef instruction);
bool is_library_arithmetic(LLVMValueRef instruction); /* those of them that are no calls in the IR */

/* An estimate of the stack that the function's callers fill with its arguments. It is 0 if registers hold them all. */
unsigned stack_argument_bytes(Unit *unit, LLVMValueRef function);

bool is_must_tail(LLVMValueRef instruction);
bool follows_must_tail(LLVMValueRef instruction); /* then no code may be added before it */

#endif
