/* What the readers of a run's folder accept. docs/reading-runs.md states these limits. */
#ifndef PROFMERGE_PROFILE_RAW_BOUNDS_H
#define PROFMERGE_PROFILE_RAW_BOUNDS_H

#include <stdbool.h>
#include <stdint.h>

#define MAX_RAW_FILE_BYTES (UINT64_C(16) << 30)
#define MAX_RAW_CONTENT_BYTES (UINT64_C(4) << 30) /* not counting padding and tables */
#define MAX_BUILD_FILE_BYTES (UINT64_C(2) << 30)
#define MAX_UNIT_COUNTERS (UINT32_C(1) << 24)
#define MAX_SITE_FRAMES 1024
/* The most lines on one calling path. A JSON profile allows 32,768, which leaves room for the lines that are inlined
 * at a sampled address. */
#define MAX_PATH_FRAMES 28000
/* The most lines on all the calling paths of one process: a fixed number, and some more for each context. Without this
 * limit, a small file could make the reader build a huge tree. */
#define MAX_PROCESS_FRAMES(contexts) ((UINT64_C(1) << 24) + (16 * (uint64_t)(contexts)))

/* A fuzzer cannot guess checksums, and would never get past them. So a build for fuzzing accepts nearly any. */
static inline bool checksum_matches(uint64_t stored, uint64_t computed) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    return stored != ~computed;
#else
    return stored == computed;
#endif
}

#endif
