/* Expands the @list files among a command's inputs. */
#ifndef PROFMERGE_PROFILE_LOAD_INPUT_LIST_H
#define PROFMERGE_PROFILE_LOAD_INPUT_LIST_H

#include "base/error.h"

/* Start from {0}, and release with strings_free. */
typedef struct {
    char **paths;
    size_t count;
} InputList;

/* Adds a path, or, for "@FILE", the inputs that the file names, one a line. */
bool input_list_add(InputList *list, const char *input, Error *error);

#endif
