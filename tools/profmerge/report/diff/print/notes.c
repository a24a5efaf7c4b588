/* What a reader must know to trust a comparison. */
#include "base/memory.h"
#include "profile/query.h"
#include "report/diff/compare.h"
#include "report/header.h"

#include <string.h>

void notes_add(Notes *notes, char *sentence) {
    *ARRAY_PUSH(notes->sentences, notes->count) = sentence;
}

static void note_runs(const Comparison *comparison, Notes *notes) {
    size_t old = comparison->runs[OLD], new = comparison->runs[NEW];
    if (old != new)
        notes_add(notes, xformat("The old side holds %zu run%s and the new side %zu, so figures are compared per run.",
                                 old, plural(old), new));
    else if (old > 1)
        notes_add(notes, xformat("Each side holds %zu runs, and figures are %s.", old,
                                 comparison->per_run ? "per run" : "summed over them"));
}

static void note_columns(Notes *notes, MeasureSet columns, Side side, const char *reason) {
    char *names = measure_names(columns & all_columns(), ", ");
    if (*names)
        notes_add(notes, xformat("Not compared, because the %s side %s: %s.", side_name(side), reason, names));
    free(names);
}

static void note_missing_columns(const Comparison *comparison, Side side, Notes *notes) {
    const Profile *profile = comparison->profile[side];
    MeasureSet lacking = comparison->profile[other_side(side)]->measured & ~profile->measured;
    MeasureSet unsampled =
        profile->sampling ? lacking & (measures[MEASURE_CPU_NS].parts | MEASURE_BIT(MEASURE_TOTAL_NS)) : 0;
    note_columns(notes, lacking & ~unsampled, side, "did not measure it");
    note_columns(notes, unsampled, side, "was too short to sample");
    note_columns(notes, profile->measured & ~comparison->measured[side], side, "measured it in only some runs");
}

static void note_total_time(const Comparison *comparison, Notes *notes) {
    const Profile *old = comparison->profile[OLD], *new = comparison->profile[NEW];
    if (!profile_measured(old, MEASURE_TOTAL_NS) || !profile_measured(new, MEASURE_TOTAL_NS))
        return;
    bool has_wait = profile_measured(old, MEASURE_WAIT_NS) || profile_measured(new, MEASURE_WAIT_NS);
    if (!column_compared(comparison, MEASURE_TOTAL_NS))
        notes_add(notes, xstrdup("Not compared, because its parts are not: total_ns."));
    else if (has_wait && !column_compared(comparison, MEASURE_WAIT_NS))
        notes_add(notes, xstrdup("total_ns leaves out waiting on both sides."));
}

static bool has_note(const Header *header, const char *sentence) {
    for (size_t i = 0; i < header->note_count; i++)
        if (strcmp(header->notes[i], sentence) == 0)
            return true;
    return false;
}

static void note_headers(const Comparison *comparison, Notes *notes) {
    Header old = header_of(comparison->profile[OLD]), new = header_of(comparison->profile[NEW]);
    for (size_t i = 0; i < old.note_count; i++)
        notes_add(notes, xformat("%s: %s", has_note(&new, old.notes[i]) ? "Both sides" : "Old side", old.notes[i]));
    for (size_t i = 0; i < new.note_count; i++)
        if (!has_note(&old, new.notes[i]))
            notes_add(notes, xformat("New side: %s", new.notes[i]));
    header_free(&old);
    header_free(&new);
}

Notes comparison_notes(const Comparison *comparison) {
    Notes notes = {0};
    note_runs(comparison, &notes);
    note_missing_columns(comparison, OLD, &notes);
    note_missing_columns(comparison, NEW, &notes);
    note_total_time(comparison, &notes);
    if (comparison_is_narrowed(comparison) && column_compared(comparison, MEASURE_PEAK_BYTES))
        notes_add(&notes, xstrdup("With a filter, the total of peak_bytes is that of the largest line."));
    note_headers(comparison, &notes);
    return notes;
}

void notes_free(Notes *notes) {
    strings_free(notes->sentences, notes->count);
    *notes = (Notes){0};
}
