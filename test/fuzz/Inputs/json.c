/* Fuzzes the reader of merged profiles. */
#include "round_trip.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Buffer text = {0};
    buffer_add(&text, data, size);
    Error error;
    Profile *profile = json_profile_read("input", buffer_text(&text), size, &error);
    if (profile)
        check_round_trip(profile);
    profile_free(profile);
    buffer_free(&text);
    return 0;
}
