/* `diff --annotate`: each file as it now is, with what was removed from it, and old and new figures beside the lines.
 * The first column is that of a patch: + for added, - for removed, and ! for both texts of an edited line. */
#include "profile/query.h"
#include "report/diff/print/cells.h"
#include "report/diff/ranking.h"
#include "report/diff/side_by_side.h"

typedef struct {
    const DiffReport *report;
    Page *page;
    uint32_t file[SIDES];
    bool *shown[SIDES]; /* by line; null if the whole file is */
} FileListing;

static void add_number_cell(Page *page, uint32_t line) {
    page_cell(page, COLOR_DIM, line ? format_count(line, true).text : "");
}

/* A line with neither text nor figures is left out. */
static void add_line(const FileListing *listing, Side side, uint32_t line, LinePartner partner, const DiffRow *row) {
    static const char *const marks[LINE_NO_CODE + 1] = {"", "!", "+", "-", ""};
    const DiffReport *report = listing->report;
    Page *page = listing->page;
    const char *text = sources_line(report->views[side].sources, listing->file[side], line);
    if (!text && partner.status == LINE_SAME)
        text = sources_line(report->views[OLD].sources, partner.place.file, partner.place.line);
    if (!text && !row)
        return;
    page_cell(page, COLOR_YELLOW, marks[partner.status]);
    if (row)
        add_figure_cells(page, report, row, report->column, true);
    else
        add_empty_figure_cells(page, report, report->column);
    uint32_t earlier_line = partner.place.file == listing->file[OLD] ? partner.place.line : 0;
    add_number_cell(page, side == OLD ? line : earlier_line);
    add_number_cell(page, side == NEW ? line : 0);
    page_code(page, side == OLD ? COLOR_DIM : COLOR_NONE, text ? text : "");
}

/* A line that moved away is listed where it went. */
static void list_line(const FileListing *listing, Side side, uint32_t line) {
    const Comparison *comparison = listing->report->comparison;
    if (line == 0 || (listing->shown[side] && !listing->shown[side][line]))
        return;
    Place place = {listing->file[side], line};
    LinePartner partner = line_partner(comparison->matching, side, place);
    const DiffRow *row = row_at(comparison, side, place);
    /* A line with no figures, whose text the profile does not hold, may be only a comment. So it is not marked as
     * added, removed or edited. */
    if (!row && !profile_line_text(comparison->profile[side], place.file, line))
        partner.status = LINE_NO_CODE;
    if (side == NEW || partner.status == LINE_REMOVED)
        add_line(listing, side, line, partner, row);
    else if (partner.status == LINE_EDITED)
        add_line(listing, side, line, partner, NULL);
}

/* They follow the file's lines. */
static void list_unnumbered_rows(const FileListing *listing) {
    const Comparison *comparison = listing->report->comparison;
    const DiffTable *table = &comparison->lines;
    for (const DiffRow *row = table->rows + comparison->first_unnumbered;
         row < table->rows + table->count && row_is_unnumbered(row); row++) {
        Side side = shown_side(row);
        if (row->place[side].file != listing->file[side])
            continue;
        page_cell(listing->page, COLOR_NONE, "");
        add_figure_cells(listing->page, listing->report, row, listing->report->column, true);
        add_number_cell(listing->page, 0);
        add_number_cell(listing->page, 0);
        char *name = view_unnumbered_name(comparison->profile[side], row->function[side]);
        page_code(listing->page, COLOR_NONE, name);
        page_cell_kind(listing->page, TEXT_PROSE);
        free(name);
    }
}

/* Under --function, the lines that the selected functions span. */
static bool *lines_to_show(const Comparison *comparison, DiffTable functions, Side side, uint32_t file) {
    if (!comparison->function_selected || file == NO_INDEX)
        return NULL;
    const Profile *profile = comparison->profile[side];
    uint32_t line_count = profile->files[file].line_count;
    bool *shown = xcalloc((size_t)line_count + 1, sizeof *shown);
    for (size_t i = 0; i < functions.count; i++) {
        if (functions.rows[i].place[side].file != file)
            continue;
        const Function *function = &profile->functions[functions.rows[i].function[side]];
        for (uint32_t line = function->first_line; line <= function->last_line && line <= line_count; line++)
            shown[line] = true;
    }
    return shown;
}

static void print_file(const DiffReport *report, const DiffRow *file, DiffTable functions, Page *page) {
    const Comparison *comparison = report->comparison;
    FileListing listing = {report, page, {file->place[OLD].file, file->place[NEW].file}, {NULL, NULL}};
    for (Side side = OLD; side < SIDES; side++)
        listing.shown[side] = lines_to_show(comparison, functions, side, listing.file[side]);
    page_column(page, "", ALIGN_LEFT);
    add_figure_columns(page, report, report->column, 0);
    page_column(page, "was", ALIGN_RIGHT);
    page_may_hide(page, 2);
    page_column(page, "line", ALIGN_RIGHT);
    page_text_column(page, "source", TEXT_CODE);
    SideBySide layout = align_file(comparison, listing.file[OLD], listing.file[NEW]);
    for (size_t i = 0; i < layout.count; i++)
        for (Side side = OLD; side < SIDES; side++)
            list_line(&listing, side, layout.entries[i].line[side]);
    list_unnumbered_rows(&listing);
    Side side = shown_side(file);
    if (page->cell_count > 0)
        page_heading(page, COLOR_BOLD, side == OLD ? "Removed:" : "",
                     profile_file_name(comparison->profile[side], listing.file[side]));
    page_end_listing(page);
    free(layout.entries);
    free(listing.shown[OLD]);
    free(listing.shown[NEW]);
}

void print_listings(const DiffReport *report, Page *page) {
    const Comparison *comparison = report->comparison;
    DiffTable files = compare_groups(comparison, BY_FILE), functions = compare_groups(comparison, BY_FUNCTION);
    DiffTable changed = changed_rows(comparison, files, NO_MEASURE);
    for (size_t i = 0; i < changed.count; i++)
        if (!row_is_outside(&changed.rows[i]))
            print_file(report, &changed.rows[i], functions, page);
    for (size_t i = 0; i < files.count; i++)
        if (!row_is_outside(&files.rows[i]) && !row_changed(comparison, &files.rows[i]))
            print_file(report, &files.rows[i], functions, page);
    free(files.rows);
    free(functions.rows);
    free(changed.rows);
}
