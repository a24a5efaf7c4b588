// An allocator whose functions call one another, and whose blocks are aligned to only 8 bytes.
#include <string.h>

static size_t arena[1 << 17], used;

void *malloc(size_t size) {
    size_t *header = &arena[used];
    *header = size;
    used += 1 + (size + sizeof size - 1) / sizeof size;
    return header + 1;
}

void free(void *block) {
    if (block)
        ((size_t *)block)[-1] = 0;
}

void *calloc(size_t count, size_t size) {
    return malloc(count * size);
}

void *realloc(void *block, size_t size) {
    void *moved = malloc(size);
    if (block) {
        size_t old_size = ((size_t *)block)[-1];
        memcpy(moved, block, old_size < size ? old_size : size);
        free(block);
    }
    return moved;
}
