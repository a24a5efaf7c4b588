/* The optimizer removes a loop whose results it can work out, such as one that has become a memset or that counts
 * bits. A marker keeps such a loop alive. So its markers become sums, which the optimizer can work out too.
 *
 * That is tried on a copy of the loop first. If the loop remained, a kill would lose the whole of its sums. */
#include "ir/inner_loops.h"
#include "ir/marker.h"
#include "place/place.h"
#include "place/steps.h"

enum { LARGEST_LOOP = 48, DEEPEST_NEST = 4 };

typedef struct {
    Unit *unit;
    Values locals;
} Remover;

static bool may_be_empty(void *context, const InnerLoop *loop) {
    LoopContents contents = loop_contents(((Remover *)context)->unit, loop);
    return contents.markers > 0 && !contents.reads && !contents.writes && contents.size <= LARGEST_LOOP;
}

static void simplify(Unit *unit, LLVMValueRef function, Values *locals) {
    ir_promote_allocas(locals->items, locals->count);
    free((void *)locals->items);
    host_simplify_branches(unit->host, function);
    host_simplify_loops(unit->host, function);
}

static bool copy_goes_away(Unit *unit, const InnerLoop *loop) {
    LoopCopy copy = host_copy_loop(unit->host, loop);
    Values markers = find_markers(copy.function), locals = {0};
    accumulate(unit, &markers, copy.start, &(Values){&copy.end, 1, 1}, &locals);
    simplify(unit, copy.function, &locals);
    bool gone = ir_loop_blocks(copy.function) == 0;
    host_discard_copy(unit->host, copy);
    free((void *)markers.items);
    return gone;
}

static void take_markers_out(void *context, const InnerLoop *loop) {
    Remover *remover = context;
    if (loop->exit_count == 0 || !copy_goes_away(remover->unit, loop))
        return;
    Values markers = loop_markers(loop), ends = loop_ends(loop);
    accumulate(remover->unit, &markers, LLVMGetBasicBlockTerminator(loop->preheader), &ends, &remover->locals);
    free((void *)markers.items);
    free((void *)ends.items);
}

void remove_empty_loops(Unit *unit, LLVMValueRef function) {
    for (int depth = 0; depth < DEEPEST_NEST; depth++) { /* once a loop is gone, the one around it may follow */
        Remover remover = {.unit = unit};
        host_visit_inner_loops(unit->host, function, may_be_empty, take_markers_out, &remover);
        if (remover.locals.count == 0)
            return;
        simplify(unit, function, &remover.locals);
    }
}
