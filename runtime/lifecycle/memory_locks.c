/* Makes mlockall lock the program's memory, and not the runtime's.
 *
 * With MCL_CURRENT, the kernel compares the size of the whole address space with RLIMIT_MEMLOCK, and then makes all of
 * it resident. Both steps would take in our mappings. So they are done here instead, for each range in /proc's list
 * that is not ours. base/mappings.h deals with MCL_FUTURE. */
#include "lifecycle/memory_locks.h"

#include "base/hooks.h"
#include "base/lock.h"
#include "base/mappings.h"
#include "core/fork_check.h"
#include "time/fine_clock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>

#define MAPS_PATH "/proc/thread-self/maps" /* /proc/self/maps is empty once the main thread has ended */

/* Reads the list of mappings, whose lines begin with "START-END " in hexadecimal. */
typedef struct {
    long fd, offset; /* the offset in the file of the end of `text` */
    long length, next;
    char text[512];
    Range rest; /* the part of the last line's range that has not been given out */
} Maps;

/* 0 at the end. */
static char read_character(Maps *maps) {
    if (maps->next >= maps->length) {
        maps->next = 0;
        maps->length = SYS(SYS_pread64, maps->fd, maps->text, sizeof maps->text, maps->offset);
        if (maps->length <= 0)
            return 0;
        maps->offset += maps->length;
    }
    return maps->text[maps->next++];
}

static uintptr_t read_address(Maps *maps, char terminator) {
    uintptr_t address = 0;
    for (char digit; (digit = read_character(maps)) && digit != terminator;)
        address = address << 4 | (uintptr_t)(digit <= '9' ? digit - '0' : digit - 'a' + 10);
    return address;
}

/* False at the end, and at the vsyscall page, which is listed last and is no mapping of the process. */
static bool read_line(Maps *maps) {
    maps->rest.start = read_address(maps, '-');
    maps->rest.end = read_address(maps, ' ');
    for (char skipped = ' '; skipped && skipped != '\n';)
        skipped = read_character(maps);
    return (intptr_t)maps->rest.end > 0;
}

/* A line can cover both memory of the program's and ours, if the kernel has merged the two. */
static bool read_range_of_program(Maps *maps, Range *range) {
    while (maps->rest.start < maps->rest.end || read_line(maps)) {
        SignalMask mask = lock_mappings();
        Range ours = mappings_next(maps->rest.start);
        unlock_mappings(mask);
        *range = (Range){maps->rest.start, ours.start < maps->rest.end ? ours.start : maps->rest.end};
        maps->rest.start = ours.end;
        if (range->start < range->end)
            return true;
    }
    return false;
}

static bool program_is_within_limit(long maps_fd) {
    struct rlimit limit = {0};
    SYS(SYS_getrlimit, RLIMIT_MEMLOCK, &limit);
    Maps maps = {.fd = maps_fd};
    size_t size = 0;
    for (Range range; read_range_of_program(&maps, &range);)
        size += range.end - range.start;
    return size - fine_clock_mapped_bytes() <= limit.rlim_cur;
}

/* Like mlockall, this ignores the ranges that cannot be made resident, such as guard pages. It holds no lock of ours
 * while it waits for pages, since a thread of the program may have to supply them. */
static void lock_ranges_of_program(long maps_fd, int flags) {
    Maps maps = {.fd = maps_fd};
    for (Range range; read_range_of_program(&maps, &range);) {
        if (flags & MCL_ONFAULT)
            SYS(SYS_mlock2, range.start, range.end - range.start, MLOCK_ONFAULT);
        else
            SYS(SYS_mlock, range.start, range.end - range.start);
    }
}

/* Has the kernel check the request, and puts MCL_FUTURE in or out of force as `flags` says. MCL_ONFAULT keeps the
 * first call from making anything resident. */
static long prepare_locking(int flags, bool is_within_limit) {
    SignalMask mask = lock_mappings();
    long error = SYS(SYS_mlockall, flags | MCL_ONFAULT);
    if (error == -ENOMEM && is_within_limit) /* only our mappings took it over the limit */
        error = !(flags & MCL_FUTURE) && mappings_are_born_locked() ? SYS(SYS_munlockall) : 0;
    if (!error && flags & MCL_FUTURE)
        error = SYS(SYS_mlockall, flags & ~MCL_CURRENT);
    mappings_unlock();
    unlock_mappings(mask);
    return error;
}

static long lock_future(int flags) {
    SignalMask mask = lock_mappings(); /* so that no mapping of ours is being made */
    long error = SYS(SYS_mlockall, flags);
    unlock_mappings(mask);
    return error;
}

/* Our mappings count against the limit and become resident here, but they do not stay locked. */
static long lock_current_without_proc(int flags) {
    long error = SYS(SYS_mlockall, flags);
    SignalMask mask = lock_mappings();
    mappings_unlock();
    unlock_mappings(mask);
    return error;
}

static long lock_current(int flags) {
    long maps_fd = SYS(SYS_openat, AT_FDCWD, MAPS_PATH, O_RDONLY | O_CLOEXEC);
    if (maps_fd < 0)
        return lock_current_without_proc(flags);
    long error = prepare_locking(flags, program_is_within_limit(maps_fd));
    if (!error)
        lock_ranges_of_program(maps_fd, flags);
    SYS(SYS_close, maps_fd);
    return error;
}

int memory_locks_lock_all(int flags) {
    fork_catch_up();
    return (int)as_libc_result(flags & MCL_CURRENT ? lock_current(flags) : lock_future(flags));
}

void memory_locks_start(void) {
    replace_in_libc("mlockall", (void *)memory_locks_lock_all);
}
