/* The Callgrind profile format, version 1, as Valgrind's manual specifies it. */
#include "base/text/text.h"
#include "profile/query.h"
#include "report/exports/call_table.h"
#include "report/exports/figures.h"
#include "report/exports/names.h"
#include "report/header.h"

#include <inttypes.h>

static const char uncounted_calls_note[] =
    "mode=cost does not count calls, so only those with a sample or an allocation are shown, each as 1 call, and their "
    "Ir is a guess; --metric instructions leaves them out";
static const char calls_left_out_note[] =
    "mode=cost does not count calls, so they are left out, and a function's inclusive cost is only its own";

typedef struct {
    const Profile *profile;
    ExportedMeasures exported;
    Names names;
    bool *file_named, *function_named; /* by number */
    FILE *out;
} Writer;

/* A name is written once, and known by its number from then on. NO_INDEX has the number 1. */
static void write_name(const Writer *writer, const char *key, uint32_t index, bool *named, const char *name) {
    size_t number = index == NO_INDEX ? 1 : (size_t)index + 2;
    (void)fprintf(writer->out, "%s=(%zu)%s%s\n", key, number, named[number] ? "" : " ", named[number] ? "" : name);
    named[number] = true;
}

static void write_file(const Writer *writer, const char *key, uint32_t file) {
    const char *name = file == NO_INDEX ? "???" : names_file(&writer->names, file); /* viewers know this one */
    write_name(writer, key, file, writer->file_named, name);
}

static void write_function(const Writer *writer, const char *key, uint32_t function) {
    write_name(writer, key, function, writer->function_named, names_function(&writer->names, function));
}

static void write_values(const Writer *writer, const Amounts values) {
    for (size_t i = 0; i < writer->exported.count; i++)
        (void)fprintf(writer->out, " %" PRIu64, amount_without_callees(values, writer->exported.items[i]));
    (void)fputc('\n', writer->out);
}

static void write_text(FILE *out, const char *key, const char *text) {
    (void)fputs(key, out);
    text_print(out, text);
    (void)fputc('\n', out);
}

/* The viewer adds the callees itself, so an event never holds them. */
static const char *event_description(Measure measure) {
    return measure == MEASURE_TOTAL_NS ? "CPU and wait time" : measures[measure].description;
}

/* Viewers know the instructions by Callgrind's name for them. */
static const char *event_name(Measure measure) {
    return measure == MEASURE_INSTRUCTIONS ? "Ir" : measures[measure].name;
}

/* A viewer wants a number for each call, and takes a call of 0 for the line's own cost. So a call that was not counted
 * is written as 1, which lets inclusive times and bytes add up. But instructions have no calling paths, so such calls
 * add nothing true to them, and would make their inclusive figures depend on where the samples fell. */
static bool leaves_out_uncounted_calls(const Writer *writer) {
    return writer->exported.items[0] == MEASURE_INSTRUCTIONS;
}

/* Null if all calls were counted. */
static const char *note_on_calls(const Writer *writer) {
    if (profile_functions_lacking(writer->profile, MEASURE_CALLS) == 0)
        return NULL;
    return leaves_out_uncounted_calls(writer) ? calls_left_out_note : uncounted_calls_note;
}

static void write_header(const Writer *writer) {
    const Profile *profile = writer->profile;
    const ExportedMeasures *events = &writer->exported;
    FILE *out = writer->out;
    (void)fputs("# callgrind format\nversion: 1\ncreator: lineprof " LINEPROF_VERSION "\n", out);
    if (profile->process_count > 0)
        write_text(out, "cmd: ", profile_command(profile));
    char *overview = header_overview(profile);
    write_text(out, "desc: Profile: ", overview);
    free(overview);
    Notes notes = header_notes_for_export(profile);
    if (note_on_calls(writer))
        notes_add(&notes, "%s", note_on_calls(writer));
    for (size_t i = 0; i < notes.count; i++)
        write_text(out, "desc: Note: ", notes.sentences[i]);
    notes_free(notes);
    (void)fputs("positions: line\n", out);
    for (size_t i = 0; i < events->count; i++)
        (void)fprintf(out, "event: %s : %s\n", event_name(events->items[i]), event_description(events->items[i]));
    (void)fputs("events:", out);
    for (size_t i = 0; i < events->count; i++)
        (void)fprintf(out, " %s", event_name(events->items[i]));
    (void)fputs("\nsummary:", out);
    write_values(writer, profile->totals);
}

static void write_row(const Writer *writer, const CallRow *row) {
    if (row->key.callee != NO_INDEX) {
        const Function *callee = &writer->profile->functions[row->key.callee];
        if (callee->no_counts && leaves_out_uncounted_calls(writer))
            return;
        if (callee->file != row->key.file)
            write_file(writer, "cfi", callee->file);
        write_function(writer, "cfn", row->key.callee);
        (void)fprintf(writer->out, "calls=%" PRIu64 " %" PRIu32 "\n", row->calls, callee->line);
    }
    (void)fprintf(writer->out, "%" PRIu32, row->key.line);
    write_values(writer, row->amounts);
}

static void write_body(const Writer *writer) {
    size_t count = 0;
    CallRow *rows = call_table_of(writer->profile, &count);
    uint32_t file = NO_INDEX;
    for (size_t i = 0; i < count; i++) {
        uint32_t function = rows[i].key.function;
        if (i == 0 || function != rows[i - 1].key.function) {
            file = function == NO_INDEX ? NO_INDEX : writer->profile->functions[function].file;
            (void)fputc('\n', writer->out);
            write_file(writer, "fl", file);
            write_function(writer, "fn", function);
        }
        if (rows[i].key.file != file) {
            file = rows[i].key.file;
            write_file(writer, "fi", file);
        }
        write_row(writer, &rows[i]);
    }
    free(rows);
}

static void write_library_costs(const Writer *writer) {
    for (size_t i = 0; i < writer->profile->library_cost_count; i++) {
        const Amounts amounts = {[MEASURE_INSTRUCTIONS] = writer->profile->library_costs[i].instructions};
        if (amounts_are_zero(amounts))
            continue;
        (void)fputc('\n', writer->out);
        write_file(writer, "fl", NO_INDEX);
        write_function(writer, "fn", names_library_index(&writer->names, i));
        (void)fputc('0', writer->out);
        write_values(writer, amounts);
    }
}

static bool write_callgrind(const View *view, Measure metric, Error *error) {
    Writer writer = {.profile = view->profile, .out = view->out};
    if (!choose_measures(view->profile, metric, &writer.exported, error))
        return false;
    if (note_on_calls(&writer))
        print_note("%s", note_on_calls(&writer));
    warn_of_changed_sources(view->profile, view->sources);
    writer.names = names_of(view->profile, view->sources, NAMES_DISTINCT_IN_PROFILE);
    writer.file_named = xcalloc(view->profile->file_count + 2, sizeof(bool));
    writer.function_named =
        xcalloc(view->profile->function_count + view->profile->library_cost_count + 2, sizeof(bool));
    write_header(&writer);
    write_body(&writer);
    write_library_costs(&writer);
    (void)fputs("\ntotals:", view->out);
    write_values(&writer, view->profile->totals);
    free(writer.file_named);
    free(writer.function_named);
    names_free(&writer.names);
    return true;
}

const ExportFormat callgrind_format = {.name = "callgrind",
                                       .takes_metric = true,
                                       .unnumbered_fate = "it is on line 0 of its function",
                                       .write = write_callgrind};
