/* The raw files to read: those that the user named, and those beside them that are needed too. */
#ifndef PROFMERGE_PROFILE_RAW_INPUTS_H
#define PROFMERGE_PROFILE_RAW_INPUTS_H

#include "base/map.h"
#include "profile/import/import.h"

typedef struct {
    char *path;
    bool named; /* false if it was only found beside a process's file that was named */
} WatcherPath;

struct RawInputs {
    const RawOptions *options;
    char **processes;
    char **bystanders; /* raw files that lie beside a watcher's file that was named */
    WatcherPath *watchers;
    size_t process_count, bystander_count, watcher_count;
    char *companion;     /* the first file that was named and holds no run, if any */
    Map watcher_by_name; /* to indexes into `watchers`: a copy in another folder is the same file */
    Map folders;         /* to the kinds of file that each has been searched for, as bits */
};

#endif
