/* The runtime's private memory. It comes zeroed from the kernel, never from the program's allocator.
 * Each function returns null when there is none. */
#ifndef LINEPROF_RUNTIME_MEMORY_H
#define LINEPROF_RUNTIME_MEMORY_H

#include "base/system.h"

/* Whole pages, which cost nothing until they are touched. Safe anywhere. */
void *memory_map(size_t size);
void memory_unmap(void *pages, size_t size);

/* A piece that is never freed, aligned to a cache line. Hold the tables' lock. */
void *memory_take(size_t size);

/* An array of which only the parts in use take memory. Elements never move. Start it zeroed. */
#define SPARSE_PART_BITS 11
#define SPARSE_LIMIT (UINT32_C(1) << 24)
typedef struct {
    char *parts[SPARSE_LIMIT >> SPARSE_PART_BITS];
} SparseArray;

/* Null if the element's part was never made. Needs no lock. */
ALWAYS_INLINE void *sparse_find(const SparseArray *array, uint32_t index, size_t element_size) {
    char *part = OBSERVE(array->parts[index >> SPARSE_PART_BITS]);
    return part ? part + (index & ((1U << SPARSE_PART_BITS) - 1)) * element_size : NULL;
}

/* Hold the tables' lock. */
void *sparse_make(SparseArray *array, uint32_t index, size_t element_size);

void memory_reset_in_child(void);

#endif
