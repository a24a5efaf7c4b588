#include "ir/segments.h"

#include "ir/calls.h"

static void cut_block(Unit *unit, Cut *cut, LLVMBasicBlockRef handle) {
    Block block = {handle, cut->segments.count, 0};
    LLVMValueRef first = ir_first_insertion_point(handle);
    for (LLVMValueRef instruction = first; instruction; instruction = LLVMGetNextInstruction(instruction)) {
        bool ends_block = LLVMIsATerminatorInst(instruction);
        bool leaves = may_leave(unit, instruction) || (ends_block && LLVMGetNumSuccessors(instruction) == 0);
        if (leaves || ends_block) {
            LIST_ADD(cut->segments, (Segment){cut->blocks.count, first, instruction, leaves});
            first = LLVMGetNextInstruction(instruction);
        }
    }
    assert(cut->segments.count > block.first_segment); /* the terminator always ends a segment */
    block.last_segment = cut->segments.count - 1;
    map_set(&cut->block_by_handle, pointer_key(handle), cut->blocks.count);
    LIST_ADD(cut->blocks, block);
}

Cut cut_function(Unit *unit, LLVMValueRef function) {
    Cut cut = {.shape = shape_of(function)};
    FOR_BLOCKS (block, function)
        if (shape_reaches(cut.shape, block))
            cut_block(unit, &cut, block);
    return cut;
}

void cut_free(Cut *cut) {
    shape_free(cut->shape);
    free(cut->blocks.items);
    free(cut->segments.items);
    map_free(&cut->block_by_handle);
}

uint32_t cut_find_block(const Cut *cut, LLVMBasicBlockRef block) {
    return map_get(&cut->block_by_handle, pointer_key(block));
}
