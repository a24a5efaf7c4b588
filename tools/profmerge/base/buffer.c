/* A growing run of bytes. */
#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void buffer_reserve(Buffer *buffer, size_t extra) {
    size_t needed = buffer->size + extra + 1;
    if (buffer->data && needed <= buffer->capacity)
        return;
    buffer->capacity = needed > 2 * buffer->capacity ? needed + 32 : 2 * buffer->capacity;
    buffer->data = xreallocarray(buffer->data, buffer->capacity, 1);
    buffer->data[buffer->size] = '\0';
}

void buffer_add(Buffer *buffer, const void *bytes, size_t size) {
    buffer_reserve(buffer, size);
    if (size > 0)
        memcpy(buffer->data + buffer->size, bytes, size);
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
}

void buffer_add_text(Buffer *buffer, const char *text) {
    buffer_add(buffer, text, strlen(text));
}

void buffer_add_char(Buffer *buffer, char c) {
    buffer_add(buffer, &c, 1);
}

void buffer_format(Buffer *buffer, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *text = xvformat(format, values);
    va_end(values);
    buffer_add_text(buffer, text);
    free(text);
}

const char *buffer_text(const Buffer *buffer) {
    return buffer->data ? buffer->data : "";
}

char *buffer_take(Buffer *buffer) {
    char *data = buffer->data ? buffer->data : xstrdup("");
    *buffer = (Buffer){0};
    return data;
}

void buffer_clear(Buffer *buffer) {
    buffer->size = 0;
    if (buffer->data)
        buffer->data[0] = '\0';
}

void buffer_free(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}
