/* Adds nodes to the tree of calling paths. They are found through a hash table that holds only their indexes. */
#include "base/text/text.h"
#include "profile/build/builder.h"
#include "profile/build/index.h"

enum { LEAST_CAPACITY = 1024 };

static size_t hash_of(const Node *node) {
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = (((uint64_t)node->function << 32 | node->line) ^ (uintptr_t)node->library) * odd;
    hash = (hash ^ hash >> 32 ^ ((uint64_t)node->file << 32 | node->parent)) * odd;
    return hash ^ hash >> 32;
}

static bool is_same(const Node *a, const Node *b) {
    return a->parent == b->parent && a->line == b->line && a->function == b->function && a->file == b->file &&
           a->library == b->library;
}

/* Keeps at least half of the slots empty, since each full one that a search passes costs a look at its node. */
static void make_room(const Profile *profile, NodeIndex *index) {
    if (2 * profile->node_count < index->capacity)
        return;
    if (profile->node_count >= INT32_MAX)
        die("there are too many calling paths for one profile; give it fewer inputs at a time");
    for (index->capacity = LEAST_CAPACITY; index->capacity <= 2 * profile->node_count;)
        index->capacity *= 2;
    free(index->slots);
    index->slots = xcalloc(index->capacity, sizeof *index->slots);
    for (uint32_t i = ROOT_NODE + 1; i < profile->node_count; i++) {
        size_t at = hash_of(&profile->nodes[i]);
        while (index->slots[at & (index->capacity - 1)] != ROOT_NODE)
            at++;
        index->slots[at & (index->capacity - 1)] = i;
    }
}

static uint32_t intern_node(Profile *profile, Node node) {
    NodeIndex *index = index_of_nodes(profile);
    make_room(profile, index);
    for (size_t at = hash_of(&node);; at++) {
        uint32_t *slot = &index->slots[at & (index->capacity - 1)];
        if (*slot == ROOT_NODE) {
            *slot = (uint32_t)profile->node_count;
            *ARRAY_PUSH(profile->nodes, profile->node_count) = node;
            return *slot;
        }
        if (is_same(&profile->nodes[*slot], &node))
            return *slot;
    }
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
        profile, (Node){.parent = parent, .function = NO_INDEX, .file = NO_INDEX, .library = intern_name(profile, name)});
}
