/* The files that all runs of one build share: an image's description and its binary. Each function
 * leaves alone a file that is already there, and returns 0 or -errno. Safe in a signal handler. */
#ifndef LINEPROF_RUNTIME_BUILDS_H
#define LINEPROF_RUNTIME_BUILDS_H

#include "base/system.h"

long builds_keep_description(long folder, uint64_t key, const void *blobs, size_t size);

/* Links to the file at `path`, or copies it. */
long builds_keep_binary(long folder, uint64_t key, const char *path);

#endif
