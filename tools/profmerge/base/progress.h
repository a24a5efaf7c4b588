/* A progress bar on stderr. It shows only on a terminal, and only once the work has taken a
 * moment. There is one at a time, and diagnostics erase it before they print. */
#ifndef PROFMERGE_BASE_PROGRESS_H
#define PROFMERGE_BASE_PROGRESS_H

#include <stddef.h>

/* The label must live until progress_end. */
void progress_begin(const char *label, size_t total);
void progress_step(void);
void progress_end(void);
/* Clears the bar's line; a later step draws it again. */
void progress_erase(void);

#endif
