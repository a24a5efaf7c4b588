/* Where a profile holds no calls and no paths, as in mode=counts, the source text still hints at who calls whom. A
 * *mention* is a line with code, not known to have never run, that has a function's name as a word. */
#ifndef PROFMERGE_REPORT_CALLERS_MENTIONS_H
#define PROFMERGE_REPORT_CALLERS_MENTIONS_H

#include "report/analysis/regions.h"
#include "report/callers/target.h"

/* The word by which the source names a function: "get" for "Lexer<...>::get(...) const". It is empty for one that has
 * none, such as an operator or a lambda. The caller frees it. */
char *mention_word(const char *name);
/* Whether some line has this very word before a parenthesis. */
bool source_calls(const View *view, const char *word);

/* The lines that name the target, and the target's lines that name a project function before a parenthesis. Both are
 * ranked by work_measure. The caller frees `items`. */
Regions mentions_of(const View *view, const Target *target);
Regions mentions_in(const View *view, const Target *target);

#endif
