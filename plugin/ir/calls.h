/* Questions about calls. */
#ifndef PLUGIN_IR_CALLS_H
#define PLUGIN_IR_CALLS_H

#include "ir/unit.h"

bool is_call(LLVMValueRef instruction);                   /* or an invoke */
LLVMValueRef called_function(LLVMValueRef call);          /* through aliases; null if indirect or assembly */
const char *callee_name(LLVMValueRef instruction);        /* empty unless it is a direct call */
bool is_ordinary_call(LLVMValueRef instruction);          /* not an intrinsic or assembly */
LLVMValueRef last_ordinary_call(LLVMBasicBlockRef block); /* null if it has none */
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

/* What lies between a call and the return that follows it. The return may be in a later block, if only
 * unconditional jumps lead there and the later blocks hold nothing but phis and markers. */
typedef struct {
    Values markers;     /* those after the call; the caller frees the list */
    LLVMValueRef value; /* what is returned, as seen from the call's block; null for void */
    bool computes;      /* other instructions without effects follow in the call's block */
} Tail;

bool find_tail(LLVMValueRef call, Tail *tail); /* false if the call has no such tail */
bool becomes_jump(LLVMValueRef call);          /* the back end will make a tail call of it */
/* Ends the call's block with a return of its own, in place of the jump into the rest of its tail. */
void return_after(Unit *unit, LLVMValueRef call, const Tail *tail);
bool is_must_tail(LLVMValueRef instruction);
bool follows_must_tail(LLVMValueRef instruction); /* then no code may be added before it */

#endif
