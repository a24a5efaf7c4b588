/* A marker in an arm of a small `if` would keep the optimizer from turning the branch into a select.
 * So it is replaced by a marker above the branch, whose amount is the condition:
 *
 *     if (c) { mark(A, 1); ... }          mark(T, c); mark(B, 1);       with the terms A = T
 *     else   { mark(B, 1); ... }    ->    if (c) ... else ...           and B = (its marker) - T
 */
#include "ir/build.h"
#include "ir/calls.h"
#include "ir/marker.h"
#include "mark/mark.h"

enum { LARGEST_ARM = 24 }; /* instructions before optimization, when each use of a variable is a load */

/* An arm that only computes and assigns to local variables. */
static bool is_small_arm(Unit *unit, LLVMBasicBlockRef arm, LLVMBasicBlockRef above) {
    if (ir_single_predecessor(arm) != above || !jump_target(arm))
        return false;
    unsigned size = 0;
    FOR_INSTRUCTIONS (instruction, arm) {
        if (++size > LARGEST_ARM || may_leave(unit, instruction) || runs_other_code(unit, instruction))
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

    Tally taken = unit_new_tally(unit);
    add_marker(unit, branch, taken, LLVMGetCondition(branch));
    if (markers[1])
        add_marker(unit, branch, marker_tally(markers[1]), constant(unit, 1));
    for (unsigned side = 0; side < 2; side++)
        if (markers[side]) {
            assert(marker_amount(markers[side]) == constant(unit, 1)); /* it counts the runs of its arm */
            unit_add_term(unit, marker_tally(markers[side]), taken, side == 0 ? 1 : -1);
            LLVMInstructionEraseFromParent(markers[side]);
        }
}

void mark_small_branches(Unit *unit, LLVMValueRef function) {
    FOR_BLOCKS (block, function)
        if (is_conditional_branch(LLVMGetBasicBlockTerminator(block)))
            mark_branch(unit, LLVMGetBasicBlockTerminator(block));
}
