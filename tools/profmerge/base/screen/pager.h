/* The user's pager. */
#ifndef PROFMERGE_BASE_SCREEN_PAGER_H
#define PROFMERGE_BASE_SCREEN_PAGER_H

#include <stdbool.h>
#include <stddef.h>

/* Shows the text through $PAGER, or else through less, on the terminal that standard output is, and waits until the
 * user leaves it. Gives false if nothing was shown, because no pager is wanted or it could not be started. */
bool pager_show(const char *text, size_t size);

#endif
