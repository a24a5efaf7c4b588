/* Matching paths against patterns. */
#ifndef PROFMERGE_BASE_TEXT_GLOB_H
#define PROFMERGE_BASE_TEXT_GLOB_H

#include <stdbool.h>

/* Matches a shell pattern in which `*` also matches slashes. The pattern may match the whole path, or a part of it
 * between slashes. So "parse.c", "*.c", "src/parse.c" and "app" all match /home/app/src/parse.c. */
bool glob_matches(const char *pattern, const char *path);

#endif
