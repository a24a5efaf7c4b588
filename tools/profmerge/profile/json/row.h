/* Reads one row of a JSON profile into its struct, and checks each field. */
#ifndef PROFMERGE_PROFILE_JSON_ROW_H
#define PROFMERGE_PROFILE_JSON_ROW_H

#include "base/text/json.h"
#include "profile/json/schema.h"

/* Start with `profile` and `error` set, and the rest zero. */
typedef struct {
    const Profile *profile; /* indexes must lie within its tables */
    Error *error;
    void **blocks;
    size_t block_count;
} RowReader;

/* Fills `row`, which must be zeroed. Its strings then point into `object`, and its arrays last until row_release. */
bool row_read(RowReader *reader, const Schema *schema, const cJSON *object, void *row);

/* Zeroed memory that lasts until row_release. */
void *row_allocate(RowReader *reader, size_t count, size_t size);
void row_release(RowReader *reader);

/* Reads a number from `least` up to but not including `limit`. */
bool row_read_u32(const cJSON *json, uint64_t least, uint64_t limit, uint32_t *out);
/* Reads exactly `digits` hexadecimal digits. */
bool hex_read(const char *text, int digits, uint64_t *value);

#endif
