/* The process's raw file. */
#include "store/storage.h"

#include "base/lock.h"
#include "base/mappings.h"
#include "base/memory.h"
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
#define MAX_CHUNKS 1024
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

static long map_file(long fd, uint64_t start, uint64_t end) {
    SignalMask mask = lock_mappings();
    long memory = mappings_add(end - start, MAP_SHARED, fd, start);
    unlock_mappings(mask);
    if (memory >= 0) /* reading ahead would fill pages that may never be used */
        SYS(SYS_madvise, memory, end - start, MADV_RANDOM);
    return memory;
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
    chunks[chunk_count] = (Chunk){(char *)memory, start, end};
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
 * and by a sixteenth once the unused part would be large. A file of 1 GiB has about 60. */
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

uint32_t storage_commit(Record *record, size_t sealed_size) {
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

/* A forked child. */

static bool is_inherited(const Record *record) {
    return lineprof_raw_kind_facts(record->kind).at_fork == LINEPROF_RAW_INHERITED;
}

static char *records_start(const Chunk *chunk) {
    return chunk->memory + (chunk == chunks ? HEADER_BYTES : 0);
}

static char *records_end(const Chunk *chunk) {
    return chunk->memory + ((used < chunk->end ? used : chunk->end) - chunk->start);
}

/* The end of the run of records from `first` on that a child does not inherit. */
static char *skip_dropped(const Chunk *chunk, char *first) {
    while (first < records_end(chunk) && !is_inherited((Record *)first))
        first += ((Record *)first)->size;
    return first;
}

/* Reserves disk space for a chunk in the child's file. Long stretches of dropped records are left as holes. */
static long reserve_inherited(const Chunk *chunk, long fd) {
    uint64_t start = chunk->start;
    for (char *next = records_start(chunk); next < records_end(chunk);) {
        char *kept = skip_dropped(chunk, next);
        if ((size_t)(kept - next) > MIN_CHUNK_BYTES) {
            long error = file_reserve(fd, start, chunk->start + round_up_to_page(next - chunk->memory + 1) - start);
            if (error)
                return error;
            start = chunk->start + round_down_to_page(kept - 1 - chunk->memory);
        }
        next = kept > next ? kept : next + ((Record *)next)->size;
    }
    return file_reserve(fd, start, chunk->end - start);
}

/* Copies the records that the child keeps, and turns the rest into padding. The parent is still writing to the old
 * chunk, but only sealed bytes are read, and those never change. */
static void copy_inherited(const Chunk *chunk, char *target) {
    for (char *next = records_start(chunk); next < records_end(chunk);) {
        Record *copy = (Record *)(target + (next - chunk->memory));
        char *kept = skip_dropped(chunk, next);
        if (kept > next) {
            *copy = (Record){.kind = LINEPROF_RAW_PADDING, .size = (uint64_t)(kept - next)};
            copy->check = lineprof_raw_record_check(copy);
        } else {
            memcpy(copy, next, sizeof *copy + ((Record *)next)->sealed);
        }
        record_counts[copy->kind]++;
        next += copy->size;
    }
}

/* Maps a part of the child's file at the chunk's address. If `error` is set, or that fails, it puts private memory
 * there, so that the child stops writing to its parent's file. Returns the first error so far. */
static long replace_chunk(const Chunk *chunk, long fd, long error) {
    size_t size = chunk->end - chunk->start;
    if (!error)
        error = reserve_inherited(chunk, fd);
    long mapped = error ? error : map_file(fd, chunk->start, chunk->end);
    char *target = mapped < 0 ? memory_map(size) : (char *)mapped;
    if (target) {
        copy_inherited(chunk, target);
        if (SYS(SYS_mremap, target, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, chunk->memory) >= 0)
            return mapped < 0 ? mapped : 0;
        memory_unmap(target, size);
    }
    /* With no address space to spare, a private view at least keeps the child out of the parent's figures. */
    long parent_fd = reopen_file();
    if (parent_fd >= 0) {
        SYS(SYS_mmap, chunk->memory, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, parent_fd, chunk->start);
        SYS(SYS_close, parent_fd);
    }
    return -ENOMEM;
}

/* Drops the last chunks while they hold nothing that the child keeps. The first chunk holds the command, so the loop
 * ends there at the latest. */
static void drop_trailing_chunks(void) {
    for (const Chunk *last = &chunks[chunk_count - 1]; skip_dropped(last, records_start(last)) == records_end(last);
         last--) {
        /* The addresses stay mapped, since an allocation that the fork interrupted may still write to them. */
        if (SYS(SYS_mmap, last->memory, last->end - last->start, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1) < 0)
            return;
        chunk_count--;
        used = last->start;
    }
}

/* Gives back the space of the dropped records that end the file. */
static void drop_trailing_records(void) {
    drop_trailing_chunks();
    const Chunk *last = &chunks[chunk_count - 1];
    char *end = records_start(last);
    for (char *kept; (kept = skip_dropped(last, end)) < records_end(last);)
        end = kept + ((Record *)kept)->size;
    used = last->start + (uint64_t)(end - last->memory);
}

void storage_replace_in_child(const struct lineprof_raw_header *header) {
    if (!storage_has_file())
        return;
    memset(record_counts, 0, sizeof record_counts);
    retry_at_ns = 0;
    drop_trailing_records();
    Draft draft = {0};
    long draft_error = begin_file(&draft);
    long error = draft_error;
    for (size_t i = 0; i < chunk_count; i++)
        error = replace_chunk(&chunks[i], draft.fd, error);
    if (!error)
        write_header(header);
    if (!draft_error)
        error = finish_file(&draft, header, error);
    if (error)
        go_without_file(error);
}
