/* Writes a JSON profile, with each row on a line of its own. Nearly all of a profile is numbers and fixed names, and
 * they go straight to the stream, since building cJSON's items for them would be a large part of a merge's time. */
#include "profile/json/json_profile.h"

#include "base/text/figure.h"
#include "base/text/json.h"
#include "profile/json/portion_rows.h"
#include "profile/json/schema.h"
#include "profile/node_cost.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const Profile *profile;
    FILE *out;
    bool is_first; /* nothing is in the innermost open object or array yet */
} Writer;

static size_t count_of(const Field *field, const char *row) {
    return *(const size_t *)(row + field->count_offset);
}

static bool is_all_zero(const char *bytes, size_t size) {
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static bool is_absent(const Field *field, const char *row) {
    const void *value = row + field->offset;
    switch (field->kind) {
    case FIELD_U64:
    case FIELD_HASH:
        return *(const uint64_t *)value == 0;
    case FIELD_BOOL:
        return !*(const bool *)value;
    case FIELD_TEXT:
        return !*(char *const *)value;
    case FIELD_FILE:
    case FIELD_COMPILER:
    case FIELD_FUNCTION:
    case FIELD_NODE:
    case FIELD_RUN:
        return *(const uint32_t *)value == NO_INDEX;
    case FIELD_TIMELINE:
        return ((const Timeline *)value)->point_count == 0;
    case FIELD_FILE_LIST:
    case FIELD_TEXT_LIST:
    case FIELD_LIST:
        return count_of(field, row) == 0;
    case FIELD_OBJECT:
        return is_all_zero(value, field->schema->size);
    default:
        return *(const uint32_t *)value == 0;
    }
}

/* The text must need no escape. */
static void put(const Writer *writer, const char *text) {
    for (FILE *out = writer->out; *text; text++)
        (void)putc_unlocked(*text, out);
}

/* Starts a member of an object or, if `key` is null, an item of an array. */
static void put_key(Writer *writer, const char *key) {
    if (!writer->is_first)
        put(writer, ",");
    writer->is_first = false;
    if (key) {
        put(writer, "\"");
        put(writer, key);
        put(writer, "\":");
    }
}

/* Makes the next member or item start a line. */
static void break_line(Writer *writer) {
    put(writer, writer->is_first ? "\n" : ",\n");
    writer->is_first = true;
}

static void put_opening(Writer *writer, const char *key, const char *bracket) {
    put_key(writer, key);
    put(writer, bracket);
    writer->is_first = true;
}

static void put_closing(Writer *writer, const char *bracket) {
    put(writer, bracket);
    writer->is_first = false;
}

static void put_u64(Writer *writer, const char *key, uint64_t value) {
    put_key(writer, key);
    put(writer, format_count(value, true).text);
}

static void put_bool(Writer *writer, const char *key, bool value) {
    put_key(writer, key);
    put(writer, value ? "true" : "false");
}

static void put_text(Writer *writer, const char *key, const char *text) {
    put_key(writer, key);
    json_print_text(text, writer->out);
}

static void put_texts(Writer *writer, const char *key, char *const *texts, size_t count) {
    put_opening(writer, key, "[");
    for (size_t i = 0; i < count; i++)
        put_text(writer, NULL, texts[i]);
    put_closing(writer, "]");
}

static void put_hex(const Writer *writer, uint64_t value, int digits) {
    static const char symbols[] = "0123456789abcdef";
    while (digits-- > 0)
        (void)putc_unlocked(symbols[(value >> (4 * digits)) & 15], writer->out);
}

static void put_points(Writer *writer, const char *key, const Timeline *timeline) {
    put_opening(writer, key, "[");
    for (size_t i = 0; i < timeline->point_count; i++) {
        put_opening(writer, NULL, "[");
        put_u64(writer, NULL, timeline->points[i].time_ns);
        put_u64(writer, NULL, timeline->points[i].value);
        put_closing(writer, "]");
    }
    put_closing(writer, "]");
}

static void put_object(Writer *writer, const char *key, const Schema *schema, const void *row);

static void put_list(Writer *writer, const Field *field, const char *row) {
    const void *items = *(void *const *)(row + field->offset);
    put_opening(writer, field->name, "[");
    for (size_t i = 0; i < count_of(field, row); i++)
        if (field->schema)
            put_object(writer, NULL, field->schema, (const char *)items + (i * field->schema->size));
        else
            put_u64(writer, NULL, ((const uint32_t *)items)[i]);
    put_closing(writer, "]");
}

static void put_field(Writer *writer, const Field *field, const char *row) {
    const void *value = row + field->offset;
    switch (field->kind) {
    case FIELD_U64:
        put_u64(writer, field->name, *(const uint64_t *)value);
        break;
    case FIELD_I32:
        put_key(writer, field->name);
        (void)fprintf(writer->out, "%" PRId32, *(const int32_t *)value);
        break;
    case FIELD_BOOL:
        put_bool(writer, field->name, *(const bool *)value);
        break;
    case FIELD_TEXT:
        put_text(writer, field->name, *(char *const *)value);
        break;
    case FIELD_HASH:
        put_opening(writer, field->name, "\"");
        put_hex(writer, *(const uint64_t *)value, HASH_DIGITS);
        put_closing(writer, "\"");
        break;
    case FIELD_ENDING:
        put_text(writer, field->name, ending_names[*(const Ending *)value]);
        break;
    case FIELD_TIMELINE:
        put_points(writer, field->name, value);
        break;
    case FIELD_FILE_LIST:
    case FIELD_LIST:
        put_list(writer, field, row);
        break;
    case FIELD_TEXT_LIST:
        put_texts(writer, field->name, *(char **const *)value, count_of(field, row));
        break;
    case FIELD_OBJECT:
        put_object(writer, field->name, field->schema, value);
        break;
    default:
        put_u64(writer, field->name, *(const uint32_t *)value);
    }
}

static void put_fields(Writer *writer, const Schema *schema, const void *row) {
    for (size_t i = 0; i < schema->field_count; i++)
        if (!is_absent(&schema->fields[i], row) || field_is_required(writer->profile, &schema->fields[i], row))
            put_field(writer, &schema->fields[i], row);
}

static void put_file_fields(Writer *writer, const SourceFile *file) {
    put_fields(writer, &file_schema, file);
    put_opening(writer, "fingerprints", "\"");
    for (uint32_t i = 0; i < file->line_count; i++)
        put_hex(writer, file->fingerprints[i], FINGERPRINT_DIGITS);
    put_closing(writer, "\"");
    if (file->text)
        put_texts(writer, "text", file->text, file->line_count);
}

/* In a profile without instructions, every function lacks them. The reader knows that, so it is not written. */
static void put_function_fields(Writer *writer, const Function *function) {
    Function written = *function;
    written.no_instructions &= profile_measured(writer->profile, MEASURE_INSTRUCTIONS);
    put_fields(writer, &function_schema, &written);
    if (function->has_calls)
        put_u64(writer, "calls", function->calls);
}

static void put_object(Writer *writer, const char *key, const Schema *schema, const void *row) {
    put_opening(writer, key, "{");
    if (schema == &file_schema)
        put_file_fields(writer, row);
    else if (schema == &function_schema)
        put_function_fields(writer, row);
    else
        put_fields(writer, schema, row);
    put_closing(writer, "}");
}

static void put_table(Writer *writer, const char *name, const Schema *schema, const void *rows, size_t count) {
    break_line(writer);
    put_opening(writer, name, "[");
    for (size_t i = 0; i < count; i++) {
        break_line(writer);
        put_object(writer, NULL, schema, (const char *)rows + (i * schema->size));
    }
    put_closing(writer, "]");
}

static void put_nodes(Writer *writer) {
    const Profile *profile = writer->profile;
    break_line(writer);
    put_opening(writer, "nodes", "[");
    for (size_t i = 0; i < profile->node_count; i++) {
        NodeRow row;
        row.node = profile->nodes[i];
        node_amounts(profile, &row.node, row.values);
        break_line(writer);
        put_opening(writer, NULL, "{");
        put_fields(writer, &node_schema, &row);
        put_closing(writer, "}");
    }
    put_closing(writer, "]");
}

static bool share_a_row(const Portion *a, const Portion *b) {
    return a->table == b->table && a->row == b->row && a->slice == b->slice;
}

static void put_portions(Writer *writer) {
    const Portion *portion = writer->profile->portions,
                  *end = portion ? portion + writer->profile->portion_count : NULL;
    break_line(writer);
    put_opening(writer, "portions", "[");
    while (portion < end) {
        break_line(writer);
        put_opening(writer, NULL, "{");
        put_u64(writer, "slice", portion->slice);
        put_u64(writer, portion_row_key(portion), portion->row);
        for (const Portion *first = portion; portion < end && share_a_row(portion, first); portion++)
            put_u64(writer, portion_figure_key(portion), portion->value);
        put_closing(writer, "}");
    }
    put_closing(writer, "]");
}

static void put_lines(Writer *writer) {
    const Profile *profile = writer->profile;
    MeasureSet columns = all_columns();
    break_line(writer);
    put_opening(writer, "lines", "[");
    for (size_t i = 0; i < profile->line_count; i++) {
        const Line *line = &profile->lines[i];
        break_line(writer);
        put_opening(writer, NULL, "{");
        put_text(writer, "file", profile->files[line->file].path);
        put_u64(writer, "line", line->line);
        FOR_EACH_MEASURE (column, columns)
            if (column == MEASURE_COUNT ? line->has_count : line->values[column] > 0)
                put_u64(writer, measures[column].name, line->values[column]);
        put_closing(writer, "}");
    }
    put_closing(writer, "]");
}

static void put_head(Writer *writer) {
    const Profile *profile = writer->profile;
    put_text(writer, "format", JSON_PROFILE_FORMAT);
    break_line(writer);
    put_u64(writer, "version", JSON_PROFILE_VERSION);
    break_line(writer);
    put_opening(writer, "measured", "[");
    FOR_EACH_MEASURE (column, all_columns() & profile->measured)
        put_text(writer, NULL, measures[column].name);
    put_closing(writer, "]");
    break_line(writer);
    put_bool(writer, "sampling", profile->sampling);
    break_line(writer);
    put_texts(writer, "warnings", profile->warnings, profile->warning_count);
    break_line(writer);
    put_opening(writer, "totals", "{");
    FOR_EACH_MEASURE (column, all_columns() & profile->measured)
        put_u64(writer, measures[column].name, profile->totals[column]);
    put_closing(writer, "}");
    if (profile->overhead.cpu_ns || profile->overhead.wait_ns) {
        break_line(writer);
        put_object(writer, "overhead", &overhead_schema, &profile->overhead);
    }
}

void json_profile_write(const Profile *profile, FILE *out) {
    Writer writer = {profile, out, .is_first = true};
    put_opening(&writer, NULL, "{");
    put_head(&writer);
    put_table(&writer, "runs", &run_schema, profile->runs, profile->run_count);
    put_table(&writer, "processes", &process_schema, profile->processes, profile->process_count);
    put_lines(&writer);
    put_table(&writer, "files", &file_schema, profile->files, profile->file_count);
    if (profile->compiler_count > 0) {
        put_table(&writer, "compilers", &compiler_schema, profile->compilers, profile->compiler_count);
        put_table(&writer, "units", &unit_schema, profile->units, profile->unit_count);
    }
    put_table(&writer, "functions", &function_schema, profile->functions, profile->function_count);
    put_table(&writer, "pieces", &piece_schema, profile->pieces, profile->piece_count);
    put_table(&writer, "loops", &loop_schema, profile->loops, profile->loop_count);
    put_table(&writer, "calls", &call_schema, profile->calls, profile->call_count);
    put_table(&writer, "line_figures", &fact_schema, profile->facts, profile->fact_count);
    if (profile_measured(profile, MEASURE_INSTRUCTIONS) || profile->library_cost_count > 0)
        put_table(&writer, "library_costs", &library_cost_schema, profile->library_costs, profile->library_cost_count);
    put_nodes(&writer);
    if (profile->slice_count > 0) {
        put_table(&writer, "slices", &slice_schema, profile->slices, profile->slice_count);
        put_portions(&writer);
    }
    put_closing(&writer, "}\n");
}
