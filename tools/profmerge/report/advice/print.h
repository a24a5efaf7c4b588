/* The report of what is most worth a look. */
#ifndef PROFMERGE_REPORT_ADVICE_PRINT_H
#define PROFMERGE_REPORT_ADVICE_PRINT_H

#include "report/view.h"

enum { ADVISE_DEFAULT_LIMIT = 10 };

void advise_print(const View *view, size_t limit);
/* Release with cJSON_Delete. */
cJSON *advise_json(const View *view, size_t limit);

#endif
