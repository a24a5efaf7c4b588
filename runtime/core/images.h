/* The instrumented programs and libraries of the process. */
#ifndef LINEPROF_RUNTIME_IMAGES_H
#define LINEPROF_RUNTIME_IMAGES_H

#include "base/objects.h"

#include <lineprof/raw.h>

/* How many bytes of the file an image takes, with its units and one thread's slabs. */
size_t image_bytes(const struct lineprof_image *compiled);

/* Records an image and readies its units for counting. Its description goes into the run's folder, and so does its
 * binary if `keeps_binary` is set. Hold the registration lock, but not the tables' lock. */
void images_add(struct lineprof_image *compiled, bool keeps_binary);

/* Stops using the image's memory, since it may be about to be unloaded. */
void images_finish(struct lineprof_image *compiled);

/* A key that tells a loaded object apart from others that are loaded at the same address before or after it. */
uint64_t object_key(const Object *object);

/* The number of a loaded object's image and its record; 0 and null if it has none. Hold the tables' lock. */
uint32_t images_find(const Object *object, const struct lineprof_raw_image **record);

void images_restart_in_child(void);

#endif
