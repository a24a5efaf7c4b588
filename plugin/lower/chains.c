/* Counts the lines that follow a tail call, and still lets the call be a jump.
 *
 *     next(n - 1);
 *     break;
 *
 * The `break` has run only if the call has returned, so its counter comes after the call. That makes the call an
 * ordinary one, with a frame. But a *chain* of such calls, in which each callee ends by making the next, must not use
 * more stack the longer it gets.
 *
 * So the first calls of a chain are ordinary ones, and after those the chain is *long* and is given a number. The first
 * time that a long chain comes to a call, it *takes* that call and makes it an ordinary call once more. Each later time
 * it jumps, and only adds 1 to the call's *debt*. All calls of a chain return together, or none does. So when the
 * ordinary call returns, it counts the following lines for itself and for each unit of the debt:
 *
 *     if (the chain is short)       { call; count(1); }
 *     else if (taken_by < chain)    { save both; taken_by = chain; call; count(1 + debt - saved); restore both; }
 *     else if (taken_by == chain)   { debt++; jump; }
 *     else                          { count(1); unsure++; jump; }
 *
 * The last case is that of a newer chain which has not given the call back. It has been left by a longjmp or an
 * exception, or belongs to another fiber. The counts are then a guess, and the description lets profmerge say so.
 * While there is no runtime, all threads share one slab and cannot tell their chains apart, so every call is a jump.
 *
 * Taking a call costs hundreds of bytes and milliseconds of compile time. So in a function with very many such calls, a
 * long chain always goes the last way. */
#include <llvm-c/DebugInfo.h>

#include "ir/build.h"
#include "ir/calls.h"
#include "ir/functions.h"
#include "ir/marker.h"
#include "ir/tails.h"
#include "lineprof/description.h"
#include "lower/jumps.h"
#include "lower/links.h"
#include "lower/lower.h"

enum { MOST_JUMPS = 128 }; /* in a function that is not crowded; see slab.h */

/* What the function keeps while it has taken a call: the chain's number, and the former values of the call's words. */
enum { SAVED_NUMBER, SAVED_TAKEN_BY, SAVED_DEBT, SAVED_COUNT };

typedef struct {
    Lowering *lowering;
    Unit *unit;
    LLVMValueRef link;   /* a local variable: the link as it was on entry */
    unsigned pushed;     /* see emit_progress */
    Values saved;        /* local variables; see save */
    Tail tail;           /* of the call at hand */
    Values markers;      /* in that tail */
    uint32_t first_word; /* the call's first counter in the slab */
    Tally unsure;
    LLVMValueRef next_link; /* only if long chains always guess: a local variable, which is 0 in a long chain */
} Chain;

static LLVMValueRef emit_words(const Chain *chain, LLVMValueRef slab) {
    return emit_offset(chain->unit, slab, counter_offset(chain->first_word));
}

static void continue_in(const Chain *chain, LLVMBasicBlockRef block) {
    LLVMPositionBuilderAtEnd(chain->unit->builder, block);
    LLVMSetCurrentDebugLocation2(chain->unit->builder, LLVMInstructionGetDebugLoc(chain->tail.call));
}

/* Adds a block with a copy of the call and a return, and gives that copy. */
static LLVMValueRef copy_call(const Chain *chain) {
    continue_in(chain, LLVMAppendBasicBlockInContext(chain->unit->context, chain->lowering->function, ""));
    LLVMValueRef copy = LLVMInstructionClone(chain->tail.call);
    LLVMInsertIntoBuilder(chain->unit->builder, copy);
    emit_return_from_tail(chain->unit, &chain->tail, copy);
    return copy;
}

static unsigned needs_of(const Chain *chain, LLVMValueRef marker) {
    return tail_needs(&chain->tail, marker_amount(marker));
}

/* Every call of a chain has the same result, so most amounts are the same for them all. One that is worked out before
 * the call is not, and gets a word of its own in which the jumps add it up. */
static bool has_own_debt(const Chain *chain, LLVMValueRef marker) {
    return needs_of(chain, marker) == NEEDS_EARLIER_VALUE;
}

static LLVMValueRef emit_amount(const Chain *chain, LLVMValueRef marker, LLVMValueRef result, LLVMValueRef times) {
    LLVMBuilderRef builder = chain->unit->builder;
    LLVMValueRef amount = emit_from_tail(chain->unit, &chain->tail, marker_amount(marker), result);
    return LLVMBuildMul(builder, LLVMBuildZExtOrBitCast(builder, amount, chain->unit->i64, ""), times, "");
}

/* Keeps a value over a call in the function's `index`th local variable. In a register it would make the function save
 * that register each time that it is called, although few chains are long. */
static void save(Chain *chain, uint32_t index, LLVMValueRef value, LLVMValueRef call) {
    assert(index <= chain->saved.count); /* they are asked for in order */
    if (index == chain->saved.count)
        LIST_ADD(chain->saved, new_local(chain->unit, chain->lowering->function, chain->unit->i64));
    emit_before(chain->unit, call);
    emit_volatile_store(chain->unit, value, chain->saved.items[index]);
}

static LLVMValueRef emit_saved(const Chain *chain, uint32_t index) {
    return emit_volatile_load(chain->unit, chain->saved.items[index]);
}

static void take_before(Chain *chain, LLVMValueRef call, LLVMValueRef slab, LLVMValueRef number) {
    Unit *unit = chain->unit;
    save(chain, SAVED_NUMBER, number, call);
    LLVMValueRef words = emit_words(chain, slab), taken_by = emit_word_address(unit, words, WORD_TAKEN_BY);
    save(chain, SAVED_TAKEN_BY, emit_volatile_load(unit, taken_by), call);
    save(chain, SAVED_DEBT, emit_volatile_load(unit, emit_word_address(unit, words, WORD_DEBT)), call);
    unsigned debts = 0;
    FOR_EACH (const LLVMValueRef, marker, chain->markers)
        if (has_own_debt(chain, *marker)) {
            LLVMValueRef amount = emit_amount(chain, *marker, NULL, constant(unit, 1));
            LLVMValueRef before = emit_increase(unit, emit_word_address(unit, words, WORD_COUNT + debts), amount);
            save(chain, SAVED_COUNT + debts++, before, call);
        }
    emit_volatile_store(unit, number, taken_by);
    emit_volatile_store(unit, emit_link(unit, number), emit_link_address(unit, slab));
}

static void restore_link(const Chain *chain, LLVMValueRef slab) {
    LLVMValueRef address = emit_link_address(chain->unit, slab);
    emit_volatile_store(chain->unit, emit_local(chain->unit, chain->link), address);
}

static void pay_after(const Chain *chain, LLVMValueRef call) {
    Unit *unit = chain->unit;
    LLVMValueRef end = LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(call));
    LLVMValueRef slab = slab_before(chain->lowering, end), words = emit_words(chain, slab);
    restore_link(chain, slab);
    LLVMValueRef number = emit_saved(chain, SAVED_NUMBER), taken_by = emit_saved(chain, SAVED_TAKEN_BY);
    LLVMValueRef returns = emit_release(unit, words, number, taken_by, emit_saved(chain, SAVED_DEBT));
    unsigned debts = 0;
    FOR_EACH (const LLVMValueRef, marker, chain->markers) {
        LLVMValueRef amount = NULL;
        if (has_own_debt(chain, *marker)) {
            LLVMValueRef before = emit_saved(chain, SAVED_COUNT + debts);
            amount = emit_payment(unit, emit_word_address(unit, words, WORD_COUNT + debts++), before);
        } else {
            amount = emit_amount(chain, *marker, call, returns);
        }
        add_marker(unit, end, marker_tally(*marker), amount);
        if (needs_of(chain, *marker) == (NEEDS_RESULT | NEEDS_EARLIER_VALUE)) /* each jump had its own earlier value */
            add_marker(unit, end, chain->unsure, LLVMBuildSub(unit->builder, returns, constant(unit, 1), ""));
    }
}

/* `guessed` is 1 if the tail is counted now, as if the call had returned, and 0 if it is owed. */
static void owe_before(const Chain *chain, LLVMValueRef jump, LLVMValueRef slab, LLVMValueRef guessed) {
    Unit *unit = chain->unit;
    unsigned debts = 0;
    FOR_EACH (const LLVMValueRef, marker, chain->markers) {
        emit_before(unit, jump);
        if (has_own_debt(chain, *marker)) {
            LLVMValueRef owed = LLVMBuildSub(unit->builder, constant(unit, 1), guessed, "");
            LLVMValueRef amount = emit_amount(chain, *marker, NULL, owed);
            emit_increase(unit, emit_word_address(unit, emit_words(chain, slab), WORD_COUNT + debts++), amount);
        }
        if (needs_of(chain, *marker) & NEEDS_RESULT)
            add_marker(unit, jump, chain->unsure, guessed);
        else
            add_marker(unit, jump, marker_tally(*marker), emit_amount(chain, *marker, NULL, guessed));
    }
    map_set(&unit->sure_jumps, pointer_key(jump), true);
}

static void follow_long_chain(Chain *chain, LLVMBasicBlockRef block, LLVMValueRef slab, LLVMValueRef progress) {
    Unit *unit = chain->unit;
    LLVMValueRef jump = copy_call(chain), call = copy_call(chain);
    continue_in(chain, block);
    LLVMValueRef words = emit_words(chain, slab);
    LLVMValueRef step = emit_long_step(unit, slab, words, emit_local(unit, chain->link), progress);
    LLVMValueRef takes = LLVMBuildICmp(unit->builder, LLVMIntUGT, step, constant(unit, STEP_GUESSED), "");
    ir_set_unlikely(
        LLVMBuildCondBr(unit->builder, takes, LLVMGetInstructionParent(call), LLVMGetInstructionParent(jump)));
    owe_before(chain, jump, slab, step);
    take_before(chain, call, slab, step);
    pay_after(chain, call);
}

static void guess_in_long_chain(Chain *chain, LLVMBasicBlockRef block, LLVMValueRef slab) {
    LLVMValueRef jump = copy_call(chain);
    continue_in(chain, block);
    restore_link(chain, slab);
    LLVMBuildBr(chain->unit->builder, LLVMGetInstructionParent(jump));
    add_marker(chain->unit, jump, chain->unsure, constant(chain->unit, 1));
    owe_before(chain, jump, slab, constant(chain->unit, 1));
}

static LLVMValueRef emit_is_long(Unit *unit, LLVMValueRef slab, LLVMValueRef progress) {
    LLVMValueRef is_shared = LLVMBuildIsNull(unit->builder, emit_site_base(unit, slab), "");
    LLVMValueRef is_long = LLVMBuildICmp(unit->builder, LLVMIntUGE, progress, constant(unit, JUMP_DEPTH), "");
    return LLVMBuildOr(unit->builder, is_long, is_shared, "");
}

static void describe_call(Chain *chain, LLVMValueRef call) {
    Unit *unit = chain->unit;
    chain->first_word = unit->counter_count;
    unit->counter_count += WORD_COUNT;
    FOR_EACH (const LLVMValueRef, marker, chain->markers)
        unit->counter_count += has_own_debt(chain, *marker);
    chain->unsure = unit_new_tally(unit);
    unit->tallies.items[chain->unsure].counter = chain->first_word + WORD_UNSURE;
    Frames frames = frames_at(unit, call);
    if (frames.count > 0) /* after a call in library code, only instructions are counted */
        LIST_ADD(unit->calls, (Call){frames.items[0], unit_string(unit, LINEPROF_UNSURE_RETURNS), chain->unsure});
    free(frames.items);
}

static void keep_chain_at(Chain *chain, LLVMValueRef call) {
    Unit *unit = chain->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef slab = slab_before(chain->lowering, call);
    LLVMBasicBlockRef if_short = split_before(unit, call);
    LLVMBasicBlockRef if_long = LLVMAppendBasicBlockInContext(unit->context, chain->lowering->function, "");
    LLVMValueRef longer = chain->next_link ? emit_local(unit, chain->next_link) : NULL;
    LLVMValueRef progress = longer ? NULL : emit_progress(unit, emit_local(unit, chain->link), chain->pushed);
    LLVMValueRef is_long = longer ? LLVMBuildIsNull(builder, longer, "") : emit_is_long(unit, slab, progress);
    ir_set_unlikely(LLVMBuildCondBr(builder, is_long, if_long, if_short));

    find_tail(call, &chain->tail); /* its blocks have changed */
    chain->markers = tail_markers(&chain->tail, 0);
    describe_call(chain, call);
    if (longer)
        guess_in_long_chain(chain, if_long, slab);
    else
        follow_long_chain(chain, if_long, slab, progress);
    free((void *)chain->markers.items);

    emit_before(unit, call);
    if (!longer)
        longer = emit_longer_link(unit, emit_local(unit, chain->link), progress);
    emit_volatile_store(unit, longer, emit_link_address(unit, slab));
    slab = slab_before(chain->lowering, LLVMGetNextInstruction(call));
    restore_link(chain, slab);
}

/* Whether there are markers after the call, and a debt can stand for each of them. */
static bool can_owe_markers(const Tail *tail) {
    Values markers = tail_markers(tail, 0);
    bool can = markers.count > 0;
    FOR_EACH (const LLVMValueRef, marker, markers)
        can &= marker_lanes(*marker) == 1;
    free((void *)markers.items);
    return can;
}

/* Works out once, on entry, what each call would otherwise work out for itself. */
static void set_next_link(Chain *chain, LLVMValueRef slab) {
    Unit *unit = chain->unit;
    LLVMValueRef link = emit_local(unit, chain->link), progress = emit_progress(unit, link, chain->pushed);
    LLVMValueRef longer = emit_longer_link(unit, link, progress);
    LLVMValueRef next =
        LLVMBuildSelect(unit->builder, emit_is_long(unit, slab, progress), constant(unit, 0), longer, "");
    LLVMBuildStore(unit->builder, next, chain->next_link);
}

static void keep_chains_at(Lowering *lowering, const Values *calls) {
    Unit *unit = lowering->unit;
    Chain chain = {.lowering = lowering,
                   .unit = unit,
                   .link = new_local(unit, lowering->function, unit->i64),
                   .pushed = stack_argument_bytes(unit, lowering->function)};
    if (calls->count > MOST_JUMPS)
        chain.next_link = new_local(unit, lowering->function, unit->i64);
    LLVMValueRef slab = slab_on_entry(lowering);
    LLVMBuildStore(unit->builder, emit_load(unit, unit->i64, emit_link_address(unit, slab)), chain.link);
    if (chain.next_link)
        set_next_link(&chain, slab);
    FOR_EACH (const LLVMValueRef, call, *calls)
        keep_chain_at(&chain, *call);
    if (!lowering->is_crowded)
        ir_promote_allocas(&chain.link, 1);
    free((void *)chain.saved.items);
}

void keep_chains(Lowering *lowering) {
    Values calls = {0};
    unsigned jumps = 0;
    FOR_BLOCKS (block, lowering->function) {
        LLVMValueRef call = last_ordinary_call(block);
        Tail tail;
        if (!call || !would_be_jump(call, &tail) || !is_endless_jump(lowering->unit, call))
            continue;
        jumps++;
        if (can_owe_markers(&tail) && may_be_jumped_to(lowering->unit, lowering->function))
            LIST_ADD(calls, call);
    }
    lowering->is_crowded = jumps > MOST_JUMPS;
    if (calls.count > 0)
        keep_chains_at(lowering, &calls);
    free((void *)calls.items);
}
