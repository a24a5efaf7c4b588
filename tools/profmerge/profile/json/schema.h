/* How the rows of the model appear in a JSON profile. The writer and the reader both follow it. */
#ifndef PROFMERGE_PROFILE_JSON_SCHEMA_H
#define PROFMERGE_PROFILE_JSON_SCHEMA_H

#include "profile/model.h"

typedef enum {
    FIELD_U64,
    FIELD_U32,
    FIELD_I32,
    FIELD_LINE_OR_0, /* a line number or 0, as a uint32_t below UINT32_MAX */
    FIELD_LINE,      /* a line number, which may not be 0 */
    FIELD_BOOL,
    FIELD_TEXT,
    FIELD_HASH, /* a uint64_t as 16 hexadecimal digits */
    FIELD_ENDING,
    FIELD_FILE, /* these five are indexes into their tables */
    FIELD_COMPILER,
    FIELD_FUNCTION,
    FIELD_NODE,
    FIELD_RUN,
    FIELD_TIMELINE,  /* [[time_ns, value], ...] */
    FIELD_FILE_LIST, /* an array of uint32_t, with its length at count_offset */
    FIELD_TEXT_LIST, /* the same, of strings */
    FIELD_OBJECT,    /* a struct that `schema` describes */
    FIELD_LIST,      /* an array of them, with its length at count_offset */
} FieldKind;

/* An optional field is left out when it is zero, false, null, empty or NO_INDEX. IF_COUNTED is for the counts in a row
 * that starts with its function: the field is left out if that function has no counts, and is required otherwise.
 * IF_PROJECT is for the line of a node. It is required if the node has a function, even if it is 0. */
typedef enum { REQUIRED, OPTIONAL, IF_COUNTED, IF_PROJECT } Presence;

typedef struct {
    const char *name;
    FieldKind kind;
    Presence presence;
    size_t offset;
    size_t count_offset;
    const struct Schema *schema;
} Field;

typedef struct Schema {
    const Field *fields;
    size_t field_count;
    size_t size; /* of the struct */
} Schema;

/* What node_schema describes: a node with its cost unpacked. */
typedef struct {
    Node node;
    Amounts values;
} NodeRow;

/* A file also has "text" and "fingerprints", and a function "calls", which need code of their own. */
extern const Schema file_schema, function_schema, piece_schema, loop_schema, call_schema, run_schema, process_schema;
extern const Schema compiler_schema, unit_schema, library_cost_schema, overhead_schema, slice_schema;
/* These are completed from the table of measures before main starts. */
extern Schema fact_schema, node_schema;

/* Whether this row must have the field. */
bool field_is_required(const Profile *profile, const Field *field, const void *row);

enum { ENDING_LIMIT = END_UNKNOWN + 1 };
extern const char *const ending_names[ENDING_LIMIT];

enum { FINGERPRINT_DIGITS = 8, HASH_DIGITS = 16 };

#endif
