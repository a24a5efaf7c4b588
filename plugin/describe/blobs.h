/* Writes the blobs of <lineprof/description.h>. */
#ifndef PLUGIN_DESCRIBE_BLOBS_H
#define PLUGIN_DESCRIBE_BLOBS_H

#include "ir/unit.h"

typedef LIST(char) Bytes;

typedef struct {
    Bytes bytes; /* header, payload and padding; the caller frees them */
    uint64_t id;
} Blob;

Blob describe_source(Unit *unit, uint32_t file);
Blob describe_unit(Unit *unit, const uint64_t *source_ids);

#endif
