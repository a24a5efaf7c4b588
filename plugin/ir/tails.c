#include "ir/tails.h"

#include <llvm-c/DebugInfo.h>

#include "ir/build.h"
#include "ir/calls.h"
#include "ir/marker.h"

static bool only_computes(LLVMValueRef instruction) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if (opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem) /* they can trap */
        return false;
    return (LLVMIsABinaryOperator(instruction) && !is_library_arithmetic(instruction)) ||
           LLVMIsAGetElementPtrInst(instruction) || LLVMIsACastInst(instruction) || LLVMIsACmpInst(instruction) ||
           LLVMIsASelectInst(instruction) || LLVMIsAFreezeInst(instruction) || LLVMIsAExtractValueInst(instruction) ||
           LLVMIsAInsertValueInst(instruction);
}

/* Code after a branch may come to run without its condition, so it may read only what is sure to be there. */
static bool is_harmless_load(const Tail *tail, LLVMValueRef instruction) {
    if (!LLVMIsALoadInst(instruction) || ir_access(instruction).is_observed)
        return false;
    LLVMValueRef global = LLVMIsAGlobalVariable(LLVMGetOperand(instruction, 0));
    return tail->branch_count == 0 || (global && LLVMGetLinkage(global) != LLVMExternalWeakLinkage);
}

static LLVMValueRef start_of(const Tail *tail, unsigned block) {
    return block == 0 ? LLVMGetNextInstruction(tail->call) : LLVMGetFirstInstruction(tail->blocks[block]);
}

/* Reads the tail's last block. Returns false if that holds code that a tail may not hold. */
static bool read_block(Tail *tail) {
    LLVMValueRef instruction = start_of(tail, tail->block_count - 1);
    for (; !LLVMIsATerminatorInst(instruction); instruction = LLVMGetNextInstruction(instruction)) {
        if (LLVMIsAPHINode(instruction) || is_marker(instruction) || ir_emits_no_code(instruction))
            continue;
        if (!(only_computes(instruction) || is_harmless_load(tail, instruction)) || tail->code_count == LONGEST_TAIL)
            return false;
        tail->code[tail->code_count++] = instruction;
    }
    return true;
}

LLVMValueRef tail_resolve(const Tail *tail, LLVMValueRef value) {
    for (unsigned i = tail->block_count - 1; i > 0; i--)
        if (LLVMIsAPHINode(value) && LLVMGetInstructionParent(value) == tail->blocks[i])
            value = ir_incoming_value(value, tail->blocks[i - 1]);
    return value;
}

static unsigned index_in_code(const Tail *tail, LLVMValueRef value) {
    for (unsigned i = 0; i < tail->code_count; i++)
        if (tail->code[i] == value)
            return i;
    return NONE;
}

/* Whether the value is in the same registers as the call's result. */
static bool is_result(const Tail *tail, LLVMValueRef value) {
    value = tail_resolve(tail, value);
    if (index_in_code(tail, value) == NONE)
        return value == tail->call || LLVMIsUndef(value) || value == ir_returned_argument(tail->call);
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMTrunc:
    case LLVMBitCast:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMExtractValue:
        return is_result(tail, LLVMGetOperand(value, 0));
    case LLVMInsertValue:
        return is_result(tail, LLVMGetOperand(value, 0)) && is_result(tail, LLVMGetOperand(value, 1));
    default:
        return false;
    }
}

bool extend_tail(Tail *tail, LLVMBasicBlockRef block) {
    tail->branch_count += tail->block_count > 0;
    do {
        for (unsigned i = 0; i < tail->block_count; i++)
            if (tail->blocks[i] == block)
                return false;
        if (tail->block_count == LONGEST_TAIL)
            return false;
        tail->blocks[tail->block_count++] = block;
        if (!read_block(tail))
            return false;
        tail->end = LLVMGetBasicBlockTerminator(block);
        block = jump_target(block);
    } while (block);
    if (!LLVMIsAReturnInst(tail->end))
        return is_conditional_branch(tail->end);
    tail->value = LLVMGetNumOperands(tail->end) ? tail_resolve(tail, LLVMGetOperand(tail->end, 0)) : NULL;
    tail->passes_result = !tail->value || is_result(tail, tail->value);
    return true;
}

bool begin_tail(LLVMValueRef call, Tail *tail) {
    tail->call = call;
    tail->block_count = tail->code_count = tail->branch_count = 0;
    return LLVMIsACallInst(call) && extend_tail(tail, LLVMGetInstructionParent(call));
}

bool find_tail(LLVMValueRef call, Tail *tail) {
    return begin_tail(call, tail) && LLVMIsAReturnInst(tail->end);
}

Values tail_markers(const Tail *tail, unsigned first_block) {
    Values markers = {0};
    for (unsigned i = first_block; i < tail->block_count; i++)
        for (LLVMValueRef next = start_of(tail, i); next; next = LLVMGetNextInstruction(next))
            if (is_marker(next))
                LIST_ADD(markers, next);
    return markers;
}

static unsigned find_needs(const Tail *tail, LLVMValueRef value, bool *seen) {
    value = tail_resolve(tail, value);
    unsigned index = index_in_code(tail, value), needs = LLVMIsALoadInst(value) ? NEEDS_RESULT : 0;
    if (index == NONE)
        return value == tail->call ? NEEDS_RESULT : LLVMIsAConstant(value) ? 0 : NEEDS_EARLIER_VALUE;
    for (int i = 0; !seen[index] && i < LLVMGetNumOperands(value); i++)
        needs |= find_needs(tail, LLVMGetOperand(value, (unsigned)i), seen);
    seen[index] = true;
    return needs;
}

unsigned tail_needs(const Tail *tail, LLVMValueRef value) {
    return find_needs(tail, value, (bool[LONGEST_TAIL]){0});
}

/* `copies` has an entry for each instruction of the tail's code, which is null until that has been copied. */
static LLVMValueRef emit_copy(Unit *unit, const Tail *tail, LLVMValueRef value, LLVMValueRef result,
                              LLVMValueRef *copies) {
    value = tail_resolve(tail, value);
    unsigned index = index_in_code(tail, value);
    if (index == NONE)
        return value == tail->call ? result : value;
    if (!copies[index]) {
        copies[index] = LLVMInstructionClone(value);
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(value); i++)
            LLVMSetOperand(copies[index], i, emit_copy(unit, tail, LLVMGetOperand(value, i), result, copies));
        LLVMInsertIntoBuilder(unit->builder, copies[index]);
    }
    return copies[index];
}

LLVMValueRef emit_from_tail(Unit *unit, const Tail *tail, LLVMValueRef value, LLVMValueRef result) {
    return emit_copy(unit, tail, value, result, (LLVMValueRef[LONGEST_TAIL]){0});
}

static void emit_return(Unit *unit, LLVMValueRef value) {
    if (value)
        LLVMBuildRet(unit->builder, value);
    else
        LLVMBuildRetVoid(unit->builder);
}

void emit_return_from_tail(Unit *unit, const Tail *tail, LLVMValueRef result) {
    emit_return(unit, tail->value ? emit_from_tail(unit, tail, tail->value, result) : NULL);
}

void return_after(Unit *unit, const Tail *tail) {
    LLVMValueRef copies[LONGEST_TAIL] = {0};
    for (unsigned i = 0; i < tail->code_count && LLVMGetInstructionParent(tail->code[i]) == tail->blocks[0]; i++)
        copies[i] = tail->code[i];
    LLVMPositionBuilderBefore(unit->builder, LLVMGetBasicBlockTerminator(tail->blocks[0]));
    LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(tail->call));
    LLVMValueRef value = tail->value ? emit_copy(unit, tail, tail->value, tail->call, copies) : NULL;
    ir_erase_terminator(tail->blocks[0]);
    LLVMPositionBuilderAtEnd(unit->builder, tail->blocks[0]);
    emit_return(unit, value);
}

bool may_become_jump(LLVMValueRef call) {
    return LLVMIsACallInst(call) &&
           (LLVMIsTailCall(call) ||
            !LLVMIsAAllocaInst(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function_of(call)))));
}

bool would_be_jump(LLVMValueRef call, Tail *tail) {
    return LLVMIsACallInst(call) && LLVMIsTailCall(call) && is_ordinary_call(call) && find_tail(call, tail) &&
           tail->passes_result;
}

bool becomes_jump(LLVMValueRef call) {
    Tail tail;
    if (!would_be_jump(call, &tail))
        return is_must_tail(call);
    Values markers = tail_markers(&tail, 0);
    free((void *)markers.items);
    return markers.count == 0;
}
