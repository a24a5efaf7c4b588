/* One side's source as the matcher sees it: the lines that hold code, of all files, in one array.
 * The matcher records the pairs that it finds here. */
#ifndef PROFMERGE_REPORT_DIFF_MATCHING_CODE_H
#define PROFMERGE_REPORT_DIFF_MATCHING_CODE_H

#include "report/diff/matching/match.h"

typedef enum { ROLE_PLAIN, ROLE_LOOP, ROLE_FUNCTION_NAME } Role;

typedef struct {
    uint64_t key; /* equal for lines with the same code */
    Place place;
    uint32_t partner; /* a line of the other side, or NO_INDEX */
    uint32_t scope;   /* the outermost function that spans the line, or NO_INDEX */
    uint32_t row;     /* in the profile's `lines`, or NO_INDEX */
    Role role;
    const char *text; /* without comments and blanks, in Code.text; not terminated */
    size_t text_size;
} CodeLine;

/* A file or a function. */
typedef struct {
    uint32_t begin, end; /* its part of Code.lines */
    uint32_t partner;
} Extent;

typedef enum { EXTENT_FILE, EXTENT_FUNCTION, EXTENT_KINDS } ExtentKind;

typedef struct {
    const Profile *profile;
    /* With text, a line's key ignores comments and blanks. Without text, it comes from the profile's fingerprint of
     * the line, which ignores only indentation. */
    bool has_text;
    char *text;
    size_t text_size;
    CodeLine *lines;
    size_t line_count;
    Extent *extents[EXTENT_KINDS]; /* indexed as in the profile */
    size_t extent_count[EXTENT_KINDS];
} Code;

/* Uses text only if both profiles hold all of theirs. Borrows the profiles. */
void code_read(Code code[SIDES], const Profile *old, const Profile *new);
void code_free(Code code[SIDES]);

/* The index in `lines`, or NO_INDEX if the line holds no code. */
uint32_t code_find(const Code *code, Place place);
/* Whether the two lines have the same count per run. */
bool ran_equally_often(const Code code[SIDES], uint32_t old, uint32_t new);

static inline bool is_paired(const Code *code, uint32_t line) {
    return code->lines[line].partner != NO_INDEX;
}

static inline void pair_lines(Code code[SIDES], uint32_t old, uint32_t new) {
    code[OLD].lines[old].partner = new;
    code[NEW].lines[new].partner = old;
}

/* Indexes into Code.lines, ascending. Whoever makes a list frees `lines`. */
typedef struct {
    uint32_t *lines;
    size_t count;
} LineList;

static inline LineList list_part(LineList list, size_t begin, size_t end) {
    return (LineList){list.lines + begin, end - begin};
}

/* The lines of an extent that have this scope. */
LineList list_scope(const Code *code, Extent extent, uint32_t scope);
/* Those of a list that have no partner yet. */
LineList list_unpaired(const Code *code, LineList list);

#endif
