/* LLVM's own estimate of code size is the start, and the rules here are for what it counts differently. */
#include "weigh/sizes.h"

#include "ir/build.h"
#include "ir/calls.h"
#include "ir/tails.h"

enum {
    DIVISION_SIZE = 3,
    CONSTANT_DIVISION_SIZE = 6, /* it becomes a multiplication and shifts */
    JUMP_TABLE_SIZE = 5,        /* a range check, and a jump through the table */
    FRAME_SIZE = 6,             /* a function that calls others saves and restores some registers */
    BYTES_PER_MOVE = 16,
    LONGEST_ADDRESS = 4, /* steps of arithmetic; a longer chain is not followed */
};

uint32_t frame_size(LLVMValueRef function) {
    FOR_FUNCTION_CODE (instruction, function)
        if (is_ordinary_call(instruction) && !becomes_jump(instruction))
            return FRAME_SIZE;
    return 0;
}

static bool is_address_step(LLVMValueRef value) {
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (opcode == LLVMGetElementPtr)
        return !is_vector(LLVMTypeOf(value));
    return (opcode == LLVMAdd || opcode == LLVMOr || opcode == LLVMShl) &&
           LLVMIsAConstantInt(LLVMGetOperand(value, 1)) && !is_vector(LLVMTypeOf(value));
}

/* In `a[i + 1]`, the arithmetic becomes part of the load's address. In a loop, most of what does not is moved out. */
static bool only_makes_addresses(LLVMValueRef value, int steps) { // NOLINT(misc-no-recursion): `steps` bounds it
    if (steps == 0 || !is_address_step(value))
        return false;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        bool is_access = LLVMIsALoadInst(user) || (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != value);
        if (!is_access && !only_makes_addresses(user, steps - 1))
            return false;
    }
    return true;
}

static uint32_t other_size(Unit *unit, LLVMValueRef instruction) {
    if (ir_emits_no_code(instruction) || only_makes_addresses(instruction, LONGEST_ADDRESS))
        return 0;
    if (LLVMIsAMemIntrinsic(instruction) && !runs_other_code(unit, instruction)) {
        uint64_t bytes = LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 2));
        uint32_t moves = (uint32_t)((bytes + BYTES_PER_MOVE - 1) / BYTES_PER_MOVE);
        return LLVMIsAMemSetInst(instruction) ? 1 + moves : 2 * moves;
    }
    return host_code_size(unit->host, instruction);
}

uint32_t machine_size(Unit *unit, LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMUDiv:
    case LLVMSDiv:
    case LLVMURem:
    case LLVMSRem:
        return LLVMIsAConstant(LLVMGetOperand(instruction, 1)) ? CONSTANT_DIVISION_SIZE : DIVISION_SIZE;
    case LLVMSwitch:
        return LLVMGetNumSuccessors(instruction) > 3 ? JUMP_TABLE_SIZE : LLVMGetNumSuccessors(instruction);
    case LLVMBr: /* an unconditional one mostly falls through */
        return LLVMIsConditional(instruction) ? 1 : 0;
    case LLVMRet:
        return 1;
    case LLVMUnreachable:
        return 0;
    default:
        return other_size(unit, instruction);
    }
}
