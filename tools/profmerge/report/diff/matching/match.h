/* Finds, from two profiles alone, which files, functions and lines of a new build are those of an old one. */
#ifndef PROFMERGE_REPORT_DIFF_MATCHING_MATCH_H
#define PROFMERGE_REPORT_DIFF_MATCHING_MATCH_H

#include "profile/model.h"

typedef enum { OLD, NEW, SIDES } Side;

static inline Side other_side(Side side) {
    return side == OLD ? NEW : OLD;
}

static inline const char *side_name(Side side) {
    return side == OLD ? "old" : "new";
}

/* What became of a line's text. */
typedef enum {
    LINE_SAME,   /* the same code, wherever it now stands and however it is indented or commented */
    LINE_EDITED, /* paired with its earlier self */
    LINE_ADDED,
    LINE_REMOVED,
    LINE_NO_CODE, /* blank, or known to be only a comment: never paired */
} LineStatus;

typedef struct {
    LineStatus status;
    Place place; /* on the other side; its file is NO_INDEX unless the line is the same or edited */
} LinePartner;

typedef struct Matching Matching;

/* Borrows the profiles, which must outlive the result. Free it with matching_free. */
Matching *match_profiles(const Profile *old, const Profile *new);
void matching_free(Matching *matching);

/* Each takes something of `side` and gives its partner on the other side, or NO_INDEX. Pairs are one to one. */
uint32_t file_partner(const Matching *matching, Side side, uint32_t file);
uint32_t function_partner(const Matching *matching, Side side, uint32_t function);
LinePartner line_partner(const Matching *matching, Side side, Place place);

#endif
