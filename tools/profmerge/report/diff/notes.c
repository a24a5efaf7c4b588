/* What a reader must know to trust a comparison. */
#include "base/buffer.h"
#include "profile/columns.h"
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

static void note_missing_columns(const Comparison *comparison, Side side, Notes *notes) {
    const Profile *profile = comparison->profile[side];
    Buffer names = {0};
    for (Column column = 0; column < COLUMN_LIMIT; column++)
        if (!profile_measured(profile, column) && profile_measured(comparison->profile[other_side(side)], column))
            buffer_format(&names, "%s%s", names.size ? ", " : "", column_name(column));
    if (names.size)
        notes_add(notes, xformat("Not compared, because the %s side did not measure it: %s.", side_name(side),
                                 buffer_text(&names)));
    buffer_free(&names);
}

static void note_total_time(const Comparison *comparison, Notes *notes) {
    const Profile *old = comparison->profile[OLD], *new = comparison->profile[NEW];
    if (!profile_measured(old, COLUMN_TOTAL_NS) || !profile_measured(new, COLUMN_TOTAL_NS))
        return;
    if (!column_compared(comparison, COLUMN_TOTAL_NS))
        notes_add(notes, xstrdup("Not compared, because only one side has CPU time in it: total_ns."));
    else if (profile_measured(old, COLUMN_WAIT_NS) != profile_measured(new, COLUMN_WAIT_NS))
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
    if (comparison_is_narrowed(comparison) && column_compared(comparison, COLUMN_PEAK_BYTES))
        notes_add(&notes, xstrdup("With a filter, the total of peak_bytes is that of the largest line."));
    note_headers(comparison, &notes);
    return notes;
}

void notes_free(Notes *notes) {
    strings_free(notes->sentences, notes->count);
    *notes = (Notes){0};
}
