/* The merged profile as JSON. docs/json-format.md describes it. */
#ifndef PROFMERGE_PROFILE_JSON_JSON_PROFILE_H
#define PROFMERGE_PROFILE_JSON_JSON_PROFILE_H

#include "base/error.h"
#include "profile/model.h"

#include <stdio.h>

#define JSON_PROFILE_FORMAT "lineprof-profile"
#define JSON_PROFILE_VERSION 2

/* The message for a file of some other kind. It takes the file's name. */
#define NOT_A_PROFILE                                                                                              \
    "%s: it is not a lineprof profile; name a run's folder, a raw profile in it, or a file written by 'profmerge " \
    "merge'"

/* Writes a finished profile. Equal profiles give equal bytes. */
void json_profile_write(const Profile *profile, FILE *out);

/* Reads and validates untrusted text. Returns a profile that is not yet finished, or null.
 * `name` is for messages. */
Profile *json_profile_read(const char *name, const char *text, size_t size, Error *error);

#endif
