/* A large table in little JSON: field names once, then an array for each row, without the zeros at its end.
 *
 *     Packed table = packed_begin("file line", 0);
 *     packed_index(&table, file);
 *     packed_number(&table, line);
 *     packed_end_row(&table);
 *     packed_finish(&table, object, "places");
 */
#ifndef PROFMERGE_REPORT_HTML_PACKED_H
#define PROFMERGE_REPORT_HTML_PACKED_H

#include "base/buffer.h"
#include "base/text/json.h"
#include "profile/model.h"

typedef struct {
    Buffer json;
    MeasureSet measures;
    size_t row_end; /* the size of `json` after the last cell that must be kept */
    size_t cells;   /* in the current row */
    size_t rows;
} Packed;

/* Fields are separated by spaces. After them comes one for each of the measures, which packed_amounts fills. */
Packed packed_begin(const char *fields, MeasureSet set);
/* Adds the table to an object, and releases it. */
void packed_finish(Packed *table, cJSON *object, const char *key);

/* Each adds to the current row. */
void packed_number(Packed *table, uint64_t value);
void packed_known(Packed *table, bool known, uint64_t value); /* null unless it is known */
void packed_index(Packed *table, uint32_t index);             /* -1 for NO_INDEX */
void packed_text(Packed *table, const char *text);            /* null for a null pointer */
void packed_json(Packed *table, const char *json);
void packed_amounts(Packed *table, const Amounts values);
void packed_end_row(Packed *table);

/* An index as the page has it. */
static inline int64_t page_index(uint32_t index) {
    return index == NO_INDEX ? -1 : (int64_t)index;
}

#endif
