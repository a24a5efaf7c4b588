#include "marker.h"

#include "build_ir.h"

enum { AMOUNT, TEXT, FILE_NAME, FIGURE, OPERAND_COUNT };

LLVMValueRef add_marker(Unit *unit, LLVMValueRef before, Figure figure, LLVMValueRef amount) {
    LLVMValueRef null = LLVMConstPointerNull(unit->pointer);
    LLVMValueRef operands[OPERAND_COUNT] = {amount, null, null, LLVMConstInt(unit->i32, figure, false)};
    LLVMTypeRef overloads[] = {LLVMTypeOf(amount), unit->pointer};
    emit_before(unit, before);
    LLVMValueRef marker = emit_intrinsic(unit, "llvm.annotation", overloads, 2, operands, OPERAND_COUNT);
    add_attribute(unit, marker, "nomerge", 0);
    return marker;
}

bool is_marker(LLVMValueRef instruction) {
    if (!LLVMIsACallInst(instruction) || LLVMGetNumArgOperands(instruction) != OPERAND_COUNT)
        return false;
    /* The program's own __builtin_annotation always has a text. */
    return LLVMIsAConstantPointerNull(LLVMGetOperand(instruction, TEXT)) &&
           starts_with(value_name(LLVMGetCalledValue(instruction)), "llvm.annotation.");
}

Figure marker_figure(LLVMValueRef marker) {
    return (Figure)LLVMConstIntGetZExtValue(LLVMGetOperand(marker, FIGURE));
}

LLVMValueRef marker_amount(LLVMValueRef marker) {
    return LLVMGetOperand(marker, AMOUNT);
}

LLVMValueRef emit_wide_amount(Unit *unit, LLVMValueRef marker) {
    return LLVMBuildZExtOrBitCast(unit->builder, marker_amount(marker), unit->i64, "");
}

Values find_markers(LLVMValueRef function) {
    Values markers = {0};
    FOR_BLOCKS (block, function)
        FOR_INSTRUCTIONS (instruction, block)
            if (is_marker(instruction))
                LIST_ADD(markers, instruction);
    return markers;
}
