/* The runtime's own copies of the string functions that it and the compiler call. They are not exported.
 *
 * The ones that the process already has will not do. They may be the program's own, whose lines would then count our
 * calls. Or they may be a sanitizer's, which would report errors on memory that it does not know. */
#include "arch/arch.h"

#include <string.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved */

void *memcpy(void *restrict to, const void *restrict from, size_t size) {
    arch_copy_bytes(to, from, size);
    return to;
}

void *memset(void *to, int byte, size_t size) {
    arch_fill_bytes(to, byte, size);
    return to;
}

size_t strlen(const char *text) {
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

int strncmp(const char *left, const char *right, size_t limit) {
    for (size_t i = 0; i < limit; i++)
        if (left[i] != right[i] || !left[i])
            return (unsigned char)left[i] - (unsigned char)right[i];
    return 0;
}

int strcmp(const char *left, const char *right) {
    while (*left && *left == *right) {
        left++;
        right++;
    }
    return (unsigned char)*left - (unsigned char)*right;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
