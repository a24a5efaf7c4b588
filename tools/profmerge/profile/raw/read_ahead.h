/* Reads raw files in order and evaluates their counts. If there are many, a second thread keeps a few ahead. */
#ifndef PROFMERGE_PROFILE_RAW_READ_AHEAD_H
#define PROFMERGE_PROFILE_RAW_READ_AHEAD_H

#include "profile/raw/process_file.h"

typedef struct ReadAhead ReadAhead;

/* The arguments are those of process_file_read. Until read_ahead_end, reach the builds only through the files. */
ReadAhead *read_ahead_begin(char *const *paths, size_t count, const ProcessFilter *filter, Builds *builds);
void read_ahead_end(ReadAhead *reader);

/* Call it at most once for each path. The file lasts until the next call. Null if it is bad; `error` may be null. */
const ProcessFile *read_ahead_next(ReadAhead *reader, Error *error);

#endif
