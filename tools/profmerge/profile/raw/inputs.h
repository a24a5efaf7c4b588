/* The files that were named, as raw.c and inputs.c share them. */
#ifndef PROFMERGE_PROFILE_RAW_INPUTS_H
#define PROFMERGE_PROFILE_RAW_INPUTS_H

#include "base/map.h"
#include "profile/import/import.h"

typedef struct {
    char *path;
    bool named; /* false if it only lies beside a process's file that was */
} WatcherPath;

struct RawInputs {
    const RawOptions *options;
    char **processes;
    char **bystanders; /* the processes' files beside a watcher's that was named by itself */
    WatcherPath *watchers;
    size_t process_count, bystander_count, watcher_count;
    char *companion;     /* the first file that was named and holds no run, if any */
    Map watcher_by_name; /* to indexes into `watchers`: a copy in another folder is the same file */
    Map folders;         /* to the kinds of file that each has been searched for, as bits */
};

#endif
