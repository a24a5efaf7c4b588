/* Serves the images that dlmopen has put in a namespace of their own.
 *
 * The process has one runtime, in the program's namespace. Each other namespace has its own copy of libc, with its own
 * fork handlers, exit handlers and environment, and none of the runtime's hooks. Its allocator is not measured. */
#ifndef LINEPROF_RUNTIME_NAMESPACES_H
#define LINEPROF_RUNTIME_NAMESPACES_H

#include <stdbool.h>

/* Starts following the libc of the namespace that holds an address, unless that has been done. Hold the registration
 * lock, and install any queued hooks first. */
void namespace_follow(const void *inside);

/* Whether the process has ever had a second namespace, with or without an instrumented image in it. */
bool namespaces_were_used(void);

#endif
