/* The function or line that the user asks `callers` about. */
#ifndef PROFMERGE_REPORT_CALLERS_TARGET_H
#define PROFMERGE_REPORT_CALLERS_TARGET_H

#include "report/notes.h"
#include "report/view.h"

typedef enum {
    TARGET_FUNCTION,
    TARGET_LINE,
    TARGET_LIBRARY,
    TARGET_NAME, /* the source calls it, but it is no project function, and no cost was seen in it */
} TargetKind;

typedef struct {
    TargetKind kind;
    const char *name;  /* of the function; for a line, of the one that does the most there */
    uint32_t function; /* that function, or NO_INDEX if it is not the project's */
    Place place;       /* the line, or the one with the function's name */
    bool *functions;   /* by function: whether it is the target, or has code on the target's line */
    Notes others;      /* what else the name fits, though less well */
} Target;

/* `typed` is a function's name as name_matches takes it, FILE:LINE or FILE:LINE:COLUMN. The line with a function's name
 * stands for the function. If there is no such target or more than one, it fails, and `others` lists what the user may
 * have meant. Either way, release the target with target_free. */
bool target_find(const View *view, const char *typed, Target *target, Error *error);
void target_free(Target *target);

/* A library function's name may end with the file that it is in, as in "sort (stl_algo.h)", or be only that, as in
 * "(libm.so.6)". Gives the size of what comes before. */
size_t library_name_size(const char *name);

/* Whether the node is a place where the target ran. */
bool target_has_node(const Target *target, const Node *node);

#endif
