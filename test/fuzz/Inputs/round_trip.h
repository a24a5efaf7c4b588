/* What must hold for any profile that a reader accepts. */
#ifndef FUZZ_ROUND_TRIP_H
#define FUZZ_ROUND_TRIP_H

#include "base/buffer.h"
#include "profile/build/builder.h"
#include "profile/json/json_profile.h"

#include <string.h>

static inline Buffer finished_json(Profile *profile) {
    Buffer text = {0};
    profile_finish(profile);
    FILE *out = open_memstream(&text.data, &text.size);
    json_profile_write(profile, out);
    (void)fclose(out);
    return text;
}

/* Aborts unless the profile's JSON reads back to the same JSON. */
static inline void check_round_trip(Profile *profile) {
    Buffer first = finished_json(profile);
    Error error = {"it changed"};
    Profile *again = json_profile_read("the written profile", first.data, first.size, &error);
    Buffer second = again ? finished_json(again) : (Buffer){0};
    if (!again || first.size != second.size || memcmp(first.data, second.data, first.size) != 0) {
        (void)printf("%s\n%s\nNo round trip: %s\n", first.data, buffer_text(&second), error.message);
        (void)fflush(stdout);
        abort();
    }
    profile_free(again);
    free(first.data);
    free(second.data);
}

#endif
