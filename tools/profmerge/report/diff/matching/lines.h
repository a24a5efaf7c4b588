/* Pairs lines. Each step leaves the pairs that are already made as they are. */
#ifndef PROFMERGE_REPORT_DIFF_MATCHING_LINES_H
#define PROFMERGE_REPORT_DIFF_MATCHING_LINES_H

#include "report/diff/matching/code.h"

/* The lines with the same code in two lists that belong together, such as a function's, moved or not. */
void pair_equal_lines(Code code[SIDES], const LineList lists[SIDES]);
/* Code that moved anywhere. This asks for more evidence than a short line gives by itself. */
void pair_moved_lines(Code code[SIDES]);
/* What is left of two lists that belong together, where a line is like another or stands in its place. */
void pair_edited_lines(Code code[SIDES], const LineList lists[SIDES]);

#endif
