/* Learns the names that threads are given. The kernel's own name of a thread would not do, since a new thread inherits
 * that from its creator. */
#include "lifecycle/thread_names.h"

#include "base/hooks.h"
#include "base/lock.h"
#include "core/fork_check.h"
#include "core/tenants.h"
#include "store/process.h"

#include <linux/prctl.h>
#include <pthread.h>

/* The kernel reads no more than it keeps, so a name that long need not be terminated. */
static void rename_thread(pid_t tid, const char *given) {
    char name[THREAD_NAME_BYTES] = {0};
    for (size_t i = 0; i < sizeof name - 1 && given[i]; i++)
        name[i] = given[i];
    fork_catch_up();
    if (!process_is_self())
        return;
    SignalMask mask = lock_tables();
    tenant_rename(tid, name);
    unlock_tables(mask);
}

long thread_names_follow_prctl(int option, long argument, long result) {
    if (option == PR_SET_NAME && result == 0)
        rename_thread((pid_t)SYS(SYS_gettid), (const char *)argument);
    return result;
}

static int (*real_prctl)(int, ...);

static int hooked_prctl(int option, long a, long b, long c, long d) {
    return (int)thread_names_follow_prctl(option, a, real_prctl(option, a, b, c, d));
}

/* The number of a thread's CPU clock is made from its id. 0 if the thread is gone. */
static pid_t id_of(pthread_t handle) {
    clockid_t clock;
    return pthread_getcpuclockid(handle, &clock) == 0 ? ~(clock >> 3) : 0;
}

static int (*real_pthread_setname_np)(pthread_t, const char *);

static int hooked_pthread_setname_np(pthread_t handle, const char *name) {
    pid_t tid = id_of(handle);
    int error = real_pthread_setname_np(handle, name);
    if (!error && tid)
        rename_thread(tid, name);
    return error;
}

void thread_names_queue_hooks(void) {
    HOOK_LIBC(prctl);
    HOOK_LIBC(pthread_setname_np);
}
