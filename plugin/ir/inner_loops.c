#include "ir/inner_loops.h"

#include "ir/calls.h"
#include "ir/marker.h"

static void note_marker(Unit *unit, LoopContents *contents, LLVMValueRef marker) {
    contents->markers++;
    contents->variable_markers += !LLVMIsAConstantInt(marker_amount(marker));
    contents->unbounded_markers +=
        !LLVMIsAConstantInt(marker_amount(marker)) && LLVMTypeOf(marker_amount(marker)) == unit->i64;
    contents->vector_markers += marker_lanes(marker) > 1;
}

LoopContents loop_contents(Unit *unit, const InnerLoop *loop) {
    LoopContents contents = {0};
    for (size_t i = 0; i < loop->block_count; i++)
        FOR_INSTRUCTIONS (instruction, loop->blocks[i]) {
            if (is_marker(instruction))
                note_marker(unit, &contents, instruction);
            if (LLVMIsAPHINode(instruction) || ir_emits_no_code(instruction) || is_marker(instruction))
                continue;
            Access access = ir_access(instruction);
            contents.size++;
            contents.reads |= access.reads;
            contents.writes |= access.writes;
            contents.is_observed |= access.is_observed;
            contents.runs_other_code |= runs_other_code(unit, instruction);
            if (may_leave(unit, instruction))
                return (LoopContents){0};
        }
    return contents;
}

Values loop_markers(const InnerLoop *loop) {
    Values markers = {0};
    for (size_t i = 0; i < loop->block_count; i++)
        FOR_INSTRUCTIONS (instruction, loop->blocks[i])
            if (is_marker(instruction))
                LIST_ADD(markers, instruction);
    return markers;
}

Values loop_ends(const InnerLoop *loop) {
    Values ends = {0};
    for (size_t i = 0; i < loop->exit_count; i++)
        LIST_ADD(ends, ir_first_insertion_point(loop->exits[i]));
    return ends;
}
