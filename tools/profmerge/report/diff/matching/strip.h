/* Reduces C or C++ source, a line at a time, to its code: no comments, and no blanks outside literals. */
#ifndef PROFMERGE_REPORT_DIFF_MATCHING_STRIP_H
#define PROFMERGE_REPORT_DIFF_MATCHING_STRIP_H

#include <stddef.h>

/* What one line leaves open for the next. Start each file from `Stripper stripper = {0}`. */
typedef struct {
    enum { IN_CODE, IN_BLOCK_COMMENT, IN_LINE_COMMENT, IN_RAW_STRING } state;
    char raw_end[20]; /* what ends the open raw string */
} Stripper;

/* Writes the line's code to `out`, which has room for the whole line, and returns its size. */
size_t strip_line(Stripper *stripper, const char *line, char *out);

#endif
