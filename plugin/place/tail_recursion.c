/* In `r = f(n - 1);` with `return r;` on the next line, the second line's marker comes after the call, which
 * is then no tail call. But recursion that runs in constant stack without the plugin must still do so.
 *
 * A function that calls itself is turned into a loop. Each pass adds up, in a local variable, what the
 * markers after its call would have added, and the real return adds that to the tallies. This is exact.
 *
 * Where functions call each other, the markers move before the call. That would count too much if the call
 * never returned, so it is done only where the recursion calls nothing else, and only a kill can stop it.
 *
 * All other tail calls are left to lower/chains.c, whose code is slower. */
#include "ir/build.h"
#include "ir/calls.h"
#include "ir/marker.h"
#include "ir/tails.h"
#include "place/place.h"
#include "place/steps.h"

enum { LARGEST_GROUP = 32 };

/* Whether `callee` leads back to `caller`, and all that it leads to is defined here. */
static bool is_closed_recursion(Unit *unit, LLVMValueRef caller, LLVMValueRef callee) {
    LLVMValueRef group[LARGEST_GROUP] = {callee};
    size_t count = 1;
    bool leads_back = false;
    for (size_t member = 0; member < count; member++)
        FOR_FUNCTION_CODE (instruction, group[member]) {
            if (!may_leave(unit, instruction))
                continue;
            LLVMValueRef next = called_function(instruction);
            size_t at = 0;
            while (at < count && group[at] != next)
                at++;
            if (!next || LLVMIsDeclaration(next) || at == LARGEST_GROUP)
                return false;
            group[at] = next;
            count += at == count;
            leads_back |= next == caller;
        }
    return leads_back;
}

/* Puts copies of the tail's markers before the call, and ends the call's block with a return of its own. */
static void hoist_tail(Unit *unit, const Tail *tail, const Values *markers, Values *hoisted) {
    FOR_EACH (const LLVMValueRef, marker, *markers) {
        LIST_ADD(*hoisted, add_marker(unit, tail->call, marker_tally(*marker), marker_amount(*marker)));
        if (LLVMGetInstructionParent(*marker) == tail->blocks[0])
            LLVMInstructionEraseFromParent(*marker);
    }
    return_after(unit, tail);
}

static bool can_hoist(const Values *markers) {
    FOR_EACH (const LLVMValueRef, marker, *markers)
        if (!LLVMIsAConstantInt(marker_amount(*marker)))
            return false;
    return markers->count > 0;
}

/* Returns the markers that moved before calls of the function to itself. */
static Values hoist_tails(Unit *unit, LLVMValueRef function) {
    Values owed = {0}, settled = {0};
    Map is_closed = {0}; /* by callee */
    FOR_BLOCKS (block, function) {
        LLVMValueRef call = last_ordinary_call(block);
        LLVMValueRef callee = call ? called_function(call) : NULL;
        Tail tail;
        if (!callee || LLVMIsDeclaration(callee) || !find_tail(call, &tail))
            continue;
        Values markers = tail_markers(&tail, 0);
        if (can_hoist(&markers) && callee == function) {
            hoist_tail(unit, &tail, &markers, &owed);
        } else if (can_hoist(&markers) && tail.passes_result && may_become_jump(call)) {
            if (map_get(&is_closed, pointer_key(callee)) == NONE)
                map_set(&is_closed, pointer_key(callee), is_closed_recursion(unit, function, callee));
            if (map_get(&is_closed, pointer_key(callee)))
                hoist_tail(unit, &tail, &markers, &settled);
        }
        free((void *)markers.items);
    }
    map_free(&is_closed);
    free((void *)settled.items);
    return owed;
}

/* Keeps in `owed` the markers whose call became a jump. The others go back after their call. */
static void return_unused(Values *owed) {
    uint32_t kept = 0;
    FOR_EACH (LLVMValueRef, marker, *owed) {
        LLVMValueRef next = *marker;
        while (is_marker(next))
            next = LLVMGetNextInstruction(next);
        if (is_ordinary_call(next))
            ir_move_before(*marker, LLVMGetNextInstruction(next));
        else
            owed->items[kept++] = *marker;
    }
    owed->count = kept;
}

/* Returns false if the function has a musttail call, since nothing may be added before that return. */
static bool find_returns(LLVMValueRef function, Values *returns) {
    returns->count = 0;
    FOR_BLOCKS (block, function) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        if (follows_must_tail(last))
            return false;
        if (LLVMIsAReturnInst(last))
            LIST_ADD(*returns, last);
    }
    return true;
}

void restore_tail_recursion(Unit *unit, LLVMValueRef function) {
    Values returns = {0}, locals = {0};
    Values owed = find_returns(function, &returns) ? hoist_tails(unit, function) : (Values){0};
    if (owed.count > 0) {
        host_eliminate_tail_recursion(unit->host, function);
        return_unused(&owed);
        find_returns(function, &returns);
        accumulate(unit, &owed, ir_first_insertion_point(LLVMGetEntryBasicBlock(function)), &returns, &locals);
        ir_promote_allocas(locals.items, locals.count);
    }
    free((void *)owed.items);
    free((void *)returns.items);
    free((void *)locals.items);
}
