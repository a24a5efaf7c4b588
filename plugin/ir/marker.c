#include "ir/marker.h"

#include "ir/build.h"

enum { AMOUNT, TEXT, FILE_NAME, TALLY, OPERAND_COUNT };

LLVMValueRef add_marker(Unit *unit, LLVMValueRef before, Tally tally, LLVMValueRef amount) {
    assert(tally != 0 && tally < unit->tallies.count); /* it came from unit_new_tally */
    LLVMValueRef null = LLVMConstPointerNull(unit->pointer), conditions = is_vector(LLVMTypeOf(amount)) ? amount : NULL;
    LLVMValueRef operands[OPERAND_COUNT] = {conditions ? constant(unit, 0) : amount, null, null,
                                            LLVMConstInt(unit->i32, tally, false)};
    LLVMTypeRef overloads[] = {LLVMTypeOf(operands[AMOUNT]), unit->pointer};
    emit_before(unit, before);
    LLVMValueRef marker =
        emit_with_bundle(unit, intrinsic(unit, "llvm.annotation", overloads, 2), operands, OPERAND_COUNT, conditions);
    add_attribute(unit, marker, "nomerge", 0);
    return marker;
}

LLVMValueRef pin_marker(Unit *unit, LLVMValueRef before) {
    Tally runs = unit_new_tally(unit);
    unit->tallies.items[runs].pinned = true;
    return add_marker(unit, before, runs, constant(unit, 1));
}

bool is_marker(LLVMValueRef instruction) {
    if (!LLVMIsACallInst(instruction) || LLVMGetNumArgOperands(instruction) != OPERAND_COUNT)
        return false;
    /* The program's own __builtin_annotation always has a text. */
    return LLVMIsAConstantPointerNull(LLVMGetOperand(instruction, TEXT)) &&
           starts_with(value_name(LLVMGetCalledValue(instruction)), "llvm.annotation.");
}

Tally marker_tally(LLVMValueRef marker) {
    return (Tally)LLVMConstIntGetZExtValue(LLVMGetOperand(marker, TALLY));
}

LLVMValueRef marker_amount(LLVMValueRef marker) {
    return LLVMGetOperand(marker, LLVMGetNumOperandBundles(marker) > 0 ? OPERAND_COUNT : AMOUNT);
}

unsigned marker_lanes(LLVMValueRef marker) {
    LLVMTypeRef type = LLVMTypeOf(marker_amount(marker));
    return is_vector(type) ? LLVMGetVectorSize(type) : 1;
}

Values find_markers(LLVMValueRef function) {
    Values markers = {0};
    FOR_FUNCTION_CODE (instruction, function)
        if (is_marker(instruction))
            LIST_ADD(markers, instruction);
    return markers;
}
