/* Reads the options given as -fplugin-arg-lineprof-NAME=VALUE. */
#include <stdio.h>
#include <string.h>

#include "ir/unit.h"
#include "lineprof/source_text.h"

static const char *choose(Options *options, const char *option, const char *usual, const char *other, bool *is_other) {
    int name_size = (int)strcspn(option, "=");
    const char *value = option + name_size + (option[name_size] == '=');
    *is_other = strcmp(value, other) == 0;
    if (*is_other || strcmp(value, usual) == 0)
        return NULL;
    snprintf(options->error, sizeof options->error, "unknown value '%.200s' for '%.*s'; the values are %s and %s",
             value, name_size, option, usual, other);
    return options->error;
}

static const char *add_glob(Strings *globs, const char *option) {
    const char *value = strchr(option, '=');
    if (!value || !value[1])
        return "include and exclude need a pattern, as in exclude='third_party/*'";
    char *glob = copy_text(value + 1, strlen(value + 1));
    lineprof_normalize_path(glob);
    LIST_ADD(*globs, glob);
    return NULL;
}

static bool is_named(const char *option, const char *name) {
    return starts_with(option, name) && strcspn(option, "=") == strlen(name);
}

const char *unit_set_option(Unit *unit, const char *option) {
    Options *options = &unit->options;
    if (is_named(option, "mode"))
        return choose(options, option, "full", "counts", &options->counts_only);
    if (is_named(option, "source"))
        return choose(options, option, "embed", "omit", &options->omit_source);
    if (is_named(option, "counting"))
        return choose(options, option, "fast", "plain", &options->plain_counting);
    if (is_named(option, "include"))
        return add_glob(&options->includes, option);
    if (is_named(option, "exclude"))
        return add_glob(&options->excludes, option);
    snprintf(options->error, sizeof options->error,
             "unknown option '%.200s'; the options are mode=full|counts, include=GLOB, exclude=GLOB, "
             "source=embed|omit and counting=fast|plain",
             option);
    return options->error;
}
