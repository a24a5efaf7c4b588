/* Fuzzes the readers of a run's folder. An input is up to four files with SEPARATOR between them: a
 * build file after the 8 bytes of its key, a watcher's file, and two raw files. They are written to
 * the current folder. Checksums are not compared in this build: see profile/raw/bounds.h. */
#include "lineprof/raw.h"
#include "base/cursor.h"
#include "profile/import/import.h"
#include "profile/load/join_files.h"
#include "profile/raw/builds.h"
#include "profile/raw/watch_file.h"
#include "round_trip.h"

#include <unistd.h>

#define SEPARATOR "<--cut->"

static Cursor next_part(Cursor *in) {
    const unsigned char *end = memmem(in->at, cursor_left(in), SEPARATOR, strlen(SEPARATOR));
    Cursor part = cursor_part(in, end ? (size_t)(end - in->at) : cursor_left(in));
    cursor_bytes(in, end ? strlen(SEPARATOR) : 0);
    return part;
}

static void write_file(const char *path, Cursor bytes) {
    if (cursor_left(&bytes) == 0)
        return;
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes.at, cursor_left(&bytes), 1, file) != 1 || fclose(file) != 0)
        abort();
}

static void load(const RawOptions *options) {
    Error error;
    Profile *profile = profile_new();
    RawInputs *inputs = raw_inputs_new(options);
    if (raw_inputs_add_folder(inputs, ".", &error) && raw_inputs_load(inputs, profile, &error)) {
        profile_finish(profile);
        profile_join_files(profile);
        check_round_trip(profile);
    }
    raw_inputs_free(inputs);
    profile_free(profile);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Cursor in = cursor_over(data, size);
    char *build = build_file_path("", cursor_u64(&in), LINEPROF_DESCRIPTION_SUFFIX);
    const char *paths[] = {build, "a" WATCH_SUFFIX, "a" LINEPROF_RAW_SUFFIX, "b" LINEPROF_RAW_SUFFIX};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        write_file(paths[i], next_part(&in));
    load(&(RawOptions){.skip_bad = true, .newest_only = size % 2 == 0});
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        unlink(paths[i]);
    free(build);
    return 0;
}
