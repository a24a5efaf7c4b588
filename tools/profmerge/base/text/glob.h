/* Matching paths against patterns. */
#ifndef PROFMERGE_BASE_TEXT_GLOB_H
#define PROFMERGE_BASE_TEXT_GLOB_H

#include <stdbool.h>
#include <stddef.h>

/* A shell pattern in which `*` also matches slashes. It may match the whole path, or a part of
 * it between slashes: "main.c", "*.h", "src/parse.c" and "vendor" all work as one would hope. */
bool glob_matches(const char *pattern, const char *path);
bool glob_matches_any(const char *const *patterns, size_t count, const char *path);

#endif
