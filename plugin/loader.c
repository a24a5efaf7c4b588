/* What -fplugin loads. The passes would crash a Clang of another major version before they could
 * say so, so this file, which needs nothing of LLVM, checks first and then loads them. */
#include <dlfcn.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((format(printf, 1, 2))) static _Noreturn void stop(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("error: lineprof: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _exit(1);
}

/* 0 if the host does not say: LLVMGetVersion came with LLVM 16. */
static unsigned host_major_version(void) {
    void (*get_version)(unsigned *, unsigned *, unsigned *) = NULL;
    *(void **)&get_version = dlsym(RTLD_DEFAULT, "LLVMGetVersion");
    unsigned major = 0;
    if (get_version)
        get_version(&major, NULL, NULL);
    return major;
}

__attribute__((constructor)) static void load_passes(void) {
    static const char anchor;
    Dl_info self;
    char folder[PATH_MAX];
    if (!dladdr(&anchor, &self) || !realpath(self.dli_fname, folder))
        stop("cannot find the folder that holds lineprof.so");
    *strrchr(folder, '/') = '\0';

    unsigned host = host_major_version();
    char path[PATH_MAX + 32];
    snprintf(path, sizeof path, "%s/lineprof-clang%u.so", folder, host);
    if (access(path, F_OK) == 0) {
        if (!dlopen(path, RTLD_NOW))
            stop("%s", dlerror());
    } else if (host == LINEPROF_CLANG_MAJOR) {
        stop("%s is missing; it belongs beside lineprof.so", path);
    } else {
        char name[48] = "an older Clang or another compiler";
        if (host)
            snprintf(name, sizeof name, "Clang %u", host);
        stop("this plugin was built for Clang %d and is loaded by %s; compile with clang-%d", LINEPROF_CLANG_MAJOR,
             name, LINEPROF_CLANG_MAJOR);
    }
}
