/* The short summary with which `run` and `watch` end. */
#ifndef PROFMERGE_REPORT_SUMMARY_AFTER_RUN_H
#define PROFMERGE_REPORT_SUMMARY_AFTER_RUN_H

#include "report/view.h"

/* `folder` is where the run is recorded; null if it is not. */
void run_summary_print(const View *view, const char *folder);

#endif
