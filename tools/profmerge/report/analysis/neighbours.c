/* Folds the calling paths into links between neighbours. */
#include "report/analysis/neighbours.h"

#include "base/buffer.h"
#include "base/map.h"
#include "profile/fold.h"

static void make_key(Buffer *key, const Node *caller, const Node *node, LinkTarget target) {
    const uint32_t numbers[] = {caller->file, caller->line, target == LINK_TO_LINE ? node->file : node->function,
                                target == LINK_TO_LINE ? node->line : 0};
    buffer_clear(key);
    buffer_add(key, numbers, sizeof numbers);
    buffer_add_text(key, node->library ? node->library : "");
}

Link *links_of(const Profile *profile, LinkTarget target, MeasureSet wanted, size_t *count) {
    Link *links = NULL;
    *count = 0;
    Map indexes = {0};
    Buffer key = {0};
    Fold fold = fold_new(profile, wanted);
    for (uint32_t i = ROOT_NODE + 1; i < profile->node_count; i++) {
        const Node *node = &profile->nodes[i];
        if (node->parent == ROOT_NODE || !fold.has_cost[i] || (node->library && target == LINK_TO_LINE))
            continue;
        make_key(&key, &profile->nodes[node->parent], node, target);
        size_t index = map_number(&indexes, key.data, key.size);
        if (index == *count)
            ARRAY_PUSH(links, *count)->node = i;
        fold_add(&fold, i, index, links[index].values);
    }
    fold_free(&fold);
    buffer_free(&key);
    map_free(&indexes);
    return links;
}
