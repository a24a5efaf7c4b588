/* Parses a small, plain JSON object without allocating. For a table of millions of rows, cJSON's own parser would take
 * most of the time of reading. */
#ifndef PROFMERGE_BASE_TEXT_JSON_FLAT_H
#define PROFMERGE_BASE_TEXT_JSON_FLAT_H

#include "base/text/json.h"
#include "base/text/json_scan.h"

enum { FLAT_MEMBERS = 32, FLAT_BYTES = 1024 };

/* Room for the result. It need not be initialized. */
typedef struct {
    cJSON object, members[FLAT_MEMBERS];
    char text[FLAT_BYTES];
} FlatJson;

/* Takes an object whose values are `true`, strings without escapes, and unsigned integers that a double holds exactly.
 * It gives null for all else, valid or not, and that is left to json_parse. The result lies in `room`, and must be
 * neither changed nor deleted. */
cJSON *json_parse_flat(JsonSpan text, FlatJson *room);

#endif
