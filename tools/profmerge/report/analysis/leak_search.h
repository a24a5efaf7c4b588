/* Tells the lines whose live bytes keep growing from those that only hold memory. */
#ifndef PROFMERGE_REPORT_ANALYSIS_LEAK_SEARCH_H
#define PROFMERGE_REPORT_ANALYSIS_LEAK_SEARCH_H

#include "profile/model.h"

typedef enum {
    HOLDING_LEAK,
    HOLDING_RELEASED, /* it grew like a leak, but was freed as the process ended */
    HOLDING_STEADY,   /* allocated once, or it levelled off */
    HOLDING_LIBRARY,  /* a library keeps the blocks: a stdio buffer, a thread's TLS table */
    HOLDING_UNJUDGED  /* many blocks, but too few bytes for a timeline; or the profile is narrowed, and has none */
} HoldingKind;

/* A line with live bytes, or one that was released. It points into the profile. */
typedef struct {
    HoldingKind kind;
    Place place;
    uint64_t live_bytes, live_blocks;
    uint32_t node;       /* the calling path that is most to blame; NO_INDEX if it was released */
    uint64_t node_bytes; /* what is live there */

    /* These four cover only the processes in which the line leaks. A released line has only grown_bytes. */
    double likelihood; /* from 0.5 to 1 */
    double rate;       /* bytes a second in one process: their mean */
    uint64_t grown_bytes;
    size_t process_count;

    const Process *process;   /* in which it grew or holds the most; null without a timeline */
    const Timeline *timeline; /* of that process */
} Holding;

typedef struct {
    Holding *items; /* the leaks, the released, then the rest; each part with the most bytes first */
    size_t count, leak_count, released_count;
} Holdings;

/* The caller frees `items`. */
Holdings holdings_of(const Profile *profile);

#endif
