/* Charges heap blocks to the contexts that allocate them. Everything here is safe in a signal handler and leaves
 * errno alone. A block is taken out of the map before it is really freed, since the allocator can then give its
 * address to another thread at once. */
#ifndef LINEPROF_RUNTIME_HEAP_H
#define LINEPROF_RUNTIME_HEAP_H

#include "core/threads.h"

/* Starts recording. `is_glibc` says that every block of the heap comes from glibc's allocator. */
void heap_start(bool is_glibc);

/* Call it after each pause or resume. */
void heap_follow_pause(void);

/* Records a block that has just been allocated, unless it is null. Returns the block. */
void *heap_allocated(void *block, size_t size);

/* Allocates `size` bytes with `real`, which may take fewer arguments than it is given. */
typedef void *(*AllocateFunction)(size_t first, size_t second, size_t third);
void *heap_allocate(size_t first, size_t second, size_t third, size_t size, AllocateFunction real);

/* Frees a block with `real`, which may take fewer arguments than it is given. */
typedef void (*FreeFunction)(void *block, size_t second, size_t third);
void heap_free(void *block, size_t second, size_t third, FreeFunction real);

/* Resizes a block to `size` bytes with `real`, which may take fewer arguments than it is given. A null result means
 * that the call failed and the old block is still there, unless `is_zero` says that the call was asked to free it. */
typedef void *(*ResizeFunction)(void *block, size_t second, size_t third);
void *heap_resize(void *block, size_t second, size_t third, size_t size, bool is_zero, ResizeFunction real);

/* lineprof_runtime.block_allocated and block_freed. */
void heap_block_reported(const void *block, size_t size, enum lineprof_block_source source);
void heap_free_reported(const void *block, enum lineprof_block_source source);

/* Hands in the calling thread's shares as it finishes. It may still allocate and free afterwards. */
void heap_finish_thread(Thread *thread);

void heap_restart_in_child(void);

#endif
