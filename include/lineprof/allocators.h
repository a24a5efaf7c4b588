/* The functions of the allocators that lineprof knows: glibc, jemalloc, mimalloc and tcmalloc. The runtime hooks
 * those that a shared library defines. profmerge looks for calls to ones that the runtime did not find.
 *
 * A function's name is a *prefix* and a *stem*. A stem takes the same arguments after every prefix, except that a
 * function with the prefix mi_heap_ takes a heap before them. */
#ifndef LINEPROF_ALLOCATORS_H
#define LINEPROF_ALLOCATORS_H

#include <stdint.h>

enum lineprof_prefix {
    LINEPROF_PREFIX_GLIBC, /* none, in glibc, which builds functions such as strdup on whatever malloc is in use */
    LINEPROF_PREFIX_NONE,  /* none, in any other library */
    LINEPROF_PREFIX_LIBC,
    LINEPROF_PREFIX_JE, /* this and those after it are an allocator's *own names* */
    LINEPROF_PREFIX_TC,
    LINEPROF_PREFIX_MI,
    LINEPROF_PREFIX_MI_HEAP,
    LINEPROF_PREFIX_LIMIT
};

static const char lineprof_prefixes[LINEPROF_PREFIX_LIMIT][12] = {"", "", "__libc_", "je_", "tc_", "mi_", "mi_heap_"};

enum lineprof_action {
    LINEPROF_ALLOCATES,
    LINEPROF_COPIES_TEXT,      /* allocates a string */
    LINEPROF_COPIES_WIDE_TEXT, /* the same, with 16-bit characters */
    LINEPROF_RESIZES,          /* a null result is a failure, unless the size is 0 */
    LINEPROF_RESIZES_OR_FREES, /* a failure frees the block */
    LINEPROF_RESIZES_OR_KEEPS, /* a null result always leaves the block as it was */
    LINEPROF_RESIZES_IN_PLACE, /* jemalloc's xallocx */
    LINEPROF_FREES,
    LINEPROF_DESTROYS_HEAP,
    LINEPROF_CONTROLS, /* jemalloc's mallctl, which can discard an arena's blocks */
};

/* `parameters` has a letter for each argument, up to the last one that matters:
 *
 *     s   a factor of the size
 *     p   the block that is resized or freed
 *     o   where the block is stored; the function then returns 0 for success
 *     b   the caller's own buffer; the function allocates only if this is null
 *     -   anything else */
struct lineprof_stem {
    char name[36], parameters[4];
    uint8_t action, prefixes; /* the second has a bit for each lineprof_prefix that the stem can follow */
};

#define GLIBC (1 << LINEPROF_PREFIX_GLIBC | 1 << LINEPROF_PREFIX_LIBC)
#define PLAIN (1 << LINEPROF_PREFIX_NONE)
#define JE (1 << LINEPROF_PREFIX_JE)
#define TC (1 << LINEPROF_PREFIX_TC)
#define MI (1 << LINEPROF_PREFIX_MI)
#define HEAP (1 << LINEPROF_PREFIX_MI_HEAP)
#define ALL (GLIBC | PLAIN | JE | TC | MI)

static const struct lineprof_stem lineprof_stems[] = {
    {"malloc", "s", LINEPROF_ALLOCATES, ALL | HEAP},
    {"calloc", "ss", LINEPROF_ALLOCATES, ALL | HEAP},
    {"realloc", "ps", LINEPROF_RESIZES, ALL | HEAP},
    {"free", "p", LINEPROF_FREES, ALL},
    {"cfree", "p", LINEPROF_FREES, ALL},
    {"free_sized", "p", LINEPROF_FREES, PLAIN | JE | TC},
    {"free_aligned_sized", "p", LINEPROF_FREES, PLAIN | JE},
    {"aligned_alloc", "-s", LINEPROF_ALLOCATES, ALL},
    {"memalign", "-s", LINEPROF_ALLOCATES, ALL},
    {"posix_memalign", "o-s", LINEPROF_ALLOCATES, ALL},
    {"valloc", "s", LINEPROF_ALLOCATES, ALL},
    {"pvalloc", "s", LINEPROF_ALLOCATES, ALL},
    {"reallocarray", "pss", LINEPROF_RESIZES, PLAIN | MI},
    {"reallocarr", "oss", LINEPROF_RESIZES, PLAIN | MI},
    {"reallocf", "ps", LINEPROF_RESIZES_OR_FREES, PLAIN | MI | HEAP},
    {"strdup", "", LINEPROF_COPIES_TEXT, PLAIN | MI | HEAP},
    {"strndup", "", LINEPROF_COPIES_TEXT, PLAIN | MI | HEAP},
    {"realpath", "-b", LINEPROF_COPIES_TEXT, MI | HEAP},
    {"vfree", "p", LINEPROF_FREES, PLAIN},
    {"_aligned_malloc", "-s", LINEPROF_ALLOCATES, PLAIN},
    {"__posix_memalign", "o-s", LINEPROF_ALLOCATES, PLAIN},

    /* operator new and operator delete */
    {"_Znwm", "s", LINEPROF_ALLOCATES, PLAIN},
    {"_Znam", "s", LINEPROF_ALLOCATES, PLAIN},
    {"_ZnwmRKSt9nothrow_t", "s", LINEPROF_ALLOCATES, PLAIN},
    {"_ZnamRKSt9nothrow_t", "s", LINEPROF_ALLOCATES, PLAIN},
    {"_ZnwmSt11align_val_t", "s", LINEPROF_ALLOCATES, PLAIN},
    {"_ZnamSt11align_val_t", "s", LINEPROF_ALLOCATES, PLAIN},
    {"_ZnwmSt11align_val_tRKSt9nothrow_t", "s", LINEPROF_ALLOCATES, PLAIN},
    {"_ZnamSt11align_val_tRKSt9nothrow_t", "s", LINEPROF_ALLOCATES, PLAIN},
    {"_ZdlPv", "p", LINEPROF_FREES, PLAIN},
    {"_ZdaPv", "p", LINEPROF_FREES, PLAIN},
    {"_ZdlPvm", "p", LINEPROF_FREES, PLAIN},
    {"_ZdaPvm", "p", LINEPROF_FREES, PLAIN},
    {"_ZdlPvRKSt9nothrow_t", "p", LINEPROF_FREES, PLAIN},
    {"_ZdaPvRKSt9nothrow_t", "p", LINEPROF_FREES, PLAIN},
    {"_ZdlPvSt11align_val_t", "p", LINEPROF_FREES, PLAIN},
    {"_ZdaPvSt11align_val_t", "p", LINEPROF_FREES, PLAIN},
    {"_ZdlPvmSt11align_val_t", "p", LINEPROF_FREES, PLAIN},
    {"_ZdaPvmSt11align_val_t", "p", LINEPROF_FREES, PLAIN},
    {"_ZdlPvSt11align_val_tRKSt9nothrow_t", "p", LINEPROF_FREES, PLAIN},
    {"_ZdaPvSt11align_val_tRKSt9nothrow_t", "p", LINEPROF_FREES, PLAIN},

    /* jemalloc */
    {"mallocx", "s", LINEPROF_ALLOCATES, PLAIN | JE},
    {"rallocx", "ps", LINEPROF_RESIZES_OR_KEEPS, PLAIN | JE},
    {"xallocx", "ps", LINEPROF_RESIZES_IN_PLACE, PLAIN | JE},
    {"dallocx", "p", LINEPROF_FREES, PLAIN | JE},
    {"sdallocx", "p", LINEPROF_FREES, PLAIN | JE},
    {"mallctl", "", LINEPROF_CONTROLS, PLAIN | JE},
    {"mallctlnametomib", "", LINEPROF_CONTROLS, PLAIN | JE},

    /* tcmalloc, some of them shared with mimalloc */
    {"malloc_skip_new_handler", "s", LINEPROF_ALLOCATES, TC},
    {"new", "s", LINEPROF_ALLOCATES, TC | MI},
    {"new_nothrow", "s", LINEPROF_ALLOCATES, TC | MI},
    {"new_aligned", "s", LINEPROF_ALLOCATES, TC | MI},
    {"new_aligned_nothrow", "s", LINEPROF_ALLOCATES, TC | MI},
    {"newarray", "s", LINEPROF_ALLOCATES, TC},
    {"newarray_nothrow", "s", LINEPROF_ALLOCATES, TC},
    {"newarray_aligned", "s", LINEPROF_ALLOCATES, TC},
    {"newarray_aligned_nothrow", "s", LINEPROF_ALLOCATES, TC},
    {"delete", "p", LINEPROF_FREES, TC},
    {"delete_sized", "p", LINEPROF_FREES, TC},
    {"delete_nothrow", "p", LINEPROF_FREES, TC},
    {"delete_aligned", "p", LINEPROF_FREES, TC},
    {"delete_sized_aligned", "p", LINEPROF_FREES, TC},
    {"delete_aligned_nothrow", "p", LINEPROF_FREES, TC},
    {"deletearray", "p", LINEPROF_FREES, TC},
    {"deletearray_sized", "p", LINEPROF_FREES, TC},
    {"deletearray_nothrow", "p", LINEPROF_FREES, TC},
    {"deletearray_aligned", "p", LINEPROF_FREES, TC},
    {"deletearray_sized_aligned", "p", LINEPROF_FREES, TC},
    {"deletearray_aligned_nothrow", "p", LINEPROF_FREES, TC},

    /* mimalloc */
    {"zalloc", "s", LINEPROF_ALLOCATES, MI | HEAP},
    {"mallocn", "ss", LINEPROF_ALLOCATES, MI | HEAP},
    {"malloc_small", "s", LINEPROF_ALLOCATES, MI | HEAP},
    {"zalloc_small", "s", LINEPROF_ALLOCATES, MI},
    {"malloc_aligned", "s", LINEPROF_ALLOCATES, MI | HEAP},
    {"malloc_aligned_at", "s", LINEPROF_ALLOCATES, MI | HEAP},
    {"zalloc_aligned", "s", LINEPROF_ALLOCATES, MI | HEAP},
    {"zalloc_aligned_at", "s", LINEPROF_ALLOCATES, MI | HEAP},
    {"calloc_aligned", "ss", LINEPROF_ALLOCATES, MI | HEAP},
    {"calloc_aligned_at", "ss", LINEPROF_ALLOCATES, MI | HEAP},
    {"new_n", "ss", LINEPROF_ALLOCATES, MI},
    {"alloc_new", "s", LINEPROF_ALLOCATES, HEAP},
    {"alloc_new_n", "ss", LINEPROF_ALLOCATES, HEAP},
    {"mbsdup", "", LINEPROF_COPIES_TEXT, MI},
    {"wcsdup", "", LINEPROF_COPIES_WIDE_TEXT, MI},
    {"dupenv_s", "o", LINEPROF_COPIES_TEXT, MI},
    {"wdupenv_s", "o", LINEPROF_COPIES_WIDE_TEXT, MI},
    {"reallocn", "pss", LINEPROF_RESIZES, MI | HEAP},
    {"rezalloc", "ps", LINEPROF_RESIZES, MI | HEAP},
    {"recalloc", "pss", LINEPROF_RESIZES, MI | HEAP},
    {"realloc_aligned", "ps", LINEPROF_RESIZES, MI | HEAP},
    {"realloc_aligned_at", "ps", LINEPROF_RESIZES, MI | HEAP},
    {"rezalloc_aligned", "ps", LINEPROF_RESIZES, MI | HEAP},
    {"rezalloc_aligned_at", "ps", LINEPROF_RESIZES, MI | HEAP},
    {"recalloc_aligned", "pss", LINEPROF_RESIZES, MI | HEAP},
    {"recalloc_aligned_at", "pss", LINEPROF_RESIZES, MI | HEAP},
    {"aligned_recalloc", "pss", LINEPROF_RESIZES, MI},
    {"aligned_offset_recalloc", "pss", LINEPROF_RESIZES, MI},
    {"new_realloc", "ps", LINEPROF_RESIZES, MI},
    {"new_reallocn", "pss", LINEPROF_RESIZES, MI},
    {"expand", "ps", LINEPROF_RESIZES_OR_KEEPS, MI},
    {"_expand", "ps", LINEPROF_RESIZES_OR_KEEPS, MI},
    {"free_size", "p", LINEPROF_FREES, MI},
    {"free_aligned", "p", LINEPROF_FREES, MI},
    {"free_size_aligned", "p", LINEPROF_FREES, MI},
    {"destroy", "", LINEPROF_DESTROYS_HEAP, HEAP},
};

#undef GLIBC
#undef PLAIN
#undef JE
#undef TC
#undef MI
#undef HEAP
#undef ALL

#endif
