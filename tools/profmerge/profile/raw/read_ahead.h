/* Reads raw files in order. If there are many, a second thread keeps a few ahead. */
#ifndef PROFMERGE_PROFILE_RAW_READ_AHEAD_H
#define PROFMERGE_PROFILE_RAW_READ_AHEAD_H

#include "profile/raw/process_file.h"

typedef struct ReadAhead ReadAhead;

/* Further work on each good file, for the thread that read it. */
typedef void (*Preparation)(ProcessFile *file);

/* `filter` and `prepare` may be null. Until read_ahead_end, reach the builds only through the files. */
ReadAhead *read_ahead_begin(char *const *paths, size_t count, const ProcessFilter *filter, Builds *builds,
                            Preparation prepare);
void read_ahead_end(ReadAhead *reader);

/* Call it at most once for each path. The file lasts until the next call. Null if it is bad; `error` may be null. */
const ProcessFile *read_ahead_next(ReadAhead *reader, Error *error);

#endif
