/* The process's environment variables. This works on `environ` directly, for two reasons: a shell defines its own
 * getenv and setenv, which do not work before its main, and libc's setenv calls malloc. */
#include "base/environment.h"

#include "base/memory.h"
#include "base/text.h"

#include <lineprof/environment.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static char **first_replaced; /* `environ` as it was before the runtime changed it */
static char **copy;           /* and as the runtime last left it */
static size_t copy_bytes;

bool environment_is_untrusted(void) {
    return getauxval(AT_SECURE) != 0;
}

static const char *value_in(const char *entry, const char *name) {
    size_t length = strlen(name);
    return strncmp(entry, name, length) == 0 && entry[length] == '=' ? entry + length + 1 : NULL;
}

const char *environment_get(const char *name) {
    if (environment_is_untrusted())
        return NULL;
    for (char **entry = environ; entry && *entry; entry++) {
        const char *value = **entry == name[0] ? value_in(*entry, name) : NULL;
        if (value)
            return *value ? value : NULL;
    }
    return NULL;
}

bool environment_is_off(const char *name) {
    const char *value = environment_get(name);
    return value && strcmp(value, "0") == 0;
}

void environment_set(const char *name, const char *value) {
    const char *present = environment_get(name);
    if (environment_is_untrusted() || (present && strcmp(present, value) == 0))
        return;
    size_t size = lineprof_environment_bytes(environ), entry_size = strlen(name) + strlen(value) + sizeof "=";
    char **entries = memory_take(size + entry_size);
    if (!entries)
        return;
    Text entry = text_in((char *)entries + size, entry_size);
    text_add(&entry, name);
    text_add(&entry, "=");
    text_add(&entry, value);

    bool is_own = copy && environ == copy;
    if (!is_own)
        first_replaced = environ;
    lineprof_copy_environment(entries, environ, entry.buffer,
                              is_own ? (uintptr_t)copy + copy_bytes : getauxval(AT_RANDOM));
    copy = entries;
    copy_bytes = size;
    PUBLISH(environ, entries);
}

void environment_share(char ***other_environ) {
    if (copy && other_environ && *other_environ == first_replaced)
        PUBLISH(*other_environ, copy);
}
