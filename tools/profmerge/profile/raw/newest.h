/* Chooses the runs of the default folder that are current: those of each program's newest build
 * that agree with the newest version of each source file. */
#ifndef PROFMERGE_PROFILE_RAW_NEWEST_H
#define PROFMERGE_PROFILE_RAW_NEWEST_H

#include "profile/raw/process_file.h"
#include "profile/raw/watch_file.h"

typedef struct Newest Newest;

Newest *newest_new(void);
void newest_free(Newest *newest);

/* Show it everything in the folder, and then choose. */
void newest_see_process(Newest *newest, const ProcessFile *file);
void newest_see_watcher(Newest *newest, const WatchFile *file);

/* Gives how many runs it leaves out. It keeps at least one. */
size_t newest_choose(Newest *newest);
bool newest_keeps(const Newest *newest, const char *run);

#endif
