/* Notices an allocator that the runtime could not find, because it is linked into a program or library. */
#ifndef PROFMERGE_PROFILE_IMPORT_ALLOCATORS_H
#define PROFMERGE_PROFILE_IMPORT_ALLOCATORS_H

#include "profile/raw/process_file.h"

/* Whether the process's code calls an allocator by a name such as mi_malloc, though the runtime hooked no such name. */
bool allocator_was_missed(const ProcessFile *file);

#endif
