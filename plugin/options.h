/* The options given as -fplugin-arg-lineprof-NAME=VALUE. */
#ifndef PLUGIN_OPTIONS_H
#define PLUGIN_OPTIONS_H

#include "support.h"

typedef LIST(char *) Globs;

/* All zero is the default. */
typedef struct {
    bool counts_only;
    bool omit_source;
    bool plain_counting; /* a counter on every piece, before optimization: slow, for tests */
    Globs includes, excludes;
    char error[512];
} Options;

/* Gives null, or an error that lasts until the next call. */
const char *options_set(Options *options, const char *option);
bool options_admit_file(const Options *options, const char *path);
void options_free(Options *options);

#endif
