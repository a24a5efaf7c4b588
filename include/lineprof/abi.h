/* The contract between compiled code and the runtime.
 *
 * A *unit* is one translation unit and an *image* is a program or a shared library. The plugin
 * gives each image one copy of a small stub, which finds the runtime and registers the image from
 * a constructor. Objects outlive releases, so a change to a layout here needs a new version. */
#ifndef LINEPROF_ABI_H
#define LINEPROF_ABI_H

#include <stddef.h>
#include <stdint.h>

#define LINEPROF_ABI_VERSION 1
#define LINEPROF_RUNTIME_NAME "liblineprof_rt.so"

/* The linker gathers an image's units and its description (see description.h) in these sections. */
#define LINEPROF_UNIT_SECTION "lineprof_units"
#define LINEPROF_BLOB_SECTION "lineprof_blobs"

/* The shadow stack.
 *
 * A *word* is `site << 17 | tail << 16 | depth`. Sites are numbered from 1 across the process, and
 * the word 0 means that no project line is on the stack. Around a call, compiled code does:
 *
 *     outer = stack->current;
 *     stack->outer[depth(outer)] = outer;        once for all the calls of a function
 *     stack->current = word(site, min(depth(outer) + 1, LINEPROF_MAX_DEPTH));
 *     call
 *     stack->current = outer;                    also in a landing pad
 *
 * So the stack, outermost first, is outer[1] .. outer[depth(current) - 1], then current. One store
 * changes it, which keeps it whole for a signal handler and for a reader outside the process.
 * `current` names the innermost call even at the depth limit and after a switch of fibers.
 *
 * Compiled code never reads `outer[]`. The runtime may set LINEPROF_WORD_SEEN in an entry: while
 * that bit stays, neither the entry nor any below it has been written again. */
#define LINEPROF_MAX_DEPTH 2047
#define LINEPROF_WORD_DEPTH_MASK UINT64_C(0xffff)
#define LINEPROF_WORD_TAIL (UINT64_C(1) << 16) /* a jump: the next tail call takes over this entry */
#define LINEPROF_WORD_SITE_SHIFT 17
#define LINEPROF_WORD_SEEN (UINT64_C(1) << 63)

struct lineprof_stack {
    uint64_t current;
    uint64_t outer[LINEPROF_MAX_DEPTH + 1];
};

static inline uint32_t lineprof_word_depth(uint64_t word) {
    return (uint32_t)(word & LINEPROF_WORD_DEPTH_MASK);
}

static inline uint32_t lineprof_word_site(uint64_t word) {
    return (uint32_t)(word >> LINEPROF_WORD_SITE_SHIFT);
}

/* One thread's counters for one unit. Compiled code keeps pointers to a slab and to its stack in
 * registers and thread-local variables, so both stay mapped at their addresses for the life of
 * the process, in a forked child too. A counter only ever has something added, modulo 2^64. */
struct lineprof_slab {
    struct lineprof_stack *stack;
    uint64_t site_base; /* the number of the unit's site 0, shifted by LINEPROF_WORD_SITE_SHIFT */
    uint64_t counters[];
};

enum lineprof_unit_flag {
    LINEPROF_UNIT_FULL = 1,           /* mode=full: it keeps the shadow stack, and wants heap and time */
    LINEPROF_UNIT_DEFINES_MALLOC = 2, /* it defines malloc, which reports through block_allocated */
};

/* Code for a program keeps its slab in a thread-local variable of its own. Code for a library,
 * where such variables are scarce or slow, finds it through the runtime's:
 *
 *     if (!unit->tls_offset || !(slab = (*(slab ***)(tp + unit->tls_offset))[unit->slot]))
 *         slab = runtime->bind(unit);
 *
 * So in every thread, also one that the runtime has not met, the variable at `tls_offset` points
 * to a table that is readable at every slot given out. The runtime sets `slot` first. */
struct lineprof_unit {
    int64_t tls_offset; /* from the thread pointer; 0 until the runtime sets it */
    uint64_t slot;      /* set by the runtime */
    uint64_t id;        /* of the unit's blob */
    uint32_t counter_count;
    uint32_t site_count;
    uint32_t flags;
    uint32_t reserved;
    const uint64_t *site_lines;  /* for each site, a key of its innermost line: equal across units */
    struct lineprof_slab *early; /* counts made before registration, which the runtime takes over */
    void *runtime_data;          /* the runtime's own */
};

struct lineprof_image {
    uint32_t abi_version;
    uint32_t reserved;
    struct lineprof_unit *units, *units_end;
    const unsigned char *blobs, *blobs_end;
    void *runtime_data; /* the runtime's own */
};

enum lineprof_block_source {
    LINEPROF_BLOCK_POOL = 0, /* reported through <lineprof/lineprof.h> */
    /* From a malloc or operator new that the program defines, as that returns. If it only passed
     * on a block that the thread has just recorded, with or without a header, it is no new one. */
    LINEPROF_BLOCK_ALLOCATOR = 1,
};

/* No entry changes errno. */
struct lineprof_runtime {
    /* The calling thread's slab for a registered unit. Safe in a signal handler, inside an
     * allocator and inside the loader. Null means "not now": the stub then lends the early slab. */
    struct lineprof_slab *(*bind)(struct lineprof_unit *unit);
    /* Called from the image's last destructor, at dlclose or exit. Its code may still run. */
    void (*finish_image)(struct lineprof_image *image);
    void (*pause)(void);
    void (*resume)(void);
    /* Null blocks are ignored, as is the freeing of a block that was not reported this way. */
    void (*block_allocated)(const void *block, size_t size, enum lineprof_block_source source);
    void (*block_freed)(const void *block, enum lineprof_block_source source);
};

/* The runtime's one export. Null means that it cannot serve the image and has said why. */
#define LINEPROF_REGISTER_NAME "__lineprof_register_image"
const struct lineprof_runtime *__lineprof_register_image(struct lineprof_image *image);

#endif
