/* Copies the pass of a loop that is one block. Each phi of the loop becomes a local variable in the copy. */
#include <llvm-c/DebugInfo.h>

#include "ir/build.h"
#include "place/steps.h"

typedef struct {
    Values values;
    Map by_original;
} Copies;

/* Inline assembly may define a label, which must not be defined twice. */
bool can_copy_pass(const InnerLoop *loop) {
    FOR_INSTRUCTIONS (instruction, loop->header)
        if (LLVMIsACallInst(instruction) && LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
            return false;
    return loop->block_count == 1;
}

static void note_copy(Copies *copies, LLVMValueRef original, LLVMValueRef copy) {
    map_set(&copies->by_original, pointer_key(original), copies->values.count);
    LIST_ADD(copies->values, copy);
}

static LLVMValueRef copy_of(const Copies *copies, LLVMValueRef value) {
    uint32_t index = map_get(&copies->by_original, pointer_key(value));
    return index < copies->values.count ? copies->values.items[index] : value;
}

/* Which of a phi's two values it has in the first pass. */
static unsigned first_value(LLVMValueRef phi) {
    assert(LLVMCountIncoming(phi) == 2); /* one from the preheader, and one from the loop itself */
    return LLVMGetIncomingBlock(phi, 0) == LLVMGetInstructionParent(phi);
}

static LLVMValueRef start_from_local(Unit *unit, LLVMValueRef phi, LLVMValueRef start) {
    LLVMValueRef local = new_local(unit, function_of(phi), LLVMTypeOf(phi));
    emit_before(unit, start);
    LLVMBuildStore(unit->builder, LLVMGetIncomingValue(phi, first_value(phi)), local);
    emit_before(unit, LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, first_value(phi))));
    LLVMSetOperand(phi, first_value(phi), emit_local(unit, local));
    return local;
}

void copy_pass(Unit *unit, LLVMBasicBlockRef loop, LLVMValueRef start, LLVMBasicBlockRef copy, Values *locals) {
    Copies copies = {0};
    uint32_t local = locals->count;
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(loop), instruction = LLVMGetFirstInstruction(loop);
    for (; LLVMIsAPHINode(instruction); instruction = LLVMGetNextInstruction(instruction)) {
        LIST_ADD(*locals, start_from_local(unit, instruction, start));
        LLVMPositionBuilderAtEnd(unit->builder, copy);
        note_copy(&copies, instruction, emit_local(unit, locals->items[locals->count - 1]));
    }
    LLVMPositionBuilderAtEnd(unit->builder, copy);
    for (; instruction != jump; instruction = LLVMGetNextInstruction(instruction)) {
        if (instruction == LLVMGetCondition(jump) && !LLVMGetNextUse(LLVMGetFirstUse(instruction)))
            continue;
        LLVMValueRef clone = LLVMInstructionClone(instruction);
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(clone); i++)
            LLVMSetOperand(clone, i, copy_of(&copies, LLVMGetOperand(clone, i)));
        LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(instruction));
        LLVMInsertIntoBuilder(unit->builder, clone);
        note_copy(&copies, instruction, clone);
    }
    LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(jump));
    for (LLVMValueRef phi = LLVMGetFirstInstruction(loop); LLVMIsAPHINode(phi); phi = LLVMGetNextInstruction(phi))
        LLVMBuildStore(unit->builder, copy_of(&copies, LLVMGetIncomingValue(phi, !first_value(phi))),
                       locals->items[local++]);
    free((void *)copies.values.items);
    map_free(&copies.by_original);
}
