/* Hooks the functions of <lineprof/allocators.h> that allocator.c has left: an allocator's own names, such as
 * mi_malloc, and all those of a second allocator. */
#ifndef LINEPROF_RUNTIME_NAMED_HOOKS_H
#define LINEPROF_RUNTIME_NAMED_HOOKS_H

#include "base/objects.h"

/* `first` is the object whose malloc the process uses. */
void named_hooks_start(const Object *first);

/* Hooks whatever such functions an object defines and are not hooked yet. True if it is an allocator that was not
 * hooked before. No object may be loaded or unloaded meanwhile. Takes the registration lock if need be. */
bool named_hooks_add(const Object *object);

#endif
