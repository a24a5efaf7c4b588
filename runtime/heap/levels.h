/* A *level* is the number of live bytes of one line, or of the whole heap. It is kept without an atomic operation
 * for each block.
 *
 * A level is the sum of a common part and one *share* for each thread. A thread changes only its own share, which it
 * keeps between 0 and that share's *room* by moving bytes to or from the common part. To find a peak, a thread adds
 * its own share to the common part. That sum is never too high. It is exact with one thread, and is otherwise low by
 * at most the room of each other thread.
 *
 * The room is FIRST_ROOM at first. A thread that allocates and frees a larger block over and over would then write to
 * the common part on every call. So while a share *churns*, which means that it moves bytes back and forth at a high
 * rate, its room keeps doubling, up to twice the largest block that the thread has allocated. A program that seldom
 * allocates a large block keeps the small room, and with it the more exact peaks and timelines. */
#ifndef LINEPROF_RUNTIME_LEVELS_H
#define LINEPROF_RUNTIME_LEVELS_H

#include "heap/timeline.h"

#define FIRST_ROOM (INT64_C(64) * 1024)

typedef struct Level {
    int64_t common;
    struct Share *shares;
    uint32_t share_count;
    uint32_t site; /* any site of the line */
    struct Level *next_with_timeline;

    _Alignas(ARCH_CACHE_LINE_BYTES) bool is_being_noted; /* guards the rest */
    int64_t noted_common;
    Timeline timeline;
} Level;

/* The values of the common part that a share has seen over some moves. */
typedef struct {
    int64_t low, high;
} Range;

/* A share's moves are judged in *series* of a fixed number. */
typedef struct {
    uint64_t start_ns;
    Range range, previous_range;
    uint32_t moves;
    uint32_t returns; /* the moves that left the common part within `previous_range` */
} Series;

typedef struct Share {
    int64_t bytes;
    Level *level;
    int64_t limit;     /* when `bytes` passes this, the share needs share_update */
    int64_t next_note; /* the timeline gets a point when the thread sees this much */
    struct Share *next_of_level, *next_of_thread;
    int64_t room;
    /* Since the direction of its moves last changed: the bytes that went to the common part, or came from it if
     * negative, and the number of those moves. */
    int64_t drift;
    uint64_t drift_moves;
    bool is_churning; /* judged by the last whole series */
    Series series;
} Share;

/* These four need the tables' lock. A site stands for its innermost line, and site 0 for all that is
 * outside the project. A level is null if memory ran out. */
Level *level_of_heap(void);
Level *level_of_site(uint32_t site);
void level_add_share(Level *level, Share *share);

/* Gives every timeline a point, unless that was done a short while ago. */
void levels_note_all(void);

/* Adds a block, and returns the bytes that the thread now sees. */
ALWAYS_INLINE int64_t share_add(Share *share, uint64_t size) {
    share->bytes += (int64_t)size;
    return share->bytes + __atomic_load_n(&share->level->common, __ATOMIC_RELAXED);
}

ALWAYS_INLINE bool share_is_high(const Share *share) {
    return share->bytes > share->limit;
}

ALWAYS_INLINE bool share_is_low(const Share *share) {
    return share->bytes < 0;
}

/* Takes off a block, and says whether the share needs an update. */
ALWAYS_INLINE bool share_subtract(Share *share, uint64_t size) {
    return (share->bytes -= (int64_t)size) < 0;
}

/* Brings a share back within its bounds, and the timeline up to date. `largest_block` is the size of the largest
 * block that the thread has allocated, or less. Takes the tables' lock if need be. */
void share_update(Share *share, uint64_t largest_block);

/* Moves all of a share to the common part, for a thread that has finished. The next thread to have the share starts
 * with the first room. */
void share_hand_in(Share *share);

void levels_restart_in_child(void);

#endif
