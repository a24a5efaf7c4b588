/* Pairs files and functions. Each step leaves the pairs that are already made as they are. */
#ifndef PROFMERGE_REPORT_DIFF_MATCHING_EXTENTS_H
#define PROFMERGE_REPORT_DIFF_MATCHING_EXTENTS_H

#include "report/diff/matching/code.h"

/* Pairs files by path, by content, or by how their paths end: old/src/io.c pairs with new/src/io.c if no other
 * unpaired file ends in src/io.c. */
void pair_files(Code code[SIDES]);
/* Pairs functions whose name and body both agree, and then those where either does. Call it after pair_files,
 * because functions with the same name are told apart by their files. */
void pair_functions(Code code[SIDES]);
/* Pairs files or functions that were both renamed and edited, if at least half of their lines are paired with each
 * other. */
void pair_by_shared_lines(Code code[SIDES], ExtentKind kind);
/* Pairs the remaining functions whose first lines are paired. This is for lambdas and the like, whose names say
 * little. */
void pair_functions_by_first_line(Code code[SIDES]);

#endif
