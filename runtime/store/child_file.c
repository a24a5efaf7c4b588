/* Gives a forked child a raw file of its own.
 *
 * Compiled code holds pointers to the records that the child keeps, so they must stay at their addresses. They need not
 * stay at their offsets. The child's file is made of just the pages that hold such records, one after another, and
 * each run of those pages is mapped where it was in the parent. */
#include "store/raw_file.h"
#include "store/storage.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#define CHILD_ROOM_BYTES ((size_t)32 * 1024) /* so that the file of a child that does little need not grow */

/* Neighbouring records of one chunk, of which the child keeps at least the first and the last. The pages that they
 * touch become a chunk of the child's. */
typedef struct {
    char *start, *end;
} Run;

static Run runs[MAX_CHUNKS];
static size_t run_count;

static char *run_pages(const Run *run) {
    return (char *)round_down_to_page((uintptr_t)run->start);
}

static size_t run_bytes(const Run *run) {
    return round_up_to_page((size_t)(run->end - run_pages(run)));
}

static size_t chunk_bytes(const Chunk *chunk) {
    return chunk->end - chunk->start;
}

static char *records_start(const Chunk *chunk) {
    return chunk->memory + (chunk == raw_file.chunks ? HEADER_BYTES : 0);
}

static char *records_end(const Chunk *chunk) {
    return chunk->memory + ((raw_file.used < chunk->end ? raw_file.used : chunk->end) - chunk->start);
}

static bool is_kept(const Record *record, RecordFilter needs) {
    return is_inherited(record) && (!needs || needs(record));
}

/* Whether to leave out `gap` bytes of a chunk, at the price of one more run. Once there are many runs, only a long gap
 * is worth that. The last quarter of the chunks is kept for the child's file to grow by. */
static bool leaves_out(const Chunk *chunk, size_t gap) {
    size_t foreseen = run_count + (size_t)(raw_file.chunks + raw_file.chunk_count - chunk);
    return foreseen < MAX_CHUNKS / 2 || (foreseen < MAX_CHUNKS / 4 * 3 && gap >= raw_file.used / (MAX_CHUNKS / 4));
}

static void add_runs(const Chunk *chunk, RecordFilter needs) {
    Run *run = NULL;
    for (char *next = records_start(chunk); next < records_end(chunk); next += ((Record *)next)->size) {
        if (!is_kept((Record *)next, needs))
            continue;
        ptrdiff_t gap = run ? next - (run_pages(run) + run_bytes(run)) : 0;
        if (!run || (gap >= (ptrdiff_t)arch_page_bytes() && leaves_out(chunk, (size_t)gap))) {
            run = &runs[run_count++];
            run->start = next;
        }
        run->end = next + ((Record *)next)->size;
    }
}

/* Returns the size of all the runs. */
static size_t choose_runs(RecordFilter needs) {
    run_count = 0;
    for (const Chunk *chunk = raw_file.chunks; chunk < raw_file.chunks + raw_file.chunk_count; chunk++)
        if (chunk->has_inherited)
            add_runs(chunk, needs);
    size_t size = 0;
    for (const Run *run = runs; run < runs + run_count; run++)
        size += run_bytes(run);
    return size;
}

static void pad(char *start, const char *end) {
    if (start == end)
        return;
    Record *padding = (Record *)start;
    *padding = (Record){.kind = LINEPROF_RAW_PADDING, .size = (uint64_t)(end - start)};
    padding->check = lineprof_raw_record_check(padding);
}

/* Copies the records that the child keeps, and pads the rest of the run's pages. The parent is still writing to its
 * file, but only sealed bytes are read, and those never change. */
static void copy_run(const Run *run, RecordFilter needs, char *target) {
    char *gap = target + (run == runs ? HEADER_BYTES : 0);
    for (char *next = run->start; next < run->end; next += ((Record *)next)->size) {
        const Record *record = (Record *)next;
        if (!is_kept(record, needs))
            continue;
        char *copy = target + (next - run_pages(run));
        pad(gap, copy);
        memcpy(copy, record, sizeof *record + record->sealed);
        raw_file.record_counts[record->kind]++;
        gap = copy + record->size;
    }
    pad(gap, target + run_bytes(run));
}

static long map_private(char *address, size_t size, int flags, long fd, uint64_t offset) {
    return SYS(SYS_mmap, address, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE | flags, fd, offset);
}

/* Makes every chunk a private view of the parent's file. It can then be read as before, and what the child writes to
 * it reaches no file. */
static bool view_privately(void) {
    long fd = raw_file_reopen();
    if (fd < 0)
        return false;
    bool is_done = true;
    for (const Chunk *chunk = raw_file.chunks; chunk < raw_file.chunks + raw_file.chunk_count; chunk++)
        is_done &= map_private(chunk->memory, chunk_bytes(chunk), MAP_FIXED, fd, chunk->start) >= 0;
    SYS(SYS_close, fd);
    return is_done;
}

static bool blank(char *start, const char *end) {
    return start == end || map_private(start, (size_t)(end - start), MAP_FIXED | MAP_ANONYMOUS, -1, 0) >= 0;
}

/* Puts fresh memory in place of the pages that are in no run. They must stay mapped, since an allocation that the fork
 * interrupted may still write to them. */
static bool blank_between_runs(void) {
    const Run *run = runs;
    for (const Chunk *chunk = raw_file.chunks; chunk < raw_file.chunks + raw_file.chunk_count; chunk++) {
        char *gap = chunk->memory, *end = chunk->memory + chunk_bytes(chunk);
        for (; run < runs + run_count && run->start >= chunk->memory && run->start < end; run++) {
            if (!blank(gap, run_pages(run)))
                return false;
            gap = run_pages(run) + run_bytes(run);
        }
        if (!blank(gap, end))
            return false;
    }
    return true;
}

/* Copies each run into `staging`, and moves the copy over the original. This uses up the mapping of `staging`. */
static bool replace_runs(RecordFilter needs, char *staging, size_t size) {
    char *target = staging;
    for (const Run *run = runs; run < runs + run_count; run++) {
        size_t bytes = run_bytes(run);
        copy_run(run, needs, target);
        if (SYS(SYS_mremap, target, bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, run_pages(run)) < 0) {
            SYS(SYS_munmap, target, staging + size - target);
            return false;
        }
        target += bytes;
    }
    return true;
}

static void adopt_runs(void) {
    raw_file.used = 0;
    for (raw_file.chunk_count = 0; raw_file.chunk_count < run_count; raw_file.chunk_count++) {
        const Run *run = &runs[raw_file.chunk_count];
        raw_file.chunks[raw_file.chunk_count] =
            (Chunk){run_pages(run), raw_file.used, raw_file.used + run_bytes(run), .has_inherited = true};
        raw_file.used += run_bytes(run);
    }
}

static long map_new_file(long fd, size_t size) {
    long error = file_reserve(fd, 0, size);
    return error ? error
                 : raw_file_read_no_further(SYS(SYS_mmap, NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd), size);
}

/* Moves the records that the child keeps to the file `fd`. If `error` is set, or that fails, it moves them to private
 * memory, so that the child stops writing to its parent's file. Returns the first error so far. */
static long move_records(RecordFilter needs, long fd, long error) {
    size_t size = choose_runs(needs);
    long mapped = error ? error : map_new_file(fd, size);
    long staging = mapped < 0 ? map_private(NULL, size, MAP_ANONYMOUS, -1, 0) : mapped;
    if (staging < 0 || !replace_runs(needs, (char *)staging, size) || (!needs && !blank_between_runs())) {
        view_privately(); /* which takes no more address space */
        return -ENOMEM;
    }
    adopt_runs();
    return mapped < 0 ? mapped : 0;
}

void storage_replace_in_child(const struct lineprof_raw_header *header, RecordFilter needs) {
    if (!storage_has_file())
        return;
    memset(raw_file.record_counts, 0, sizeof raw_file.record_counts);
    raw_file.retry_at_ns = 0;
    if (needs && !view_privately()) /* only a view keeps a record readable without a copy */
        needs = NULL;
    Draft draft = {0};
    long draft_error = raw_file_begin(&draft);
    long error = move_records(needs, draft.fd, draft_error);
    if (!error) {
        raw_file_write_header(header);
        raw_file_add_chunk(draft.fd, CHILD_ROOM_BYTES);
    }
    if (!draft_error)
        error = raw_file_finish(&draft, header, error);
    if (error)
        raw_file_give_up(error);
}
