/* A call's *tail* is what lies between it and the return that follows. The return may be in a later block, if only
 * unconditional jumps lead there. A tail holds markers, arithmetic and loads, but nothing that has an effect. */
#ifndef PLUGIN_IR_TAILS_H
#define PLUGIN_IR_TAILS_H

#include "ir/unit.h"

enum { LONGEST_TAIL = 64 }; /* in blocks, and in instructions that compute */

typedef struct {
    LLVMValueRef call, end; /* `end` is the return */
    LLVMValueRef value;     /* what is returned; null for void */
    bool passes_result;     /* that is the call's result, a part of it, or nothing */
    LLVMBasicBlockRef blocks[LONGEST_TAIL];
    LLVMValueRef code[LONGEST_TAIL]; /* the instructions that compute */
    unsigned block_count, code_count, branch_count;
} Tail;

/* What a value in a tail depends on. A constant has neither flag. What the call leaves in memory is part of
 * its result. */
enum { NEEDS_RESULT = 1, NEEDS_EARLIER_VALUE = 2 };

bool find_tail(LLVMValueRef call, Tail *tail); /* false if the call has none */
/* These two also accept a part of a tail, whose `end` is a conditional branch. The second goes on from there. */
bool begin_tail(LLVMValueRef call, Tail *tail);
bool extend_tail(Tail *tail, LLVMBasicBlockRef block);

Values tail_markers(const Tail *tail, unsigned first_block);     /* the caller frees the list */
LLVMValueRef tail_resolve(const Tail *tail, LLVMValueRef value); /* sees through the phis of its blocks */
unsigned tail_needs(const Tail *tail, LLVMValueRef value);
/* Emits a copy of the tail's code for `value`, in which `result` stands for the call's result. */
LLVMValueRef emit_from_tail(Unit *unit, const Tail *tail, LLVMValueRef value, LLVMValueRef result);
void emit_return_from_tail(Unit *unit, const Tail *tail, LLVMValueRef result);
/* Ends the call's block with a return of its own. The markers of the tail's later blocks are left behind. */
void return_after(Unit *unit, const Tail *tail);

/* For use before the optimizer has finished. At -O1 LLVM has not marked any tail calls yet, so any call may become one
 * in a function that keeps no variable on the stack. */
bool may_become_jump(LLVMValueRef call);
/* Whether the back end would make a tail call of it, if its tail held no markers. That tail is then filled in. */
bool would_be_jump(LLVMValueRef call, Tail *tail);
bool becomes_jump(LLVMValueRef call); /* the back end will make a tail call of it as it is */

#endif
