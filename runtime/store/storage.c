/* The process's raw file. */
#include "store/storage.h"

#include "base/lock.h"
#include "base/mappings.h"
#include "base/notice.h"
#include "base/text.h"
#include "store/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

/* Records fill whole cache lines, so that no two threads write to one. */
#define RECORD_ALIGNMENT ARCH_CACHE_LINE_BYTES
#define HEADER_BYTES round_up(sizeof(struct lineprof_raw_header), RECORD_ALIGNMENT)
#define MIN_CHUNK_BYTES ((size_t)64 * 1024)
#define LARGE_CHUNK_BYTES ((size_t)8 * 1024 * 1024)
#define CHILD_ROOM_BYTES ((size_t)32 * 1024) /* so that the file of a child that does little need not grow */
#define MAX_CHUNKS 4096
#define RETRY_NS (NS_PER_SECOND / 10)
#define FIRST_TABLE_BYTES 1024
#define LARGEST_TABLE_BYTES 16384

typedef struct lineprof_raw_record Record;

_Static_assert(sizeof(struct lineprof_raw_table) + MAX_ENTRY_BYTES <= FIRST_TABLE_BYTES, "any table can hold an entry");
_Static_assert(RECORD_ALIGNMENT >= sizeof(Record), "any gap at the end of a chunk can hold a padding record");

/* A part of the file. Records do not cross from one to the next. */
typedef struct {
    char *memory;
    uint64_t start, end;
    bool has_inherited; /* whether a forked child needs to look through it */
} Chunk;

static struct lineprof_raw_header private_header;
struct lineprof_raw_header *storage_header = &private_header;

static Chunk chunks[MAX_CHUNKS];
static size_t chunk_count;
static uint64_t used; /* kept here too, since a new child still sees the header that its parent changes */
static uint32_t record_counts[LINEPROF_RAW_KIND_LIMIT];
static char file_name[FILE_NAME_BYTES];
static ino_t file_inode;
static uint64_t retry_at_ns;

bool storage_has_file(void) {
    return storage_header != &private_header;
}

void storage_set_flag(enum lineprof_raw_flag flag, bool value) {
    if (value)
        __atomic_fetch_or(&storage_header->flags, flag, __ATOMIC_RELEASE);
    else
        __atomic_fetch_and(&storage_header->flags, ~(uint32_t)flag, __ATOMIC_RELEASE);
}

void storage_note_loss(enum lineprof_raw_loss loss) {
    if (!(OBSERVE(storage_header->losses) & loss))
        __atomic_fetch_or(&storage_header->losses, loss, __ATOMIC_RELAXED);
}

/* Takes and returns the result of mapping the file. Reading ahead would fill pages that may never be used. */
static long read_no_further(long memory, size_t size) {
    if (memory >= 0)
        SYS(SYS_madvise, memory, size, MADV_RANDOM);
    return memory;
}

static long map_file(long fd, uint64_t start, uint64_t end) {
    SignalMask mask = lock_mappings();
    long memory = mappings_add(end - start, MAP_SHARED, fd, start);
    unlock_mappings(mask);
    return read_no_further(memory, end - start);
}

/* Creates the file under a temporary name, and takes the lock that shows that the process is running. */
static long begin_file(Draft *draft) {
    long folder = folder_open_or_create();
    if (folder < 0)
        return folder;
    long error = draft_create(draft, folder);
    if (error) {
        SYS(SYS_close, folder);
        return error;
    }
    struct flock whole = {.l_type = F_WRLCK};
    SYS(SYS_fcntl, draft->fd, F_OFD_SETLK, &whole);
    return 0;
}

static long finish_file(Draft *draft, const struct lineprof_raw_header *header, long error) {
    struct stat status = {0};
    SYS(SYS_fstat, draft->fd, &status);
    file_inode = status.st_ino;
    Text name = text_in(file_name, sizeof file_name);
    text_add(&name, header->host);
    for (size_t i = 0; i < name.length; i++)
        if (file_name[i] == '/' || (unsigned char)file_name[i] <= ' ' || (i == 0 && file_name[i] == '.'))
            file_name[i] = '_';
    text_add(&name, "-");
    text_add_decimal(&name, header->pid);
    text_add(&name, "-");
    text_add_hex(&name, header->nonce);
    text_add(&name, LINEPROF_RAW_SUFFIX);
    error = draft_finish(draft, file_name, error);
    SYS(SYS_close, draft->folder);
    return error;
}

static void write_header(const struct lineprof_raw_header *header) {
    storage_header = (struct lineprof_raw_header *)chunks[0].memory;
    *storage_header = *header;
    memcpy(storage_header->magic, LINEPROF_RAW_MAGIC, sizeof header->magic);
    storage_header->version = LINEPROF_RAW_VERSION;
    storage_header->header_size = (uint32_t)HEADER_BYTES;
    storage_header->check = lineprof_raw_header_check(storage_header);
    storage_header->used = used;
}

static void go_without_file(long error) {
    storage_header = &private_header;
    chunk_count = 0;
    notice("cannot write to", folder_path(), error, "this process is not recorded");
}

static long add_chunk(long fd, size_t size) {
    uint64_t start = chunk_count ? chunks[chunk_count - 1].end : 0;
    uint64_t end = start + round_up_to_page(size);
    long error = chunk_count < MAX_CHUNKS ? file_reserve(fd, start, end - start) : -EFBIG;
    long memory = error ? error : map_file(fd, start, end);
    if (memory < 0)
        return memory;
    if (chunk_count && used < start)
        storage_commit(storage_begin(LINEPROF_RAW_PADDING, start - used), sizeof(Record));
    chunks[chunk_count] = (Chunk){.memory = (char *)memory, .start = start, .end = end};
    PUBLISH(chunk_count, chunk_count + 1);
    return 0;
}

void storage_create(const struct lineprof_raw_header *header, const struct lineprof_raw_command *command, size_t room) {
    Draft draft;
    long error = begin_file(&draft);
    if (error) {
        go_without_file(error);
        return;
    }
    size_t command_size = command->record.size;
    error = add_chunk(draft.fd, HEADER_BYTES + command_size + RECORD_ALIGNMENT + room);
    if (!error) {
        used = HEADER_BYTES;
        write_header(header);
        Record *copy = storage_begin(LINEPROF_RAW_COMMAND, command_size);
        memcpy(copy + 1, &command->record + 1, command_size - sizeof *copy);
        storage_commit(copy, command_size);
    }
    error = finish_file(&draft, header, error);
    if (error)
        go_without_file(error);
}

static long reopen_file(void) {
    long folder = folder_open();
    if (folder < 0)
        return folder;
    long fd = SYS(SYS_openat, folder, file_name, O_RDWR | O_NOFOLLOW | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    SYS(SYS_close, folder);
    struct stat status = {0};
    if (fd >= 0 && (SYS(SYS_fstat, fd, &status) < 0 || status.st_ino != file_inode)) {
        SYS(SYS_close, fd);
        return -ESTALE;
    }
    return fd;
}

/* Each chunk is a mapping, and a process may have only so many. So chunks grow with the file: by a quarter at first,
 * and by a sixteenth once the unused part would be large. A file of 1 GiB has about 70. */
static size_t spare_bytes(void) {
    if (used / 16 > LARGE_CHUNK_BYTES)
        return used / 16;
    if (used / 4 > LARGE_CHUNK_BYTES)
        return LARGE_CHUNK_BYTES;
    return used / 4 > MIN_CHUNK_BYTES ? used / 4 : MIN_CHUNK_BYTES;
}

static long grow(size_t size) {
    long fd = reopen_file();
    if (fd < 0)
        return fd;
    long error = -ENOSPC;
    for (size_t spare = spare_bytes(); error && spare >= MIN_CHUNK_BYTES; spare /= 2)
        error = add_chunk(fd, size + spare);
    if (error)
        error = add_chunk(fd, size);
    SYS(SYS_close, fd);
    return error;
}

static bool has_room(size_t size) {
    return size <= chunks[chunk_count - 1].end - used;
}

void storage_make_room(size_t size) {
    if (storage_has_file() && !has_room(size))
        grow(size);
}

static bool grow_or_complain(size_t size) {
    if (retry_at_ns && clock_ns(CLOCK_MONOTONIC) < retry_at_ns)
        return false;
    long error = grow(size);
    retry_at_ns = error ? clock_ns(CLOCK_MONOTONIC) + RETRY_NS : 0;
    if (error) {
        storage_note_loss(LINEPROF_LOST_STORAGE);
        notice("cannot extend the profile in", folder_path(), error, "some figures will be too low");
    }
    return !error;
}

void *storage_begin(enum lineprof_raw_kind kind, size_t size) {
    size = round_up(size, RECORD_ALIGNMENT);
    if (!storage_has_file() || (!has_room(size) && !grow_or_complain(size)))
        return NULL;
    const Chunk *chunk = &chunks[chunk_count - 1];
    Record *record = (Record *)(chunk->memory + (used - chunk->start));
    record->kind = kind;
    record->size = size;
    return record;
}

static bool is_inherited(const Record *record) {
    return lineprof_raw_kind_facts(record->kind).at_fork == LINEPROF_RAW_INHERITED;
}

uint32_t storage_commit(Record *record, size_t sealed_size) {
    chunks[chunk_count - 1].has_inherited |= is_inherited(record);
    record->sealed = (uint32_t)(sealed_size - sizeof *record);
    record->check = lineprof_raw_record_check(record);
    PUBLISH(used, used + record->size);
    PUBLISH(storage_header->used, used);
    return ++record_counts[record->kind];
}

void *storage_append(TableWriter *writer, enum lineprof_raw_kind kind, const void *entry, size_t entry_size) {
    struct lineprof_raw_table *table = writer->last;
    if (!table || table->count == writer->capacity) {
        size_t size = table ? table->record.size * 2 : FIRST_TABLE_BYTES;
        table = storage_begin(kind, size < LARGEST_TABLE_BYTES ? size : LARGEST_TABLE_BYTES);
        if (!table)
            return NULL;
        table->entry_size = (uint32_t)entry_size;
        storage_commit(&table->record, offsetof(struct lineprof_raw_table, count));
        *writer = (TableWriter){table, (table->record.size - sizeof *table) / entry_size};
    }
    void *copy = memcpy((char *)(table + 1) + table->count * entry_size, entry, entry_size);
    PUBLISH(table->count, table->count + 1);
    return copy;
}

/* A forked child.
 *
 * Compiled code holds pointers to the records that the child keeps, so they must stay at their addresses. They need not
 * stay at their offsets. The child's file is made of just the pages that hold such records, one after another, and
 * each run of those pages is mapped where it was in the parent. */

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
    return chunk->memory + (chunk == chunks ? HEADER_BYTES : 0);
}

static char *records_end(const Chunk *chunk) {
    return chunk->memory + ((used < chunk->end ? used : chunk->end) - chunk->start);
}

static bool is_kept(const Record *record, RecordFilter needs) {
    return is_inherited(record) && (!needs || needs(record));
}

/* Whether to leave out `gap` bytes of a chunk, at the price of one more run. Once there are many runs, only a long gap
 * is worth that. The last quarter of the chunks is kept for the child's file to grow by. */
static bool leaves_out(const Chunk *chunk, size_t gap) {
    size_t foreseen = run_count + (size_t)(chunks + chunk_count - chunk);
    return foreseen < MAX_CHUNKS / 2 || (foreseen < MAX_CHUNKS / 4 * 3 && gap >= used / (MAX_CHUNKS / 4));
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
    for (const Chunk *chunk = chunks; chunk < chunks + chunk_count; chunk++)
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
        record_counts[record->kind]++;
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
    long fd = reopen_file();
    if (fd < 0)
        return false;
    bool is_done = true;
    for (const Chunk *chunk = chunks; chunk < chunks + chunk_count; chunk++)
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
    for (const Chunk *chunk = chunks; chunk < chunks + chunk_count; chunk++) {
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
    used = 0;
    for (chunk_count = 0; chunk_count < run_count; chunk_count++) {
        const Run *run = &runs[chunk_count];
        chunks[chunk_count] = (Chunk){run_pages(run), used, used + run_bytes(run), .has_inherited = true};
        used += run_bytes(run);
    }
}

static long map_new_file(long fd, size_t size) {
    long error = file_reserve(fd, 0, size);
    return error ? error : read_no_further(SYS(SYS_mmap, NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd), size);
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
    memset(record_counts, 0, sizeof record_counts);
    retry_at_ns = 0;
    if (needs && !view_privately()) /* only a view keeps a record readable without a copy */
        needs = NULL;
    Draft draft = {0};
    long draft_error = begin_file(&draft);
    long error = move_records(needs, draft.fd, draft_error);
    if (!error) {
        write_header(header);
        add_chunk(draft.fd, CHILD_ROOM_BYTES);
    }
    if (!draft_error)
        error = finish_file(&draft, header, error);
    if (error)
        go_without_file(error);
}
