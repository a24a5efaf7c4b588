/* Writes unsigned LEB128 numbers, which Protocol Buffers calls varints. cursor.h reads them. */
#ifndef PROFMERGE_BASE_LEB128_H
#define PROFMERGE_BASE_LEB128_H

#include "base/buffer.h"

#include <stdint.h>

static inline void buffer_add_uleb(Buffer *buffer, uint64_t number) {
    unsigned char bytes[10];
    size_t size = 0;
    for (; number > 0x7f; number >>= 7)
        bytes[size++] = (unsigned char)(number | 0x80);
    bytes[size++] = (unsigned char)number;
    buffer_add(buffer, bytes, size);
}

#endif
