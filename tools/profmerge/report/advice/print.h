/* The report of what is most worth a look. */
#ifndef PROFMERGE_REPORT_ADVICE_PRINT_H
#define PROFMERGE_REPORT_ADVICE_PRINT_H

#include "report/view.h"

/* Shows at most `limit` findings. */
void advise_print(const View *view, size_t limit);

#endif
