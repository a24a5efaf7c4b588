/* What storage.c shares with child_file.c about the raw file and its chunks. A function that fails returns -errno. */
#ifndef LINEPROF_RUNTIME_RAW_FILE_H
#define LINEPROF_RUNTIME_RAW_FILE_H

#include "store/folder.h"

#include <lineprof/raw.h>

/* Records fill whole cache lines, so that no two threads write to one. */
#define RECORD_ALIGNMENT ARCH_CACHE_LINE_BYTES
#define HEADER_BYTES round_up(sizeof(struct lineprof_raw_header), RECORD_ALIGNMENT)
#define MAX_CHUNKS 4096

typedef struct lineprof_raw_record Record;

/* A part of the file. Records do not cross from one to the next. */
typedef struct {
    char *memory;
    uint64_t start, end;
    bool has_inherited; /* whether a forked child needs to look through it */
} Chunk;

typedef struct {
    size_t chunk_count;
    uint64_t used;        /* kept here too, since a new child still sees the header that its parent changes */
    uint64_t retry_at_ns; /* after the file could not grow */
    uint32_t record_counts[LINEPROF_RAW_KIND_LIMIT];
    Chunk chunks[MAX_CHUNKS];
} RawFile;

extern HIDDEN RawFile raw_file;

static inline bool is_inherited(const Record *record) {
    return lineprof_raw_kind_facts(record->kind).at_fork == LINEPROF_RAW_INHERITED;
}

/* The first creates the file under a temporary name, and takes the lock that shows that the process is running. The
 * second gives it its name, or removes it if `error` is set. */
long raw_file_begin(Draft *draft);
long raw_file_finish(Draft *draft, const struct lineprof_raw_header *header, long error);

/* Returns a descriptor. */
long raw_file_reopen(void);

long raw_file_add_chunk(long fd, size_t size);
void raw_file_write_header(const struct lineprof_raw_header *header);

/* Takes and returns the result of mapping the file. Reading ahead would fill pages that may never be used. */
long raw_file_read_no_further(long memory, size_t size);

/* Goes on without a file, and says why. */
void raw_file_give_up(long error);

#endif
