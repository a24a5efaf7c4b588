/* What the readers of a run's folder accept. docs/reading-runs.md states these limits. */
#ifndef PROFMERGE_PROFILE_RAW_BOUNDS_H
#define PROFMERGE_PROFILE_RAW_BOUNDS_H

#include <stdbool.h>
#include <stdint.h>

#define MAX_RAW_FILE_BYTES (UINT64_C(16) << 30)
#define MAX_RAW_CONTENT_BYTES (UINT64_C(4) << 30) /* padding apart */
#define MAX_BUILD_FILE_BYTES (UINT64_C(2) << 30)
#define MAX_UNIT_COUNTERS (UINT32_C(1) << 24)
#define MAX_SITE_FRAMES 1024
/* Lines on one calling path. Those inlined at a sample come on top, and a JSON profile allows 32,768. */
#define MAX_PATH_FRAMES 28000
/* Lines on all the calling paths of one process. A small file could otherwise ask for very many. */
#define MAX_PROCESS_FRAMES (UINT64_C(1) << 24)

/* A fuzzer cannot guess checksums, and would never get past them. */
static inline bool checksum_matches(uint64_t stored, uint64_t computed) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    return stored != ~computed;
#else
    return stored == computed;
#endif
}

#endif
