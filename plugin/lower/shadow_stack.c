/* Keeps the shadow stack around each call that has a project line; <lineprof/abi.h> shows the code.
 *
 * A *push* reads the caller's word and saves it. One push serves all the calls that come after it, and
 * push_points.c chooses where it goes. A function that seldom calls anything has none on its hot path. */
#include "ir/build.h"
#include "ir/calls.h"
#include "ir/functions.h"
#include "ir/tails.h"
#include "lineprof/abi.h"
#include "lineprof/description.h"
#include "lower/helpers.h"
#include "lower/jumps.h"
#include "lower/lower.h"
#include "lower/push_points.h"

_Static_assert(JUMP_DEPTH <= LINEPROF_MAX_DEPTH, "the depth stops growing at the limit, and must reach JUMP_DEPTH");
enum { LONGEST_GAP = 12 }; /* instructions between two calls; see next_follows_closely */

typedef enum { RETURNS, JUMPS_WHEN_DEEP, JUMPS } Manner;

/* A call, or another instruction that runs other code, around which the shadow stack changes. */
typedef struct {
    LLVMValueRef instruction;
    uint32_t site; /* NONE for an invoke in library code, which only has a landing pad to restore */
    Manner manner;
    bool restores;
} Use;

typedef struct {
    Lowering *lowering;
    Unit *unit;
    LIST(Use) uses;
    LLVMValueRef stack, outer, inner; /* locals: the stack, the caller's word, and this frame's word for site 0 */
} Keeper;

static uint32_t add_site(Unit *unit, LLVMValueRef call) {
    if (starts_with(callee_name(call), "__lineprof_own_")) /* the block belongs to the allocator's caller */
        return NONE;
    if (is_helper_call(call))
        return NONE;
    Site site = {.frames = frames_at(unit, call)};
    if (site.frames.count == 0)
        return NONE;
    site.callee = unit_string(unit, is_ordinary_call(call) ? callee_name(call) : "");
    if (is_call(call) && called_function(call) == function_of(call))
        site.flags = LINEPROF_SITE_RECURSIVE;
    uint64_t key = combine_keys(site.flags, site.callee);
    FOR_EACH (const Frame, frame, site.frames)
        key = combine_keys(key, combine_keys(frame->function, (uint64_t)frame->file << 32 | frame->line));
    uint32_t known = map_get(&unit->site_by_content, key);
    if (known != NONE) {
        free(site.frames.items);
        return known;
    }
    map_set(&unit->site_by_content, key, unit->sites.count);
    LIST_ADD(unit->sites, site);
    return unit->sites.count - 1;
}

/* An exception skips the code that restores the shadow stack, so a landing pad must restore it.
 * That is needless if the pad only ends the program. */
static bool pad_goes_on(LLVMBasicBlockRef pad) {
    return !LLVMIsAUnreachableInst(LLVMGetBasicBlockTerminator(pad));
}

static bool catches(LLVMValueRef invoke) {
    LLVMBasicBlockRef pad = LLVMGetUnwindDest(invoke);
    LLVMValueRef landing = LLVMGetPreviousInstruction(ir_first_insertion_point(pad));
    return pad_goes_on(pad) && landing && LLVMIsALandingPadInst(landing) && LLVMGetNumClauses(landing) > 0;
}

static Manner manner_of(Unit *unit, LLVMValueRef call) {
    if (is_must_tail(call) || map_get(&unit->sure_jumps, pointer_key(call)) != NONE)
        return JUMPS;
    return becomes_jump(call) && is_endless_jump(unit, call) ? JUMPS_WHEN_DEEP : RETURNS;
}

static bool find_uses(Keeper *keeper) {
    bool needed = false;
    FOR_FUNCTION_CODE (instruction, keeper->lowering->function) {
        bool invokes = LLVMIsAInvokeInst(instruction);
        uint32_t site = runs_other_code(keeper->unit, instruction) ? add_site(keeper->unit, instruction) : NONE;
        if (site != NONE)
            LIST_ADD(keeper->uses, (Use){instruction, site, manner_of(keeper->unit, instruction), true});
        else if (invokes && pad_goes_on(LLVMGetUnwindDest(instruction)))
            LIST_ADD(keeper->uses, (Use){instruction, NONE, RETURNS, false});
        needed |= site != NONE || (invokes && catches(instruction));
    }
    return needed;
}

/* Whether the next call comes so soon that the caller's word need not be restored in between. A sample
 * taken in that gap still finds this call's word, but its program counter shows that the call has returned.
 * That does not work for a recursive call, where the program counter is in the same function either way. */
static bool next_follows_closely(const Keeper *keeper, const Use *use) {
    const Use *next = use + 1;
    if (next == keeper->uses.items + keeper->uses.count || next->site == NONE || use->site == NONE ||
        (keeper->unit->sites.items[use->site].flags & LINEPROF_SITE_RECURSIVE))
        return false;
    LLVMValueRef instruction = LLVMGetNextInstruction(use->instruction);
    for (int gap = 0; instruction && gap < LONGEST_GAP && !is_ordinary_call(instruction); gap++)
        instruction = instruction == next->instruction ? instruction : LLVMGetNextInstruction(instruction);
    return instruction == next->instruction;
}

static void drop_needless_restores(Keeper *keeper) {
    bool may_merge =
        !keeper->lowering->changes_threads && is_project_function(keeper->unit, keeper->lowering->function);
    FOR_EACH (Use, use, keeper->uses) {
        LLVMValueRef after = LLVMIsAInvokeInst(use->instruction)
                                 ? LLVMGetFirstInstruction(LLVMGetNormalDest(use->instruction))
                                 : LLVMGetNextInstruction(use->instruction);
        if (use->manner == JUMPS || LLVMIsAUnreachableInst(after) || (may_merge && next_follows_closely(keeper, use)))
            use->restores = false;
    }
}

static LLVMValueRef emit_stack(const Keeper *keeper, LLVMValueRef slab) {
    return keeper->lowering->changes_threads ? emit_stack_of(keeper->unit, slab)
                                             : emit_local(keeper->unit, keeper->stack);
}

static LLVMValueRef emit_depth(Unit *unit, LLVMValueRef word) {
    return LLVMBuildAnd(unit->builder, word, constant(unit, LINEPROF_WORD_DEPTH_MASK), "");
}

static LLVMValueRef emit_is_below(Unit *unit, LLVMValueRef depth, uint64_t limit) {
    return LLVMBuildICmp(unit->builder, LLVMIntULT, depth, constant(unit, limit), "");
}

static void push_before(const Keeper *keeper, LLVMValueRef instruction) {
    Unit *unit = keeper->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef slab = slab_before(keeper->lowering, instruction), stack = emit_stack_of(unit, slab);
    LLVMValueRef outer = emit_volatile_load(unit, stack), depth = emit_depth(unit, outer);
    LLVMValueRef entries = emit_offset(unit, stack, offsetof(struct lineprof_stack, outer));
    emit_volatile_store(unit, outer, LLVMBuildInBoundsGEP2(builder, unit->i64, entries, &depth, 1, ""));
    LLVMValueRef step = LLVMBuildZExt(builder, emit_is_below(unit, depth, LINEPROF_MAX_DEPTH), unit->i64, "");
    LLVMValueRef inner = LLVMBuildAdd(builder, LLVMBuildAdd(builder, depth, emit_site_base(unit, slab), ""), step, "");
    LLVMBuildStore(builder, stack, keeper->stack);
    LLVMBuildStore(builder, outer, keeper->outer);
    LLVMBuildStore(builder, inner, keeper->inner);
}

static LLVMValueRef site_bits(Unit *unit, const Use *use, uint64_t flags) {
    assert(use->site != NONE); /* only a call with a project line is entered */
    return constant(unit, (uint64_t)use->site << LINEPROF_WORD_SITE_SHIFT | flags);
}

static void enter_before(const Keeper *keeper, const Use *use) {
    Unit *unit = keeper->unit;
    LLVMValueRef stack = emit_stack(keeper, slab_before(keeper->lowering, use->instruction));
    LLVMValueRef word =
        LLVMBuildAdd(unit->builder, emit_local(keeper->unit, keeper->inner), site_bits(unit, use, 0), "");
    emit_volatile_store(unit, word, stack);
}

/* If this function was itself reached by a jump, the new jump replaces that entry of the shadow stack.
 * So a chain of jumps takes one entry, however long it is. */
static void enter_jump_before(const Keeper *keeper, const Use *use, LLVMValueRef jump) {
    Unit *unit = keeper->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef slab = slab_before(keeper->lowering, jump), outer = emit_local(keeper->unit, keeper->outer);
    LLVMValueRef jumped =
        LLVMBuildIsNotNull(builder, LLVMBuildAnd(builder, outer, constant(unit, LINEPROF_WORD_TAIL), ""), "");
    LLVMValueRef same_depth = LLVMBuildAdd(builder, emit_depth(unit, outer), emit_site_base(unit, slab), "");
    LLVMValueRef base = LLVMBuildSelect(builder, jumped, same_depth, emit_local(keeper->unit, keeper->inner), "");
    emit_volatile_store(unit, LLVMBuildAdd(builder, base, site_bits(unit, use, LINEPROF_WORD_TAIL), ""),
                        emit_stack(keeper, slab));
}

static void restore_before(const Keeper *keeper, LLVMValueRef instruction) {
    LLVMValueRef stack = emit_stack(keeper, slab_before(keeper->lowering, instruction));
    emit_volatile_store(keeper->unit, emit_local(keeper->unit, keeper->outer), stack);
}

/* Adds `if (deep) return call();` before the call. */
static void add_deep_jump(const Keeper *keeper, const Use *use) {
    Unit *unit = keeper->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef function = keeper->lowering->function;
    LLVMBasicBlockRef shallow = split_before(unit, use->instruction);
    LLVMBasicBlockRef deep = LLVMAppendBasicBlockInContext(unit->context, function, "");
    LLVMValueRef depth = emit_depth(unit, emit_local(keeper->unit, keeper->outer));
    LLVMBuildCondBr(builder, emit_is_below(unit, depth, JUMP_DEPTH), shallow, deep);

    Tail tail;
    find_tail(use->instruction, &tail); /* it has one, since it becomes a jump */
    LLVMPositionBuilderAtEnd(builder, deep);
    LLVMValueRef jump = LLVMInstructionClone(use->instruction);
    LLVMInsertIntoBuilder(builder, jump);
    emit_return_from_tail(unit, &tail, jump);
    enter_jump_before(keeper, use, jump);
}

static LLVMValueRef position_after(LLVMValueRef call) {
    if (!LLVMIsAInvokeInst(call))
        return LLVMGetNextInstruction(call);
    LLVMBasicBlockRef next = LLVMGetNormalDest(call);
    return ir_first_insertion_point(ir_single_predecessor(next) ? next
                                                                : ir_split_edge(LLVMGetInstructionParent(call), 0));
}

static void wrap_use(const Keeper *keeper, const Use *use, Map *restored_pads) {
    if (use->manner == JUMPS_WHEN_DEEP)
        add_deep_jump(keeper, use);
    if (use->manner == JUMPS)
        enter_jump_before(keeper, use, use->instruction);
    else if (use->site != NONE)
        enter_before(keeper, use);
    if (use->restores)
        restore_before(keeper, position_after(use->instruction));

    LLVMBasicBlockRef pad = LLVMIsAInvokeInst(use->instruction) ? LLVMGetUnwindDest(use->instruction) : NULL;
    if (pad && map_get(restored_pads, pointer_key(pad)) == NONE) {
        map_set(restored_pads, pointer_key(pad), true);
        if (pad_goes_on(pad))
            restore_before(keeper, ir_first_insertion_point(pad));
    }
}

void keep_shadow_stack(Lowering *lowering) {
    Keeper keeper = {.lowering = lowering, .unit = lowering->unit};
    if (find_uses(&keeper)) {
        drop_needless_restores(&keeper);
        LLVMValueRef locals[] = {keeper.stack = new_local(keeper.unit, lowering->function, keeper.unit->pointer),
                                 keeper.outer = new_local(keeper.unit, lowering->function, keeper.unit->i64),
                                 keeper.inner = new_local(keeper.unit, lowering->function, keeper.unit->i64)};
        Values users = {0};
        FOR_EACH (const Use, use, keeper.uses)
            LIST_ADD(users, use->instruction);
        if (!lowering->changes_threads)
            choose_push_points(lowering->function, &users);
        FOR_EACH (LLVMValueRef, point, users)
            push_before(&keeper, *point);
        Map restored_pads = {0};
        FOR_EACH (const Use, use, keeper.uses)
            wrap_use(&keeper, use, &restored_pads);
        if (!lowering->is_crowded)
            ir_promote_allocas(locals, COUNT_OF(locals));
        map_free(&restored_pads);
        free((void *)users.items);
    }
    free(keeper.uses.items);
}
