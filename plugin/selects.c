/* A marker in the arm of a small `if` would keep the branch from becoming a select. So the arms'
 * figures are taken from one marker above the branch, whose amount is the condition. */
#include "build_ir.h"
#include "calls.h"
#include "marker.h"
#include "steps.h"

enum { LARGEST_ARM = 24 }; /* instructions, with every variable still in memory */

/* An arm that only computes and assigns to local variables. */
static bool is_small_arm(Unit *unit, LLVMBasicBlockRef arm, LLVMBasicBlockRef above) {
    if (ir_single_predecessor(arm) != above || !jump_target(arm))
        return false;
    unsigned size = 0;
    FOR_INSTRUCTIONS (instruction, arm) {
        if (++size > LARGEST_ARM || may_leave(unit, instruction) || runs_other_code(instruction))
            return false;
        if (LLVMIsAStoreInst(instruction) && !LLVMIsAAllocaInst(LLVMGetOperand(instruction, 1)))
            return false;
    }
    return true;
}

static LLVMValueRef marker_in(LLVMBasicBlockRef arm) {
    LLVMValueRef first = ir_first_insertion_point(arm);
    return is_marker(first) ? first : NULL;
}

static void mark_branch(Unit *unit, LLVMValueRef branch) {
    LLVMBasicBlockRef above = LLVMGetInstructionParent(branch), joins[2];
    LLVMValueRef markers[2];
    for (unsigned side = 0; side < 2; side++) {
        LLVMBasicBlockRef arm = LLVMGetSuccessor(branch, side);
        bool small = is_small_arm(unit, arm, above);
        joins[side] = small ? jump_target(arm) : arm;
        markers[side] = small ? marker_in(arm) : NULL;
    }
    if (joins[0] != joins[1] || LLVMGetSuccessor(branch, 0) == LLVMGetSuccessor(branch, 1) ||
        (!markers[0] && !markers[1]))
        return;

    Figure taken = unit_new_figure(unit);
    add_marker(unit, branch, taken, LLVMGetCondition(branch));
    if (markers[1])
        add_marker(unit, branch, marker_figure(markers[1]), constant(unit, 1));
    for (unsigned side = 0; side < 2; side++)
        if (markers[side]) {
            unit_add_term(unit, marker_figure(markers[side]), taken, side == 0 ? 1 : -1);
            LLVMInstructionEraseFromParent(markers[side]);
        }
}

void mark_small_branches(Unit *unit, LLVMValueRef function) {
    FOR_BLOCKS (block, function)
        if (is_conditional_branch(LLVMGetBasicBlockTerminator(block)))
            mark_branch(unit, LLVMGetBasicBlockTerminator(block));
}
