/* Allocation that exits on failure. */
#include "base/memory.h"

#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Noreturn void out_of_memory(void) {
    (void)fputs("profmerge: error: out of memory; give it fewer inputs at a time, or more memory\n", stderr);
    exit(STATUS_BAD_INPUT);
}

static void *checked(void *block) {
    if (!block)
        out_of_memory();
    return block;
}

void *xmalloc(size_t size) {
    return checked(malloc(size ? size : 1));
}

void *xcalloc(size_t count, size_t size) {
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *xreallocarray(void *block, size_t count, size_t size) {
    return checked(reallocarray(block, count ? count : 1, size ? size : 1));
}

char *xstrdup(const char *text) {
    return checked(strdup(text));
}

char *xstrndup(const char *text, size_t size) {
    return checked(strndup(text, size));
}

char *xformat(const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *text = xvformat(format, values);
    va_end(values);
    return text;
}

char *xvformat(const char *format, va_list values) {
    char *text = NULL;
    return checked(vasprintf(&text, format, values) < 0 ? NULL : text);
}

void *xcopy(const void *items, size_t count, size_t size) {
    void *copy = xreallocarray(NULL, count, size);
    if (count > 0)
        memcpy(copy, items, count * size);
    return copy;
}

void array_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    size_t in_order = 1;
    for (const char *item = items; in_order < count && compare(item, item + size) <= 0; item += size)
        in_order++;
    if (in_order < count)
        qsort(items, count, size, compare);
}

size_t array_count_up_to(const void *items, size_t count, size_t size, uint64_t limit) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (*(const uint64_t *)((const char *)items + (middle * size)) <= limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void strings_free(char **strings, size_t count) {
    for (size_t i = 0; strings && i < count; i++)
        free(strings[i]);
    free((void *)strings);
}
