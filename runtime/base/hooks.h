/* Replaces functions of shared libraries throughout the process, from a library that was loaded late.
 *
 * The defining symbol is made to name the replacement, which serves lazy binding, dlsym and libraries
 * yet to be loaded. The addresses that the loader has already filled in are rewritten, so pointers to
 * a function still compare equal. Call all of this from a constructor. */
#ifndef LINEPROF_RUNTIME_HOOKS_H
#define LINEPROF_RUNTIME_HOOKS_H

#include "base/objects.h"

/* Each queues a hook, and stores the replaced function in the pointer that `real` points to. */
void hook_definition(const Definition *definition, const char *name, void *replacement, void *real);
bool hook_libc(const char *name, void *replacement, void *real);

/* Hooks libc's NAME with hooked_NAME, which calls real_NAME. */
#define HOOK_LIBC(name) hook_libc(#name, (void *)hooked_##name, (void *)&real_##name)

/* Installs the queued hooks. False if some page could not be written. */
bool hooks_install(void);

#endif
