/* Chooses the runs of the default folder that are current: those of each program's newest build
 * that agree with the newest version of each source file. */
#ifndef PROFMERGE_PROFILE_RAW_NEWEST_H
#define PROFMERGE_PROFILE_RAW_NEWEST_H

#include "profile/raw/process_file.h"
#include "profile/raw/watch_file.h"

typedef struct Newest Newest;

Newest *newest_new(void);
void newest_free(Newest *newest);

/* Call these for every file in the folder, before newest_choose. */
void newest_see_process(Newest *newest, const ProcessFile *file);
void newest_see_watcher(Newest *newest, const WatchFile *file);

/* Chooses the runs to keep, always at least one, and gives the number of those that are left out. */
size_t newest_choose(Newest *newest);
bool newest_keeps(const Newest *newest, const char *run);

#endif
