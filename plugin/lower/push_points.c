#include "lower/push_points.h"

/* One push above several calls is less code than one before each, and depends less on the estimated
 * frequencies. So it is chosen even if it is estimated to run this many times as often. */
#define HOISTING_ALLOWANCE 1.25

typedef struct {
    LLVMBasicBlockRef block;
    LLVMValueRef first_user;
    uint32_t parent; /* in the dominator tree, and earlier in the list */
    uint32_t children;
    double cost_below; /* how often the pushes below it would run, if it had none */
    bool chosen, covered;
} Candidate;

typedef struct {
    Shape *shape;
    LIST(Candidate) candidates;
    Map by_block;
} Cover;

/* Adds a block after those that dominate it. */
static Candidate *add_candidate(Cover *cover, LLVMBasicBlockRef block) {
    LIST(LLVMBasicBlockRef) path = {0};
    LLVMBasicBlockRef above = block;
    for (; above && map_get(&cover->by_block, pointer_key(above)) == NONE; above = shape_dominator(cover->shape, above))
        LIST_ADD(path, above);
    uint32_t index = above ? map_get(&cover->by_block, pointer_key(above)) : NONE;
    while (path.count > 0) {
        LIST_ADD(cover->candidates, (Candidate){.block = path.items[--path.count], .parent = index});
        index = cover->candidates.count - 1;
        map_set(&cover->by_block, pointer_key(cover->candidates.items[index].block), index);
    }
    free((void *)path.items);
    return &cover->candidates.items[index];
}

static void choose(Cover *cover) {
    for (uint32_t i = cover->candidates.count; i-- > 0;) {
        Candidate *candidate = &cover->candidates.items[i];
        assert(candidate->parent == NONE || candidate->parent < i); /* going backwards meets children first */
        double here = shape_block_frequency(cover->shape, candidate->block);
        double allowance = candidate->children > 1 ? HOISTING_ALLOWANCE : 1 / HOISTING_ALLOWANCE;
        candidate->chosen = candidate->first_user || here <= candidate->cost_below * allowance;
        if (candidate->parent != NONE) {
            cover->candidates.items[candidate->parent].cost_below += candidate->chosen ? here : candidate->cost_below;
            cover->candidates.items[candidate->parent].children++;
        }
    }
}

void choose_push_points(LLVMValueRef function, Values *users) {
    Cover cover = {.shape = shape_of(function)};
    FOR_EACH (LLVMValueRef, user, *users) {
        Candidate *candidate = add_candidate(&cover, LLVMGetInstructionParent(*user));
        if (!candidate->first_user)
            candidate->first_user = *user;
    }
    choose(&cover);
    users->count = 0;
    FOR_EACH (Candidate, candidate, cover.candidates) {
        bool from_above = candidate->parent != NONE && cover.candidates.items[candidate->parent].covered;
        candidate->covered = from_above || candidate->chosen;
        if (candidate->chosen && !from_above)
            LIST_ADD(*users,
                     candidate->first_user ? candidate->first_user : LLVMGetBasicBlockTerminator(candidate->block));
    }
    shape_free(cover.shape);
    free(cover.candidates.items);
    map_free(&cover.by_block);
}
