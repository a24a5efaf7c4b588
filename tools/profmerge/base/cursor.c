/* The bounds-checked cursor. */
#include "base/cursor.h"

#include <string.h>

Cursor cursor_over(const void *bytes, size_t size) {
    const unsigned char *start = bytes ? bytes : (const void *)"";
    return (Cursor){.at = start, .end = start + size};
}

size_t cursor_left(const Cursor *cursor) {
    return (size_t)(cursor->end - cursor->at);
}

void cursor_fail(Cursor *cursor) {
    cursor->at = cursor->end;
    cursor->failed = true;
}

const void *cursor_bytes(Cursor *cursor, uint64_t size) {
    if (cursor->failed || size > cursor_left(cursor)) {
        cursor_fail(cursor);
        return NULL;
    }
    const unsigned char *bytes = cursor->at;
    cursor->at += size;
    return bytes;
}

bool cursor_read(Cursor *cursor, void *out, size_t size) {
    const void *bytes = cursor_bytes(cursor, size);
    if (bytes)
        memcpy(out, bytes, size);
    else
        memset(out, 0, size);
    return bytes != NULL;
}

Cursor cursor_part(Cursor *cursor, uint64_t size) {
    const void *bytes = cursor_bytes(cursor, size);
    Cursor part = cursor_over(bytes, bytes ? size : 0);
    part.failed = !bytes;
    return part;
}

uint32_t cursor_u32(Cursor *cursor) {
    uint32_t value = 0;
    cursor_read(cursor, &value, sizeof value);
    return value;
}

uint64_t cursor_u64(Cursor *cursor) {
    uint64_t value = 0;
    cursor_read(cursor, &value, sizeof value);
    return value;
}

uint64_t cursor_uleb(Cursor *cursor) {
    uint64_t value = 0;
    for (unsigned shift = 0; !cursor->failed && cursor->at < cursor->end; shift += 7) {
        unsigned char byte = *cursor->at++;
        if (shift == 63 && byte > 1)
            break;
        value |= (uint64_t)(byte & 0x7fU) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor_fail(cursor);
    return 0;
}

int64_t cursor_zigzag(Cursor *cursor) {
    uint64_t value = cursor_uleb(cursor);
    return (int64_t)((value >> 1) ^ -(value & 1));
}

uint64_t cursor_below(Cursor *cursor, uint64_t limit) {
    uint64_t value = cursor_uleb(cursor);
    if (value < limit)
        return value;
    cursor_fail(cursor);
    return 0;
}

size_t cursor_length(Cursor *cursor, size_t item_size) {
    uint64_t length = cursor_uleb(cursor);
    if (length <= cursor_left(cursor) / item_size)
        return length;
    cursor_fail(cursor);
    return 0;
}
