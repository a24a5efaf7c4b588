/* Breaks lines that are too long for a terminal. */
#ifndef PROFMERGE_BASE_SCREEN_FOLD_H
#define PROFMERGE_BASE_SCREEN_FOLD_H

#include <stddef.h>

/* Marks the column at which the rest of a broken line starts. Users' text cannot hold it, since text_safe escapes it.
 */
#define FOLD_HANG "\001"

/* Safe text, perhaps with colours, in lines of at most `width` cells; with 0, no line is broken. A line is broken
 * between words if it can be, and goes on at its FOLD_HANG, or else at its own indent. The caller frees the result. */
char *fold_lines(const char *text, size_t width);

#endif
