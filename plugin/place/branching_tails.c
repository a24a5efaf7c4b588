/* Without markers, the optimizer sees that this only passes the result on, and makes a tail call of it:
 *
 *     if (!parse(rest))              result = parse(rest);
 *         return false;       ->     mark(A, !result); mark(B, result);
 *     ...                            return result;
 *     return true;
 *
 * Markers in the arms keep the branch. So it is removed here, and its condition goes into their amounts. */
#include "ir/build.h"
#include "ir/calls.h"
#include "ir/marker.h"
#include "ir/tails.h"
#include "place/place.h"

enum { MOST_BRANCHES = 4 }; /* on one way from the call to a return */

/* The constant that the result must be if the tail's branch goes to `side`. Null if there is none. */
static LLVMValueRef implied_result(const Tail *tail, unsigned side) {
    LLVMValueRef condition = LLVMGetCondition(tail->end);
    if (tail_resolve(tail, condition) == tail->call)
        return LLVMConstInt(LLVMTypeOf(condition), side == 0, false);
    bool says_equal = LLVMIsAICmpInst(condition) && LLVMGetICmpPredicate(condition) == (side ? LLVMIntNE : LLVMIntEQ);
    return says_equal && tail_resolve(tail, LLVMGetOperand(condition, 0)) == tail->call
               ? LLVMIsAConstant(LLVMGetOperand(condition, 1))
               : NULL;
}

/* Whether every way on from the tail's end returns the call's result, which is `known` unless that is null. */
static bool always_passes_result(const Tail *tail, LLVMValueRef known) {
    if (LLVMIsAReturnInst(tail->end))
        return tail->passes_result || tail->value == known;
    for (unsigned side = 0; side < 2; side++) {
        Tail longer = *tail;
        if (tail->branch_count == MOST_BRANCHES || !extend_tail(&longer, LLVMGetSuccessor(tail->end, side)) ||
            !always_passes_result(&longer, known ? known : implied_result(tail, side)))
            return false;
    }
    return true;
}

/* Copies the markers from the tail's block `first` on, and those after its end, to the call's block. They add their
 * amounts only if `reached` is true. */
static void copy_markers(Unit *unit, const Tail *tail, unsigned first, LLVMValueRef reached) {
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef position = LLVMGetBasicBlockTerminator(tail->blocks[0]);
    Values markers = tail_markers(tail, first);
    FOR_EACH (const LLVMValueRef, marker, markers) {
        emit_before(unit, position);
        LLVMValueRef amount = emit_from_tail(unit, tail, marker_amount(*marker), tail->call);
        add_marker(unit, position, marker_tally(*marker),
                   amount == constant(unit, 1)
                       ? reached
                       : LLVMBuildSelect(builder, reached, amount, LLVMConstNull(LLVMTypeOf(amount)), ""));
    }
    free((void *)markers.items);
    for (unsigned side = 0; side < 2 && !LLVMIsAReturnInst(tail->end); side++) {
        emit_before(unit, position);
        LLVMValueRef condition = emit_from_tail(unit, tail, LLVMGetCondition(tail->end), tail->call);
        LLVMValueRef taken = LLVMBuildSelect(builder, reached, side ? LLVMBuildNot(builder, condition, "") : condition,
                                             LLVMConstNull(LLVMTypeOf(condition)), "");
        Tail longer = *tail;
        extend_tail(&longer, LLVMGetSuccessor(tail->end, side));
        copy_markers(unit, &longer, tail->block_count, taken);
    }
}

void straighten_tails(Unit *unit, LLVMValueRef function) {
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    bool is_void = LLVMGetTypeKind(result) == LLVMVoidTypeKind;
    FOR_BLOCKS (block, function) {
        LLVMValueRef call = last_ordinary_call(block);
        Tail tail;
        if (!call || (called_function(call) && is_library_declaration(unit, called_function(call))))
            continue;
        if (!(is_void || LLVMTypeOf(call) == result) || !may_become_jump(call) || !begin_tail(call, &tail) ||
            LLVMIsAReturnInst(tail.end) || !always_passes_result(&tail, NULL))
            continue;
        copy_markers(unit, &tail, 1, LLVMConstAllOnes(LLVMInt1TypeInContext(unit->context)));
        tail.value = is_void ? NULL : call;
        return_after(unit, &tail);
    }
}
