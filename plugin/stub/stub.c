/* The code that every instrumented object carries, and of which each program or library keeps one
 * copy. It finds the runtime and registers the image with it. Until then, it gives compiled code
 * a static slab to count in.
 *
 * It refers to each function of libc weakly, so it also links into a program that has no libc. */
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include "lineprof/abi.h"

#pragma weak __errno_location
#pragma weak __lineprof_register_image
#pragma weak _DYNAMIC
#pragma weak dlerror
#pragma weak dlopen
#pragma weak dlsym
#pragma weak getauxval
#pragma weak secure_getenv
#pragma weak setenv

#pragma clang attribute push(__attribute__((disable_sanitizer_instrumentation)), apply_to = function)

#define HIDDEN __attribute__((visibility("hidden")))
#define EXTERNAL_NAME(name) __asm__(name)

extern HIDDEN struct lineprof_unit units_start[] EXTERNAL_NAME("__start_" LINEPROF_UNIT_SECTION);
extern HIDDEN struct lineprof_unit units_stop[] EXTERNAL_NAME("__stop_" LINEPROF_UNIT_SECTION);
extern HIDDEN const unsigned char blobs_start[] EXTERNAL_NAME("__start_" LINEPROF_BLOB_SECTION);
extern HIDDEN const unsigned char blobs_stop[] EXTERNAL_NAME("__stop_" LINEPROF_BLOB_SECTION);
extern HIDDEN const char __lineprof_runtime_path[]; /* the plugin defines this: the runtime in its folder */

typedef const struct lineprof_runtime *(*Register)(struct lineprof_image *);

static struct lineprof_image image;
static const struct lineprof_runtime *runtime;
static bool started, loading;
static struct lineprof_stack spare_stack;

bool __lineprof_absent; /* no runtime was found; __lineprof_enter reads this */

static void write_to_stderr(const struct iovec *parts, long count);

static const char *variable(const char *name) {
    const char *value = secure_getenv ? secure_getenv(name) : NULL;
    return value && *value ? value : NULL;
}

static struct iovec part(const char *text) {
    size_t size = 0;
    while (text[size])
        size++;
    return (struct iovec){(void *)text, size};
}

/* Prints the message only once in a run, however many of its images and processes lack the runtime. */
static void complain(const char *why, const char *advice) {
    const char *setting = variable("LINEPROF");
    if ((setting && setting[0] == '0' && !setting[1]) || variable("LINEPROF_WARNED"))
        return;
    struct iovec parts[] = {part("lineprof: not recording: "), part(why), part(advice)};
    write_to_stderr(parts, 3);
    if (setenv)
        setenv("LINEPROF_WARNED", "1", 1);
}

static bool is_static_program(void) {
    if (!dlopen || !dlsym || !dlerror || !getauxval)
        return true;
    if (getauxval(AT_BASE))
        return false;
    /* AT_BASE is also 0 in a dynamic program that was started as `ld.so PROGRAM`. */
    for (const ElfW(Dyn) *entry = _DYNAMIC; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED)
            return false;
    return true;
}

static Register open_runtime(const char *path) {
    void *library = path ? dlopen(path, RTLD_NOW | RTLD_GLOBAL | RTLD_NODELETE) : NULL;
    return library ? (Register)dlsym(library, LINEPROF_REGISTER_NAME) : NULL;
}

static Register find_runtime(void) {
    if (__lineprof_register_image)
        return __lineprof_register_image;
    if (is_static_program()) {
        complain("a static program cannot load the runtime", "; link it without -static\n");
        return NULL;
    }
    Register found = (Register)dlsym(RTLD_DEFAULT, LINEPROF_REGISTER_NAME);
    const char *paths[] = {variable("LINEPROF_RUNTIME"), __lineprof_runtime_path, LINEPROF_RUNTIME_NAME};
    for (int i = 0; i < 3 && !found; i++)
        found = open_runtime(paths[i]);
    const char *why = dlerror(); /* the program must not find our error there */
    if (!found)
        complain(why ? why : "no runtime", "; set LINEPROF_RUNTIME to the path of " LINEPROF_RUNTIME_NAME "\n");
    dlerror();
    return found;
}

/* Loading the runtime may call the program's own malloc. That is not the program's doing, so it
 * counts in a second slab, which follows the early one and which nobody reads. */
static struct lineprof_slab *early_slab(struct lineprof_unit *unit) {
    struct lineprof_slab *slab = loading ? (void *)(unit->early->counters + unit->counter_count) : unit->early;
    slab->stack = &spare_stack;
    return slab;
}

/* The image's first constructor. */
void __lineprof_start(void) {
    if (started)
        return;
    started = true;
    int saved_errno = __errno_location ? errno : 0;
    image = (struct lineprof_image){LINEPROF_ABI_VERSION, 0, units_start, units_stop, blobs_start, blobs_stop, NULL};
    loading = true;
    Register register_image = find_runtime();
    runtime = register_image ? register_image(&image) : NULL;
    loading = false;
    for (struct lineprof_unit *unit = units_start; !runtime && unit < units_stop; unit++)
        early_slab(unit);
    __lineprof_absent = !runtime;
    if (__errno_location)
        errno = saved_errno;
}

/* The image's last destructor. */
void __lineprof_finish(void) {
    if (runtime)
        runtime->finish_image(&image);
}

/* `cache` is the unit's own thread-local variable, if it has one. */
struct lineprof_slab *__lineprof_bind(struct lineprof_unit *unit, struct lineprof_slab **cache) {
    struct lineprof_slab *slab = runtime ? runtime->bind(unit) : NULL;
    if (!slab)
        return early_slab(unit);
    if (cache)
        *cache = slab;
    return slab;
}

/* The processor's file defines write_to_stderr and __lineprof_enter; see target/target.h. */
#include TARGET_SOURCE // NOLINT(bugprone-suspicious-include)

void __lineprof_pause(void) {
    if (runtime)
        runtime->pause();
}

void __lineprof_resume(void) {
    if (runtime)
        runtime->resume();
}

void __lineprof_pool_alloc(const void *block, size_t size) {
    if (runtime)
        runtime->block_allocated(block, size, LINEPROF_BLOCK_POOL);
}

void __lineprof_pool_free(const void *block) {
    if (runtime)
        runtime->block_freed(block, LINEPROF_BLOCK_POOL);
}

/* The plugin calls these from the allocators that a program defines. */
void __lineprof_own_alloc(const void *block, size_t size) {
    if (runtime)
        runtime->block_allocated(block, size, LINEPROF_BLOCK_ALLOCATOR);
}

void __lineprof_own_free(const void *block) {
    if (runtime)
        runtime->block_freed(block, LINEPROF_BLOCK_ALLOCATOR);
}

#pragma clang attribute pop
