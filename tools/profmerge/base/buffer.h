/* A growing run of bytes. Start from `Buffer buffer = {0}`. */
#ifndef PROFMERGE_BASE_BUFFER_H
#define PROFMERGE_BASE_BUFFER_H

#include "base/memory.h"

typedef struct {
    char *data; /* followed by a zero byte; null until something is added */
    size_t size, capacity;
} Buffer;

/* Makes room for `extra` more bytes and the zero after them. */
void buffer_reserve(Buffer *buffer, size_t extra);
void buffer_add(Buffer *buffer, const void *bytes, size_t size);
void buffer_add_text(Buffer *buffer, const char *text);
void buffer_add_char(Buffer *buffer, char c);
PRINTF_LIKE(2, 3) void buffer_format(Buffer *buffer, const char *format, ...);

/* The contents as a string, valid until the next change. */
const char *buffer_text(const Buffer *buffer);
/* Hands the contents to the caller, who frees them, and leaves the buffer empty. Never null. */
char *buffer_take(Buffer *buffer);
void buffer_clear(Buffer *buffer);
void buffer_free(Buffer *buffer);

#endif
