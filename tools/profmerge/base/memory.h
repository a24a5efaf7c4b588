/* Allocation that exits with status 2 on failure, and growable arrays. Release with free(). */
#ifndef PROFMERGE_BASE_MEMORY_H
#define PROFMERGE_BASE_MEMORY_H

#include <assert.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* None of these returns null, even for a size of 0. */
__attribute__((returns_nonnull)) void *xmalloc(size_t size);
__attribute__((returns_nonnull)) void *xcalloc(size_t count, size_t size);
__attribute__((returns_nonnull)) void *xreallocarray(void *block, size_t count, size_t size);
__attribute__((returns_nonnull)) char *xstrdup(const char *text);
__attribute__((returns_nonnull)) char *xstrndup(const char *text, size_t size);
__attribute__((returns_nonnull)) PRINTF_LIKE(1, 2) char *xformat(const char *format, ...);
__attribute__((returns_nonnull)) PRINTF_LIKE(1, 0) char *xvformat(const char *format, va_list values);
__attribute__((returns_nonnull)) void *xcopy(const void *items, size_t count, size_t size);

/* Appends a zeroed item to the array `items` of `count` items, and gives a pointer to it:
 *
 *     Row *rows = NULL;
 *     size_t count = 0;
 *     ARRAY_PUSH(rows, count)->line = 7;
 *
 * The capacity is the next power of two, so the array must have grown only through ARRAY_PUSH.
 * Lowering `count` is fine. Earlier pointers into the array become invalid. */
#define ARRAY_PUSH(items, count) ((items) = array_grow((items), (count), sizeof *(items)), &(items)[(count)++])

static inline void *array_grow(void *items, size_t count, size_t size) {
    if ((count & (count - 1)) == 0)
        items = xreallocarray(items, count ? 2 * count : 1, size);
    assert(items && "the first push, with a count of 0, allocates the array");
    memset((char *)items + (count * size), 0, size);
    return items;
}

/* qsort that accepts a null array of no items, and is quick on a sorted one. */
void array_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

/* For sorting or searching an array of strings, or of structs that start with one. */
static inline int compare_texts_at(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Finds a name in such an array that is sorted, or gives null. The array may be null if it is empty. */
static inline void *array_find_named(const void *items, size_t count, size_t size, const char *name) {
    return count ? bsearch((const void *)&name, items, count, size, compare_texts_at) : NULL;
}

/* Searches an array of structs that start with a uint64_t and are sorted by it. Gives how many of them start with
 * `limit` or less. */
size_t array_count_up_to(const void *items, size_t count, size_t size, uint64_t limit);

/* Frees each string, then the array. */
void strings_free(char **strings, size_t count);

#endif
