/* Finds out whose allocator the process uses, and hooks it.
 *
 * An allocator in a shared library is hooked. One in the program cannot be, since the program calls it directly; it
 * is measured only if it was compiled with the plugin, which makes it report its blocks. A sanitizer's allocator is
 * left alone.
 *
 * The hooks here are the fast ones, for the names that nearly all allocations use. named_hooks.c has the rest. */
#include "heap/allocator.h"

#include "base/hooks.h"
#include "heap/heap.h"
#include "heap/libraries.h"
#include "heap/named_hooks.h"
#include "store/storage.h"

static enum { GLIBC, OTHER_LIBRARY, IN_PROGRAM, OUT_OF_REACH } allocator;
static bool hooks_failed;

/* Every allocation function takes at most three integers or pointers, so each hook passes on three (see arch.h). */

#define ALLOCATING_HOOK(name, size)                                         \
    static AllocateFunction real_##name;                                    \
    static void *hooked_##name(size_t first, size_t second, size_t third) { \
        return heap_allocate(first, second, third, size, real_##name);      \
    }

#define FREEING_HOOK(name)                                                \
    static FreeFunction real_##name;                                      \
    static void hooked_##name(void *block, size_t second, size_t third) { \
        heap_free(block, second, third, real_##name);                     \
    }

#define RESIZING_HOOK(name, size, is_zero)                                    \
    static ResizeFunction real_##name;                                        \
    static void *hooked_##name(void *block, size_t second, size_t third) {    \
        return heap_resize(block, second, third, size, is_zero, real_##name); \
    }

ALLOCATING_HOOK(malloc, first)
FREEING_HOOK(free)
ALLOCATING_HOOK(calloc, (first * second))
ALLOCATING_HOOK(aligned_alloc, second)
ALLOCATING_HOOK(memalign, second)
ALLOCATING_HOOK(valloc, first)
ALLOCATING_HOOK(pvalloc, first)
RESIZING_HOOK(realloc, second, second == 0)

static int (*real_posix_memalign)(void **, size_t, size_t);

static int hooked_posix_memalign(void **block, size_t alignment, size_t size) {
    int error = real_posix_memalign(block, alignment, size);
    if (!error)
        heap_allocated(*block, size);
    return error;
}

/* glibc and the C++ library build these on the functions above. Other allocators have their own. */
/* clang-format off */
#define EACH_EXTRA(allocating, freeing)                                                                                \
    allocating(mallocx) allocating(_Znwm) allocating(_Znam)                                                            \
    allocating(_ZnwmRKSt9nothrow_t) allocating(_ZnamRKSt9nothrow_t)                                                    \
    allocating(_ZnwmSt11align_val_t) allocating(_ZnamSt11align_val_t)                                                  \
    allocating(_ZnwmSt11align_val_tRKSt9nothrow_t) allocating(_ZnamSt11align_val_tRKSt9nothrow_t)                      \
    freeing(dallocx) freeing(sdallocx) freeing(free_sized) freeing(free_aligned_sized)                                 \
    freeing(_ZdlPv) freeing(_ZdaPv) freeing(_ZdlPvm) freeing(_ZdaPvm)                                                  \
    freeing(_ZdlPvRKSt9nothrow_t) freeing(_ZdaPvRKSt9nothrow_t)                                                        \
    freeing(_ZdlPvSt11align_val_t) freeing(_ZdaPvSt11align_val_t)                                                      \
    freeing(_ZdlPvmSt11align_val_t) freeing(_ZdaPvmSt11align_val_t)                                                    \
    freeing(_ZdlPvSt11align_val_tRKSt9nothrow_t) freeing(_ZdaPvSt11align_val_tRKSt9nothrow_t)
/* clang-format on */

#define SIZE_FIRST_HOOK(name) ALLOCATING_HOOK(name, first)
EACH_EXTRA(SIZE_FIRST_HOOK, FREEING_HOOK)
RESIZING_HOOK(reallocarray, (second * third), second == 0 || third == 0)
RESIZING_HOOK(rallocx, second, false)

/* Hooks the definition that calls reach, unless it is in the program. With `only_in`, it must also be in that
 * library. */
static void hook_first(const char *name, void *replacement, void *real, const Object *only_in) {
    Definition definition;
    if (objects_find(name, &definition) && !object_is_program(&definition.object) &&
        (!only_in || only_in->bias == definition.object.bias))
        hook_definition(&definition, name, replacement, real);
}

#define HOOK(name, only_in) hook_first(#name, (void *)hooked_##name, (void *)&real_##name, only_in)

static void hook_extras(const Object *library) {
#define HOOK_EXTRA(name) HOOK(name, library);
    EACH_EXTRA(HOOK_EXTRA, HOOK_EXTRA)
    HOOK(reallocarray, library);
    HOOK(rallocx, library);
}

/* glibc also exports its functions under these names, for wrappers. As the first allocator it has no wrapper. */
static void hook_glibc_aliases(void) {
#define HOOK_ALIAS(name) hook_libc("__libc_" #name, (void *)hooked_##name, (void *)&real_##name)
    HOOK_ALIAS(malloc);
    HOOK_ALIAS(free);
    HOOK_ALIAS(calloc);
    HOOK_ALIAS(realloc);
    HOOK_ALIAS(memalign);
}

static void classify(const Definition *allocating) {
    Definition freeing, sanitizer;
    if (object_defines(&allocating->object, "__sanitizer_get_allocated_size", &sanitizer) ||
        !objects_find("free", &freeing))
        allocator = OUT_OF_REACH;
    else if (object_is_program(&allocating->object) || object_is_program(&freeing.object))
        allocator = IN_PROGRAM;
    else
        allocator = object_is_libc(&allocating->object) && object_is_libc(&freeing.object) ? GLIBC : OTHER_LIBRARY;
}

void allocator_queue_hooks(void) {
    Definition definition;
    allocator = OUT_OF_REACH;
    if (objects_find("malloc", &definition))
        classify(&definition);
    if (allocator == OUT_OF_REACH)
        return;
    HOOK(malloc, NULL);
    HOOK(free, NULL);
    HOOK(calloc, NULL);
    HOOK(realloc, NULL);
    HOOK(aligned_alloc, NULL);
    HOOK(memalign, NULL);
    HOOK(posix_memalign, NULL);
    HOOK(valloc, NULL);
    HOOK(pvalloc, NULL);
    if (allocator == OTHER_LIBRARY)
        hook_extras(&definition.object);
    else if (allocator == GLIBC)
        hook_glibc_aliases();
    named_hooks_start(&definition.object);
    libraries_queue_hooks();
}

void allocator_start(bool is_hooked) {
    hooks_failed = !is_hooked;
    if (is_hooked && (allocator == GLIBC || allocator == OTHER_LIBRARY))
        heap_start(allocator == GLIBC);
    else
        storage_note_loss(LINEPROF_LOST_HEAP);
}

void allocator_meet_own(void) {
    if (allocator != IN_PROGRAM || hooks_failed)
        return;
    /* A library's constructor may have started the runtime before the program could say this. */
    __atomic_fetch_and(&storage_header->losses, ~(uint32_t)LINEPROF_LOST_HEAP, __ATOMIC_RELAXED);
    heap_start(false);
}
