/* Pairs files and functions. Each step leaves the pairs that are already made as they are. */
#ifndef PROFMERGE_REPORT_DIFF_MATCHING_EXTENTS_H
#define PROFMERGE_REPORT_DIFF_MATCHING_EXTENTS_H

#include "report/diff/matching/code.h"

/* By path, by content, and by the longest end of a path that one file of each side has. */
void pair_files(Code code[SIDES]);
/* By name and body, then by either. Call it after pair_files, which tells like-named functions apart. */
void pair_functions(Code code[SIDES]);
/* Those that were renamed and edited: most of their lines are paired with each other. */
void pair_by_shared_lines(Code code[SIDES], ExtentKind kind);
/* Lambdas and the like, whose names say little: the lines on which they begin are paired. */
void pair_functions_by_first_line(Code code[SIDES]);

#endif
