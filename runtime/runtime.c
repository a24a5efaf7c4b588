/* The runtime's one export, and the order in which its parts start.
 *
 * The runtime is a guest. It leaves errno alone, starts no thread, keeps no descriptor, never uses the
 * program's allocator and never ends the process: when something fails, it records less and says so. */
#include "base/hooks.h"
#include "base/lock.h"
#include "base/notice.h"
#include "ending.h"
#include "fork.h"
#include "heap/allocator.h"
#include "heap/heap.h"
#include "images.h"
#include "pause.h"
#include "privileges.h"
#include "process.h"
#include "storage.h"
#include "threads.h"
#include "time/sampler.h"

#include <errno.h>

/* Enough for a small program's thread, contexts, tallies and samples, so that its file need not grow. */
#define FIRST_ROOM_BYTES ((size_t)48 * 1024)

static uint32_t image_flags(const struct lineprof_image *image) {
    uint32_t flags = 0;
    for (const struct lineprof_unit *unit = image->units; unit < image->units_end; unit++)
        if (unit->flags & LINEPROF_UNIT_FULL)
            flags |= unit->flags;
    return flags;
}

/* Moves what the stub counted on its own into the calling thread's slabs. */
static void take_early_counts(struct lineprof_image *image) {
    for (struct lineprof_unit *unit = image->units; unit < image->units_end; unit++) {
        bool was_lent = unit->early && unit->early->stack;
        struct lineprof_slab *slab = was_lent ? thread_bind(unit) : NULL;
        for (uint32_t i = 0; slab && i < unit->counter_count; i++)
            if (unit->early->counters[i])
                slab->counters[i] += __atomic_exchange_n(&unit->early->counters[i], 0, __ATOMIC_RELAXED);
    }
}

static void finish_image(struct lineprof_image *image) {
    fork_catch_up();
    take_early_counts(image);
    images_finish(image);
    ending_note_destructor();
}

static void start_process(const struct lineprof_image *first) {
    SignalMask mask = lock_tables();
    process_start(FIRST_ROOM_BYTES + image_bytes(first));
    unlock_tables(mask);
    threads_start();
    fork_start();
    if (storage_has_file()) {
        ending_start();
        privileges_start();
    }
}

/* Starts whatever this image is the first to need. */
static void start_parts(const struct lineprof_image *image, uint32_t flags) {
    static bool has_started, has_started_full;
    if (!has_started)
        start_process(image);
    has_started = true;
    fork_catch_up();
    bool starts_full = flags & LINEPROF_UNIT_FULL && !has_started_full && storage_has_file();
    if (starts_full) {
        has_started_full = true;
        allocator_queue_hooks();
        sampler_queue_hooks();
    }
    bool is_hooked = hooks_install();
    if (starts_full) {
        allocator_start(is_hooked);
        sampler_start(is_hooked);
    }
    if (flags & LINEPROF_UNIT_DEFINES_MALLOC && storage_has_file())
        allocator_meet_own();
}

__attribute__((visibility("default"))) const struct lineprof_runtime *
__lineprof_register_image(struct lineprof_image *image) {
    static const struct lineprof_runtime entries = {.bind = thread_bind,
                                                    .finish_image = finish_image,
                                                    .pause = pause_recording,
                                                    .resume = resume_recording,
                                                    .block_allocated = heap_block_reported,
                                                    .block_freed = heap_free_reported};
    if (image->abi_version != LINEPROF_ABI_VERSION) {
        notice_start();
        notice("cannot record code from another version of the plugin with runtime", LINEPROF_VERSION, 0,
               "rebuild it, or set LINEPROF_RUNTIME");
        return NULL;
    }
    int saved_errno = errno;
    uint32_t flags = image_flags(image);
    lock_registration();
    start_parts(image, flags);
    images_add(image, flags & LINEPROF_UNIT_FULL && sampler_is_on());
    unlock_registration();
    thread_meet();
    take_early_counts(image);
    errno = saved_errno;
    return &entries;
}
