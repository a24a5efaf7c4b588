/* Takes indentation out of a stretch of source, to leave room for its code. */
#ifndef PROFMERGE_REPORT_ANNOTATE_INDENT_H
#define PROFMERGE_REPORT_ANNOTATE_INDENT_H

#include "profile/source.h"

typedef struct {
    size_t shared;  /* the spaces that every line of code has, and loses */
    size_t divisor; /* of what is left */
    size_t deepest; /* no line keeps more */
} Indent;

/* `room` is the cells that a line can count on, or 0 if there is no limit. If deep lines would not fit, each level
 * shrinks to two spaces. */
Indent indent_of_stretch(Sources *sources, uint32_t file, uint32_t first, uint32_t last, size_t room);
/* A line of that stretch as safe text, with no blanks at its end. The caller frees it. */
char *indent_apply(Indent indent, const char *line);

#endif
