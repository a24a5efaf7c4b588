/* Gives the raw file room before the process gives up its access to it. */
#include "lifecycle/privileges.h"

#include "base/hooks.h"
#include "base/lock.h"
#include "core/fork_check.h"
#include "core/units.h"
#include "store/process.h"
#include "store/storage.h"

#define SPARE_BYTES ((size_t)2 * 1024 * 1024)

static void make_room(void) {
    static uint64_t served; /* the process that has had its room */
    fork_catch_up();
    if (served == storage_header->nonce || !process_is_self())
        return;
    SignalMask mask = lock_tables();
    served = storage_header->nonce;
    storage_make_room(SPARE_BYTES + units_slab_bytes());
    unlock_tables(mask);
}

/* Each takes at most three integers or pointers. */
#define ROOM_HOOK(name)                                               \
    static int (*real_##name)(uintptr_t, uintptr_t, uintptr_t);       \
    static int hooked_##name(uintptr_t a, uintptr_t b, uintptr_t c) { \
        make_room();                                                  \
        return real_##name(a, b, c);                                  \
    }

ROOM_HOOK(chroot)
ROOM_HOOK(seteuid)
ROOM_HOOK(setresuid)
ROOM_HOOK(setreuid)
ROOM_HOOK(setuid)

void privileges_start(void) {
    if (SYS(SYS_geteuid) != 0)
        return;
    HOOK_LIBC(chroot);
    HOOK_LIBC(seteuid);
    HOOK_LIBC(setresuid);
    HOOK_LIBC(setreuid);
    HOOK_LIBC(setuid);
}
