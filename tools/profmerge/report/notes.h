/* A list of sentences that a reader must see to trust a report. Start from `Notes notes = {0}`. */
#ifndef PROFMERGE_REPORT_NOTES_H
#define PROFMERGE_REPORT_NOTES_H

#include "base/text/json.h"

typedef struct {
    char **sentences; /* they may hold users' text, so each format must escape them */
    size_t count;
} Notes;

PRINTF_LIKE(2, 3) void notes_add(Notes *notes, const char *format, ...);
void notes_free(Notes notes);
/* Adds the sentences to an object as an array, and releases them. */
void notes_move_to_json(Notes notes, cJSON *object, const char *key);

#endif
