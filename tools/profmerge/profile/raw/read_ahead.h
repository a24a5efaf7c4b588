/* Reads raw files in order. If there are many, a second thread keeps a few ahead. */
#ifndef PROFMERGE_PROFILE_RAW_READ_AHEAD_H
#define PROFMERGE_PROFILE_RAW_READ_AHEAD_H

#include "profile/raw/process_file.h"

typedef struct ReadAhead ReadAhead;

/* Extra work to do on each good file. It runs on the thread that read the file. */
typedef void (*Preparation)(ProcessFile *file);

/* `filter` and `prepare` may be null. The second thread adds to `builds`, so until read_ahead_end the caller may
 * reach a build only through a file that read_ahead_next gave. */
ReadAhead *read_ahead_begin(char *const *paths, size_t count, const ProcessFilter *filter, Builds *builds,
                            Preparation prepare);
void read_ahead_end(ReadAhead *reader);

/* Gives the next file, which lasts until the next call, or null if the file is bad. Call it at most once for each
 * path. `error` may be null. */
const ProcessFile *read_ahead_next(ReadAhead *reader, Error *error);

#endif
