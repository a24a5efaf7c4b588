/* Adds nodes to the tree of calling paths. Most nodes have few children, which were added at about the same time as the
 * node itself. A short list finds those with less memory, and far fewer cache misses, than a hash table would. */
#include "base/text/text.h"
#include "profile/build/builder.h"
#include "profile/build/index.h"

/* A node's later children are found through a map. */
enum { LISTED_CHILDREN = 8 };

#define IDENTITY_SIZE (offsetof(Node, library) + sizeof(char *))
_Static_assert(offsetof(Node, library) == 4 * sizeof(uint32_t), "a node's identity has no padding");

/* Gives the index of the node that is like this one. If there is none, this one is entered under the next index. */
static uint32_t find_or_enter(NodeIndex *index, const Node *nodes, const Node *node) {
    uint32_t last = ROOT_NODE, listed = 0, next = (uint32_t)index->count;
    for (uint32_t at = index->links[node->parent].child; at != ROOT_NODE; at = index->links[at].sibling, listed++) {
        if (memcmp(&nodes[at], node, IDENTITY_SIZE) == 0)
            return at;
        last = at;
    }
    if (listed == LISTED_CHILDREN) {
        uint64_t *known = map_put(&index->unlisted, node, IDENTITY_SIZE, NULL);
        if (*known != ROOT_NODE)
            return (uint32_t)*known;
        *known = next;
    } else if (last != ROOT_NODE) {
        index->links[last].sibling = next;
    } else {
        index->links[node->parent].child = next;
    }
    (void)ARRAY_PUSH(index->links, index->count);
    return next;
}

static uint32_t intern_node(Profile *profile, Node node) {
    NodeIndex *index = index_of_nodes(profile);
    if (index->count == 0)
        (void)ARRAY_PUSH(index->links, index->count);
    for (size_t i = index->count; i < profile->node_count; i++)
        find_or_enter(index, profile->nodes, &profile->nodes[i]);
    uint32_t at = find_or_enter(index, profile->nodes, &node);
    if (at == INT32_MAX)
        die("there are too many calling paths for one profile; give it fewer inputs at a time");
    if (at == profile->node_count)
        *ARRAY_PUSH(profile->nodes, profile->node_count) = node;
    return at;
}

static const char *intern_name(Profile *profile, const char *name) {
    Map *names = &index_of_nodes(profile)->names;
    for (size_t i = names->count; i < profile->library_name_count; i++)
        *map_put_text(names, profile->library_names[i], NULL) = i;
    const uint64_t *known = map_find_text(names, name);
    if (known)
        return profile->library_names[*known];
    char *valid = text_copy_utf8(name);
    size_t index = map_number(names, valid, strlen(valid));
    if (index == profile->library_name_count)
        *ARRAY_PUSH(profile->library_names, profile->library_name_count) = valid;
    else
        free(valid);
    return profile->library_names[index];
}

uint32_t profile_add_node(Profile *profile, uint32_t parent, uint32_t function, uint32_t file, uint32_t line) {
    return intern_node(profile, (Node){.parent = parent, .function = function, .file = file, .line = line});
}

uint32_t profile_add_library_node(Profile *profile, uint32_t parent, const char *name) {
    return intern_node(
        profile,
        (Node){.parent = parent, .function = NO_INDEX, .file = NO_INDEX, .library = intern_name(profile, name)});
}
