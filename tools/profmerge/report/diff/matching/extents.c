/* Files and functions are paired by a series of keys, from the strongest evidence to the weakest. */
#include "report/diff/matching/extents.h"

#include "base/memory.h"
#include "base/text/demangle.h"
#include "report/diff/matching/keys.h"

#include <string.h>

/* What a key is made of. */
enum {
    KEY_NAME = 1,       /* a file's path, or a function's full name */
    KEY_BARE_NAME = 2,  /* a function's name without its parameters */
    KEY_BODY = 4,       /* all of its code */
    KEY_INNER_BODY = 8, /* all but the first line, which has the name */
    KEY_FILE = 16,      /* the pair of files that a function is in */
    KEY_FIRST_LINE = 32,
    IN_ORDER = 64, /* if several have the same key, pair them in order instead of skipping them */
};

static void pair_extents(Code code[SIDES], ExtentKind kind, uint32_t old, uint32_t new) {
    code[OLD].extents[kind][old].partner = new;
    code[NEW].extents[kind][new].partner = old;
}

static KeyLists extent_key_lists(const Code code[SIDES], ExtentKind kind) {
    return key_lists_new(code[OLD].extent_count[kind], code[NEW].extent_count[kind]);
}

/* Frees the keys. */
static void pair_by_keys(Code code[SIDES], ExtentKind kind, KeyLists keys) {
    uint32_t *partners = pair_unique_keys(keys);
    for (uint32_t old = 0; old < code[OLD].extent_count[kind]; old++)
        if (partners[old] != NO_INDEX)
            pair_extents(code, kind, old, partners[old]);
    free(partners);
}

static uint64_t body_key(const Code *code, uint32_t begin, uint32_t end) {
    uint64_t key = 0;
    for (uint32_t line = begin; line < end; line++)
        key = combine_keys(key, code->lines[line].key);
    return key;
}

static uint64_t name_key(const char *name) {
    return key_of_text(name, strlen(name));
}

static uint64_t bare_name_key(const char *name) {
    char *bare = name_without_details(name);
    uint64_t key = name_key(bare);
    free(bare);
    return key;
}

/* A key that something shares with its partner on the other side, or 0 if it has no partner. */
static uint64_t pair_key(Side side, uint32_t own, uint32_t partner) {
    return partner == NO_INDEX ? 0 : combine_keys(0, side == OLD ? own : partner);
}

/* One part of a key; 0 if the extent lacks it. */
static uint64_t key_part(const Code *code, Side side, ExtentKind kind, uint32_t index, unsigned part) {
    Extent extent = code->extents[kind][index];
    const char *name = kind == EXTENT_FILE ? code->profile->files[index].path : code->profile->functions[index].name;
    switch (part) {
    case KEY_NAME:
        return name_key(name);
    case KEY_BARE_NAME:
        return bare_name_key(name);
    case KEY_BODY:
        return body_key(code, extent.begin, extent.end);
    case KEY_INNER_BODY:
        return extent.end - extent.begin > 2 ? body_key(code, extent.begin + 1, extent.end) : 0;
    case KEY_FILE: {
        uint32_t file = code->profile->functions[index].file;
        return pair_key(side, file, code->extents[EXTENT_FILE][file].partner);
    }
    default:
        return extent.begin < extent.end ? pair_key(side, extent.begin, code->lines[extent.begin].partner) : 0;
    }
}

static uint64_t extent_key(const Code *code, Side side, ExtentKind kind, uint32_t index, unsigned parts) {
    uint64_t key = 0;
    for (unsigned part = 1; part < IN_ORDER; part *= 2) {
        if (!(parts & part))
            continue;
        uint64_t more = key_part(code, side, kind, index, part);
        if (more == 0)
            return 0;
        key = combine_keys(key, more);
    }
    return key;
}

static void pair_by(Code code[SIDES], ExtentKind kind, unsigned parts) {
    KeyLists keys = extent_key_lists(code, kind);
    for (Side side = OLD; side < SIDES; side++)
        for (uint32_t i = 0; i < keys.count[side]; i++)
            if (code[side].extents[kind][i].partner == NO_INDEX)
                keys.keys[side][i] = extent_key(&code[side], side, kind, i, parts);
    if (parts & IN_ORDER)
        number_repeated_keys(keys);
    pair_by_keys(code, kind, keys);
}

/* The last `depth` names of a path, or null if it has fewer. */
static const char *path_end(const char *path, size_t depth) {
    for (const char *at = path + strlen(path); at > path; at--)
        if (at[-1] == '/' && --depth == 0)
            return at;
    return depth == 1 ? path : NULL;
}

static void pair_by_path_end(Code code[SIDES], size_t depth) {
    KeyLists keys = extent_key_lists(code, EXTENT_FILE);
    for (Side side = OLD; side < SIDES; side++) {
        for (uint32_t i = 0; i < keys.count[side]; i++) {
            const char *end = path_end(code[side].profile->files[i].path, depth);
            if (end && code[side].extents[EXTENT_FILE][i].partner == NO_INDEX)
                keys.keys[side][i] = name_key(end);
        }
    }
    pair_by_keys(code, EXTENT_FILE, keys);
}

void pair_files(Code code[SIDES]) {
    enum { DEEPEST_PATH_END = 16 };
    pair_by(code, EXTENT_FILE, KEY_NAME | KEY_BODY | IN_ORDER);
    pair_by(code, EXTENT_FILE, KEY_NAME | IN_ORDER);
    for (size_t depth = DEEPEST_PATH_END; depth > 1; depth--)
        pair_by_path_end(code, depth);
    pair_by(code, EXTENT_FILE, KEY_BODY);
    pair_by_path_end(code, 1);
    pair_by(code, EXTENT_FILE, KEY_BODY | IN_ORDER);
}

void pair_functions(Code code[SIDES]) {
    static const unsigned steps[] = {
        KEY_NAME | KEY_BODY | KEY_FILE | IN_ORDER,
        KEY_BODY | KEY_FILE, /* the number in a lambda's name changes when one is added before it */
        KEY_NAME | KEY_FILE,
        KEY_NAME | KEY_BODY | IN_ORDER,
        KEY_BODY,
        KEY_NAME,
        KEY_BARE_NAME | KEY_FILE,
        KEY_BARE_NAME,
        KEY_INNER_BODY,
    };
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        pair_by(code, EXTENT_FUNCTION, steps[i]);
}

void pair_functions_by_first_line(Code code[SIDES]) {
    pair_by(code, EXTENT_FUNCTION, KEY_FIRST_LINE | IN_ORDER);
}

/* The new extent that holds the partner of an old line, or NO_INDEX. */
static uint32_t destination(const Code code[SIDES], ExtentKind kind, uint32_t old) {
    uint32_t new = code[OLD].lines[old].partner;
    if (new == NO_INDEX)
        return NO_INDEX;
    return kind == EXTENT_FILE ? code[NEW].lines[new].place.file : code[NEW].lines[new].scope;
}

/* The new extent to which more than half of this one's paired lines went, by Boyer and Moore's majority vote. If
 * there is none, the result is arbitrary, so the caller counts the shared lines. */
static uint32_t likeliest_destination(const Code code[SIDES], ExtentKind kind, Extent extent) {
    uint32_t leader = NO_INDEX, lead = 0;
    for (uint32_t line = extent.begin; line < extent.end; line++) {
        uint32_t vote = destination(code, kind, line);
        if (vote == NO_INDEX)
            continue;
        if (lead == 0)
            leader = vote;
        lead = vote == leader ? lead + 1 : lead - 1;
    }
    return leader;
}

void pair_by_shared_lines(Code code[SIDES], ExtentKind kind) {
    for (uint32_t index = 0; index < code[OLD].extent_count[kind]; index++) {
        Extent old = code[OLD].extents[kind][index];
        uint32_t candidate = old.partner == NO_INDEX ? likeliest_destination(code, kind, old) : NO_INDEX;
        if (candidate == NO_INDEX || code[NEW].extents[kind][candidate].partner != NO_INDEX)
            continue;
        Extent new = code[NEW].extents[kind][candidate];
        uint64_t shared = 0;
        for (uint32_t line = old.begin; line < old.end; line++)
            shared += destination(code, kind, line) == candidate;
        if (4 * shared >= (uint64_t)(old.end - old.begin) + (new.end - new.begin))
            pair_extents(code, kind, index, candidate);
    }
}
