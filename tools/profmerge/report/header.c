/* What every report says first. */
#include "report/header.h"

#include "base/buffer.h"
#include "base/text/color.h"
#include "base/text/text.h"
#include "profile/query.h"

#include <inttypes.h>

/* Below this many samples, a share of a half is uncertain by ten points either way. */
enum { FEW_SAMPLES = 100 };

typedef struct {
    size_t instrumented, sampled, heap_measured, running, ended_early, watched_runs;
} Census;

static Census census_of(const Profile *profile) {
    Census census = {0};
    for (size_t i = 0; i < profile->process_count; i++) {
        const Process *process = &profile->processes[i];
        census.instrumented += process->instrumented;
        census.sampled += process->sampled;
        census.heap_measured += process->heap_measured;
        census.running += process->ending == END_RUNNING;
        census.ended_early += process->ended_early && process->ending != END_RUNNING;
    }
    for (size_t i = 0; i < profile->run_count; i++)
        census.watched_runs += profile->runs[i].watched;
    return census;
}

static char *overview_of(const Profile *profile) {
    Buffer text = {0};
    buffer_format(&text, "%zu run%s, %zu process%s", profile->run_count, plural(profile->run_count),
                  profile->process_count, profile->process_count == 1 ? "" : "es");
    if (profile_has_time(profile))
        buffer_format(&text, ", %" PRIu64 " sample%s", profile->totals[MEASURE_SAMPLES],
                      plural(profile->totals[MEASURE_SAMPLES]));
    else if (profile->sampling)
        buffer_add_text(&text, ", too short to sample");
    if (profile_has_time(profile) && profile->totals[MEASURE_SAMPLES] < FEW_SAMPLES)
        buffer_add_text(&text, " (so times are rough)");
    return buffer_take(&text);
}

static void add_note(Header *header, char *note) {
    *ARRAY_PUSH(header->notes, header->note_count) = note;
}

static void note_endings(Header *header, const Census *census) {
    if (census->ended_early > 0)
        add_note(header, xformat("%zu process%s ended early; counts may be slightly off where a thread was stopped",
                                 census->ended_early, census->ended_early == 1 ? "" : "es"));
    if (census->running > 0)
        add_note(header, xformat("%zu process%s still running, so the profile ended early; counts may be slightly "
                                 "off where a thread stood",
                                 census->running, census->running == 1 ? " was" : "es were"));
}

static void note_coverage(Header *header, const char *what, size_t some, size_t all, const char *things) {
    if (some > 0 && some < all)
        add_note(header, xformat("%s was measured in only %zu of %zu %s", what, some, all, things));
}

Header header_of(const Profile *profile) {
    Header header = {.overview = overview_of(profile)};
    Census census = census_of(profile);
    if (profile->older_runs > 0)
        add_note(&header, xformat("left out %zu older run%s, of an earlier build; 'profmerge clean' empties the folder",
                                  profile->older_runs, plural(profile->older_runs)));
    note_endings(&header, &census);
    note_coverage(&header, "CPU time", census.sampled, census.instrumented, "processes");
    note_coverage(&header, "the heap", census.heap_measured, census.instrumented, "processes");
    note_coverage(&header, "waiting", census.watched_runs, profile->run_count, "runs");
    for (size_t i = 0; i < profile->warning_count; i++)
        add_note(&header, xstrdup(profile->warnings[i]));
    return header;
}

void header_free(Header *header) {
    free(header->overview);
    strings_free(header->notes, header->note_count);
    *header = (Header){0};
}

void header_print(const Profile *profile, FILE *out) {
    Header header = header_of(profile);
    (void)fprintf(out, "%s\n", header.overview);
    for (size_t i = 0; i < header.note_count; i++)
        header_print_note(header.notes[i], out);
    header_free(&header);
}

void header_print_note(const char *note, FILE *out) {
    bool color = color_wanted(out);
    (void)fprintf(out, "%snote:%s ", color_start(COLOR_YELLOW, color), color_end(COLOR_YELLOW, color));
    text_print(out, note);
    (void)fputc('\n', out);
}

void header_print_notes(const Profile *profile) {
    Header header = header_of(profile);
    if (profile->run_count > 1)
        print_note("the figures are the sum of %s", header.overview);
    for (size_t i = 0; i < header.note_count; i++)
        print_note("%s", header.notes[i]);
    header_free(&header);
}

void header_add_json(const Profile *profile, cJSON *object) {
    Census census = census_of(profile);
    json_add_u64(object, "runs", profile->run_count);
    json_add_u64(object, "older_runs", profile->older_runs);
    json_add_bool(object, "ended_early", census.ended_early + census.running > 0);
    if (profile->sampling)
        json_add_u64(object, "samples", profile->totals[MEASURE_SAMPLES]);
    else
        json_add_null(object, "samples");
    cJSON *measured = json_add_array(object, "measured");
    FOR_EACH_MEASURE (column, all_columns() & profile->measured)
        json_add_text(measured, NULL, measures[column].name);
    Header header = header_of(profile);
    cJSON *warnings = json_add_array(object, "warnings");
    for (size_t i = 0; i < header.note_count; i++)
        json_add_text(warnings, NULL, header.notes[i]);
    header_free(&header);
}
