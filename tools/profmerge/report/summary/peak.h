/* The summary's account of who held the memory at the heap's peak. Without at_peak_bytes these print nothing. */
#ifndef PROFMERGE_REPORT_SUMMARY_PEAK_H
#define PROFMERGE_REPORT_SUMMARY_PEAK_H

#include "base/buffer.h"
#include "report/view.h"

/* Adds ", held by a.c:3 (80.0%), b.c:7 (19.5%)" to a sentence. */
void peak_name_holders(const View *view, Buffer *sentence);
/* Prints a table of the largest holders. */
void peak_print_holders(const View *view, size_t limit);
/* Adds "peak_holders", which is null if they are not known. */
void peak_add_holders(const View *view, cJSON *heap);

#endif
