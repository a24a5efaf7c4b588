/* Reads untrusted bytes. A read past the end sets `failed`, and it and every later read give zero
 * or null, so a reader may check once after several reads. Numbers are little-endian. */
#ifndef PROFMERGE_BASE_CURSOR_H
#define PROFMERGE_BASE_CURSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const unsigned char *at, *end;
    bool failed;
} Cursor;

Cursor cursor_over(const void *bytes, size_t size);
size_t cursor_left(const Cursor *cursor);
void cursor_fail(Cursor *cursor);

/* The next `size` bytes, in place and not aligned. */
const void *cursor_bytes(Cursor *cursor, uint64_t size);
/* Copies the next `size` bytes, or zeros on failure. */
bool cursor_read(Cursor *cursor, void *out, size_t size);
/* A cursor over the next `size` bytes. */
Cursor cursor_part(Cursor *cursor, uint64_t size);

uint32_t cursor_u32(Cursor *cursor);
uint64_t cursor_u64(Cursor *cursor);
uint64_t cursor_uleb(Cursor *cursor);
int64_t cursor_zigzag(Cursor *cursor);
/* An unsigned LEB128 number that must be below `limit`. */
uint64_t cursor_below(Cursor *cursor, uint64_t limit);
/* Reads the LEB128 length of a list whose items take at least `item_size` (1 or more) bytes each. It fails if that
 * many items cannot fit in the remaining bytes, so the caller can safely allocate for them. */
size_t cursor_length(Cursor *cursor, size_t item_size);

#endif
