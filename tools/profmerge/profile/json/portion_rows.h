/* How portions appear in a JSON profile. One row has all that a slice has of a row of another table, under the names
 * that the figures have there: {"slice": 2, "node": 17, "allocs": 3, "alloc_bytes": 96}. */
#ifndef PROFMERGE_PROFILE_JSON_PORTION_ROWS_H
#define PROFMERGE_PROFILE_JSON_PORTION_ROWS_H

#include "base/text/json.h"
#include "profile/model.h"

/* "node" and "allocs", for the first portion of that example. */
const char *portion_row_key(const Portion *portion);
const char *portion_figure_key(const Portion *portion);

/* Validates one row, and adds its portions. */
bool portion_row_read(Profile *profile, const cJSON *row, Error *error);

#endif
