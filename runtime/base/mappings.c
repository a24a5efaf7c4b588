/* Makes the runtime's mappings, and keeps a list of them. */
#include "base/mappings.h"

#include <errno.h>
#include <sys/mman.h>

/* A process makes a few hundred at most. Only a long line of forks fills the list, and mlockall then takes any
 * further mapping for one of the program's. */
#define MAX_LISTED 1024

extern HIDDEN const char __ehdr_start[], _end[]; /* the linker puts these around the runtime's code and variables */

static Range listed[MAX_LISTED]; /* an entry whose end is 0 is free */
static size_t listed_count;

static Range own_image(void) {
    return (Range){(uintptr_t)__ehdr_start, round_up_to_page((uintptr_t)_end)};
}

static long map(size_t size, int flags, long fd, uint64_t offset) {
    return SYS(SYS_mmap, NULL, size, PROT_READ | PROT_WRITE, flags, fd, offset);
}

static void unlock(Range range) {
    SYS(SYS_munlock, range.start, range.end - range.start);
}

/* This asks the kernel, because the program may have called mlockall before the runtime was loaded. MADV_DONTNEED
 * refuses a locked page, and mmap refuses to lock one beyond the limit. */
bool mappings_are_born_locked(void) {
    long page = SYS(SYS_mmap, NULL, arch_page_bytes(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    if (page < 0)
        return page == -EAGAIN || page == -EPERM;
    bool is_locked = SYS(SYS_madvise, page, arch_page_bytes(), MADV_DONTNEED) == -EINVAL;
    SYS(SYS_munmap, page, arch_page_bytes());
    return is_locked;
}

/* Under MCL_FUTURE, mmap checks the whole size against the limit and makes every page resident. But a mapping that
 * mremap enlarges keeps its own state. So this maps one page, unlocks it, and then enlarges it. */
static long grow_from_one_page(size_t size, int flags, long fd, uint64_t offset) {
    long page = map(arch_page_bytes(), flags, fd, offset);
    if (page < 0)
        return page;
    SYS(SYS_munlock, page, arch_page_bytes());
    long address = SYS(SYS_mremap, page, arch_page_bytes(), size, MREMAP_MAYMOVE);
    if (address < 0)
        SYS(SYS_munmap, page, arch_page_bytes());
    return address;
}

static void list(Range range) {
    size_t i = 0;
    while (i < listed_count && listed[i].end)
        i++;
    if (i == MAX_LISTED)
        return;
    listed[i].start = range.start;
    PUBLISH(listed[i].end, range.end);
    if (i == listed_count)
        PUBLISH(listed_count, i + 1);
}

long mappings_add(size_t size, int flags, long fd, uint64_t offset) {
    bool is_locking = mappings_are_born_locked();
    if (is_locking) /* an mlockall that the runtime did not see may have locked the earlier ones */
        mappings_unlock();
    long address = is_locking ? grow_from_one_page(size, flags, fd, offset) : map(size, flags, fd, offset);
    if (address >= 0)
        list((Range){(uintptr_t)address, (uintptr_t)address + size});
    return address;
}

bool mappings_remove(Range range) {
    for (Range *entry = listed; entry < listed + listed_count; entry++) {
        if (entry->start == range.start && entry->end == range.end) {
            entry->end = 0;
            SYS(SYS_munmap, range.start, range.end - range.start);
            return true;
        }
    }
    return false;
}

Range mappings_next(uintptr_t address) {
    Range next = own_image().end > address ? own_image() : (Range){UINTPTR_MAX, UINTPTR_MAX};
    for (const Range *entry = listed; entry < listed + listed_count; entry++)
        if (entry->end > address && entry->start < next.start)
            next = *entry;
    return next;
}

void mappings_unlock(void) {
    unlock(own_image());
    for (const Range *entry = listed; entry < listed + listed_count; entry++)
        if (entry->end)
            unlock(*entry);
}
