/* The runtime's private memory. */
#include "base/memory.h"

#include <sys/mman.h>

#define ARENA_BYTES ((size_t)256 * 1024)

static char *arena;
static size_t arena_left;

void *memory_map(size_t size) {
    long address = SYS(SYS_mmap, NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
    if (address < 0)
        return NULL;
    /* Most of these mappings are sparse, and a huge page would make them resident. */
    SYS(SYS_madvise, address, size, MADV_NOHUGEPAGE);
    return (void *)address;
}

void memory_unmap(void *pages, size_t size) {
    SYS(SYS_munmap, pages, size);
}

void *memory_take(size_t size) {
    size = round_up(size, ARCH_CACHE_LINE_BYTES);
    if (size > ARENA_BYTES / 4)
        return memory_map(size);
    if (!arena || size > arena_left) {
        char *fresh = memory_map(ARENA_BYTES);
        if (!fresh)
            return NULL;
        arena = fresh;
        arena_left = ARENA_BYTES;
    }
    void *piece = arena;
    arena += size;
    arena_left -= size;
    return piece;
}

void *sparse_make(SparseArray *array, uint32_t index, size_t element_size) {
    if (index >= SPARSE_LIMIT)
        return NULL;
    if (!array->parts[index >> SPARSE_PART_BITS])
        PUBLISH(array->parts[index >> SPARSE_PART_BITS], memory_take(element_size << SPARSE_PART_BITS));
    return sparse_find(array, index, element_size);
}

void memory_reset_in_child(void) {
    arena = NULL; /* another thread may have been taking from it */
}
