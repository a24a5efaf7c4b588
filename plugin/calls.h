/* Questions about calls. */
#ifndef PLUGIN_CALLS_H
#define PLUGIN_CALLS_H

#include "unit.h"

bool is_call(LLVMValueRef instruction);            /* or an invoke */
LLVMValueRef called_function(LLVMValueRef call);   /* through aliases; null if indirect or assembly */
const char *callee_name(LLVMValueRef instruction); /* empty unless it is a direct call */
bool is_ordinary_call(LLVMValueRef instruction);   /* not an intrinsic or assembly */
bool is_library_declaration(Unit *unit, LLVMValueRef function);

/* Whether control may leave the function inside this instruction, or come back from it twice.
 * Any callee can crash or be killed, so that is nearly every call. */
bool may_leave(Unit *unit, LLVMValueRef instruction);
/* Whether the instruction runs another function, counting those that the back end will call. */
bool runs_other_code(LLVMValueRef instruction);

/* The blocks from `call` to a return, if unconditional jumps join them and the later ones hold
 * nothing but phis and markers. */
typedef struct {
    Values markers;     /* those after the call; the caller frees the list */
    LLVMValueRef value; /* what is returned, as seen from the call's block; null for void */
    bool computes;      /* other instructions without effects follow in the call's block */
} Tail;

bool find_tail(LLVMValueRef call, Tail *tail);
bool is_must_tail(LLVMValueRef instruction);
bool becomes_jump(LLVMValueRef call);
/* For a call that becomes a jump: whether it may begin an endless chain of jumps. study_jumps must
 * have seen the functions before any of their jumps was changed. */
bool may_jump_back(Unit *unit, LLVMValueRef call);
void study_jumps(Unit *unit);

#endif
