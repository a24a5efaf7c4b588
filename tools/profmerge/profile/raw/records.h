/* The outer layer of a raw file: its header, and records that are whole and match their checksums. */
#ifndef PROFMERGE_PROFILE_RAW_RECORDS_H
#define PROFMERGE_PROFILE_RAW_RECORDS_H

#include "base/buffer.h"
#include "base/error.h"
#include "lineprof/raw.h"

bool records_read_header(int fd, const char *path, struct lineprof_raw_header *header, Error *error);

/* Replaces the contents of `out` with the records, one after another and without the padding. They
 * are copied and not mapped, so a running process cannot change them once they have been checked. */
bool records_read(int fd, const char *path, const struct lineprof_raw_header *header, Buffer *out, Error *error);

/* Sets the error for a raw file that breaks a rule of the format, and returns false. */
bool records_damaged(const char *path, const char *cause, Error *error);

#endif
