/* The report of lines whose live bytes grow, and apart from them those that only hold memory. */
#ifndef PROFMERGE_REPORT_LEAKS_H
#define PROFMERGE_REPORT_LEAKS_H

#include "report/view.h"

/* The heap must have been measured. `limit` bounds each list. */
void leaks_print(const View *view, size_t limit);

#endif
