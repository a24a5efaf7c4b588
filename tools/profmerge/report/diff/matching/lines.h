/* Pairs lines. Each step leaves the pairs that are already made as they are. */
#ifndef PROFMERGE_REPORT_DIFF_MATCHING_LINES_H
#define PROFMERGE_REPORT_DIFF_MATCHING_LINES_H

#include "report/diff/matching/code.h"

/* Pairs the lines with the same code in two lists that belong together, such as those of one function, whether or
 * not they moved within it. */
void pair_equal_lines(Code code[SIDES], const LineList lists[SIDES]);
/* Pairs code that moved to anywhere in the program. A short line could be equal by chance, so it takes a long line
 * or several in a row. */
void pair_moved_lines(Code code[SIDES]);
/* Pairs the remaining lines of two lists that belong together, where a new line resembles an old one or stands in
 * its place. */
void pair_edited_lines(Code code[SIDES], const LineList lists[SIDES]);

#endif
