/* The instrumented programs and libraries of the process. */
#ifndef LINEPROF_RUNTIME_IMAGES_H
#define LINEPROF_RUNTIME_IMAGES_H

#include "base/objects.h"

#include <lineprof/raw.h>

/* What the file needs for an image, its units, and one thread's slabs. */
size_t image_bytes(const struct lineprof_image *compiled);

/* Keeps the image's description, and its binary if samples will need that, and readies its units.
 * One thread at a time; do not hold the tables' lock. */
void images_add(struct lineprof_image *compiled, bool keeps_binary);

/* The image may be about to be unloaded. */
void images_finish(struct lineprof_image *compiled);

/* Tells a loaded object from others that were, or will be, at its address. */
uint64_t object_key(const Object *object);

/* The number of a loaded object's image and its record; 0 and null if it has none. Hold the tables' lock. */
uint32_t images_find(const Object *object, const struct lineprof_raw_image **record);

void images_restart_in_child(void);

#endif
