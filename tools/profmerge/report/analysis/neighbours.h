/* What each line was called from and what it called, with the cost that passed between the two. */
#ifndef PROFMERGE_REPORT_ANALYSIS_NEIGHBOURS_H
#define PROFMERGE_REPORT_ANALYSIS_NEIGHBOURS_H

#include "profile/model.h"

/* A link joins a calling line to one thing that it called. It holds the cost of those calls, with callees, summed
 * over all calling paths. Recursion counts once. */
typedef struct {
    uint32_t node; /* the first node that such a call reached; its parent is the calling line */
    Amounts values;
} Link;

/* What a link leads to. With LINK_TO_LINE there is a link to each project line that the calls reached. With
 * LINK_TO_FUNCTION there is one to each function that was called, library functions included. */
typedef enum { LINK_TO_LINE, LINK_TO_FUNCTION } LinkTarget;

/* The links that carried any cost. Only the wanted measures are filled in. The caller frees them. */
Link *links_of(const Profile *profile, LinkTarget target, MeasureSet wanted, size_t *count);

#endif
