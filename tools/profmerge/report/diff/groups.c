/* The rows of functions and files, and the totals of a selection: each is a grouping of lines and calling paths. */
#include "report/diff/groups.h"

#include "base/number.h"
#include "profile/fold.h"
#include "profile/node_cost.h"
#include "profile/query.h"
#include "report/diff/library.h"

typedef struct {
    const Comparison *comparison;
    Side side;
    Grouping by;   /* BY_FUNCTION or BY_FILE */
    bool as_one;   /* all selected code is in group 0, whatever `by` says */
    DiffRow *rows; /* one for each group */
} Groups;

uint32_t file_id(const Comparison *comparison, Side side, uint32_t file) {
    uint32_t id = side == NEW ? file : file_partner(comparison->matching, OLD, file);
    return id != NO_INDEX ? id : (uint32_t)comparison->profile[NEW]->file_count + file;
}

uint32_t function_id(const Comparison *comparison, Side side, uint32_t function) {
    uint32_t id = side == NEW ? function : function_partner(comparison->matching, OLD, function);
    return id != NO_INDEX ? id : (uint32_t)comparison->profile[NEW]->function_count + function;
}

MeasureSet line_lacks(const Profile *profile, const Line *line) {
    MeasureSet lacks = 0;
    FOR_EACH_MEASURE (column, MAY_BE_LACKING)
        lacks |= profile_line_has(profile, line, column) ? 0 : MEASURE_BIT(column);
    return lacks;
}

/* The file_id of the file under which a row is counted. An unnumbered row goes where its function went. */
static uint32_t home_of(const Comparison *comparison, Side side, const Line *row) {
    if (row->line != 0)
        return comparison->home_of_line[side][row - comparison->profile[side]->lines];
    uint32_t partner = side == OLD ? function_partner(comparison->matching, OLD, row->function) : NO_INDEX;
    return partner != NO_INDEX ? comparison->profile[NEW]->functions[partner].file
                               : file_id(comparison, side, row->file);
}

bool code_is_selected(const Comparison *comparison, Side side, uint32_t function, const Line *row) {
    if (comparison->file_selected && !comparison->file_selected[home_of(comparison, side, row)])
        return false;
    return !comparison->function_selected ||
           (function != NO_INDEX && comparison->function_selected[function_id(comparison, side, function)]);
}

/* The group of a function's code on a line, or NO_INDEX. */
static uint32_t group_of(const Groups *groups, uint32_t function, const Line *line) {
    const Comparison *comparison = groups->comparison;
    if (!line || !code_is_selected(comparison, groups->side, function, line))
        return NO_INDEX;
    if (groups->as_one)
        return 0;
    if (groups->by == BY_FILE)
        return home_of(comparison, groups->side, line);
    return function == NO_INDEX ? NO_INDEX : function_id(comparison, groups->side, function);
}

/* Adds one side's figures to the rows. Lines give the counts, facts the other measures that no calling path holds, and
 * nodes the rest. */
static void sum_groups(const Groups *groups) {
    const Profile *profile = groups->comparison->profile[groups->side];
    for (size_t i = 0; i < profile->line_count; i++) {
        uint32_t group = group_of(groups, profile->lines[i].function, &profile->lines[i]);
        if (group == NO_INDEX)
            continue;
        amounts_merge(groups->rows[group].figures[groups->side], profile->lines[i].values, MEASURE_BIT(MEASURE_COUNT));
        groups->rows[group].slowed[groups->side] |= profile->lines[i].slowed;
        groups->rows[group].lacks[groups->side] &= line_lacks(profile, &profile->lines[i]);
    }
    for (size_t i = 0; i < profile->fact_count; i++) {
        const LineFact *fact = &profile->facts[i];
        uint32_t group = group_of(groups, fact->function, profile_line(profile, fact->file, fact->line));
        if (group != NO_INDEX)
            amounts_merge(groups->rows[group].figures[groups->side], fact->values, ALL_MEASURES);
    }
    Fold fold = fold_new(profile, measures_with_callees());
    for (uint32_t i = 0; i < profile->node_count; i++) {
        const Node *node = &profile->nodes[profile_line_node(profile, i)];
        uint32_t group = group_of(groups, node->function, profile_row_for(profile, node));
        if (group == NO_INDEX)
            continue;
        Amounts cost;
        node_amounts(profile, &profile->nodes[i], cost);
        amounts_merge(groups->rows[group].figures[groups->side], cost, ~fold.wanted);
        fold_add(&fold, i, group, groups->rows[group].figures[groups->side]);
    }
    fold_free(&fold);
}

void total_selected_code(Comparison *comparison, Side side) {
    DiffRow total = {0};
    sum_groups(&(Groups){comparison, side, .as_one = true, .rows = &total});
    uint64_t *instructions = &total.figures[side][MEASURE_INSTRUCTIONS];
    *instructions = add_u64(*instructions, selected_library_instructions(comparison, side));
    memcpy(comparison->totals[side], total.figures[side], sizeof(Amounts));
}

/* The totals with callees take a second pass, over the selected nodes and all that is below them. */
void total_selected_code_by_label(const Comparison *comparison, Side side, Labels *labels) {
    const Profile *profile = comparison->profile[side];
    const Groups all = {comparison, side, .as_one = true};
    RowChoice choice = {xcalloc(profile->line_count, sizeof(bool)), xcalloc(profile->fact_count, sizeof(bool)),
                        xcalloc(profile->node_count, sizeof(bool)), selected_library_costs(comparison, side)};
    for (size_t i = 0; i < profile->line_count; i++)
        choice.lines[i] = group_of(&all, profile->lines[i].function, &profile->lines[i]) != NO_INDEX;
    for (size_t i = 0; i < profile->fact_count; i++) {
        const LineFact *fact = &profile->facts[i];
        choice.facts[i] = group_of(&all, fact->function, profile_line(profile, fact->file, fact->line)) != NO_INDEX;
    }
    for (uint32_t i = 0; i < profile->node_count; i++) {
        const Node *node = &profile->nodes[profile_line_node(profile, i)];
        choice.nodes[i] = group_of(&all, node->function, profile_row_for(profile, node)) != NO_INDEX;
    }
    Labels below = {labels->kind, xcopy(labels->items, labels->count, sizeof(Label)), labels->count};
    labels_add_chosen_figures(labels, profile, &choice);
    for (size_t i = ROOT_NODE + 1; i < profile->node_count; i++)
        choice.nodes[i] |= choice.nodes[profile->nodes[i].parent];
    labels_add_chosen_figures(&below, profile, &choice);
    for (size_t i = 0; i < labels->count; i++)
        FOR_EACH_MEASURE (measure, measures_with_callees())
            labels->items[i].values[measure] = below.items[i].values[measure];
    labels_free(&below);
    free(choice.lines);
    free(choice.facts);
    free(choice.nodes);
    free(choice.library_costs);
}

DiffRow empty_row(void) {
    return (DiffRow){.status = LINE_SAME, .place = {{NO_INDEX, 0}, {NO_INDEX, 0}}, .function = {NO_INDEX, NO_INDEX}};
}

void add_outside_rows(const Comparison *comparison, DiffTable *table) {
    add_library_rows(comparison, table);
    if (comparison_is_narrowed(comparison))
        return;
    DiffRow row = empty_row();
    for (Side side = OLD; side < SIDES; side++) {
        const Amounts in_library_rows = {[MEASURE_INSTRUCTIONS] = selected_library_instructions(comparison, side)};
        memcpy(row.figures[side], comparison->profile[side]->outside, sizeof(Amounts));
        amounts_subtract(row.figures[side], in_library_rows);
    }
    table->rows[table->count++] = row;
}

/* It also sets what a row may lack. sum_groups then takes off each column that one of its lines has. */
static void name_rows(const Comparison *comparison, Side side, Grouping by, DiffRow *rows) {
    const Profile *profile = comparison->profile[side];
    for (uint32_t i = 0; by == BY_FILE && i < profile->file_count; i++) {
        DiffRow *row = &rows[file_id(comparison, side, i)];
        row->place[side].file = i;
        row->lacks[side] = MAY_BE_LACKING;
    }
    for (uint32_t i = 0; by == BY_FUNCTION && i < profile->function_count; i++) {
        DiffRow *row = &rows[function_id(comparison, side, i)];
        row->function[side] = i;
        row->lacks[side] = function_lacks(&profile->functions[i]) & MAY_BE_LACKING;
        row->place[side] = (Place){profile->functions[i].file, profile->functions[i].line};
    }
}

DiffTable compare_groups(const Comparison *comparison, Grouping by) {
    const Profile *old = comparison->profile[OLD], *new = comparison->profile[NEW];
    const bool *selected = by == BY_FILE ? comparison->file_selected : comparison->function_selected;
    /* This is room for the case in which nothing has a partner. The rows that stay empty are dropped below. */
    size_t ids = by == BY_FILE ? old->file_count + new->file_count : old->function_count + new->function_count;
    DiffTable table = {xcalloc(ids + comparison->library_count + 1, sizeof(DiffRow)), 0};
    for (size_t id = 0; id < ids; id++)
        table.rows[id] = empty_row();
    for (Side side = OLD; side < SIDES; side++) {
        name_rows(comparison, side, by, table.rows);
        sum_groups(&(Groups){comparison, side, by, .rows = table.rows});
    }
    for (size_t id = 0; id < ids; id++) {
        DiffRow row = table.rows[id];
        if (row_is_outside(&row) || (selected && !selected[id]))
            continue;
        if (row.place[OLD].file == NO_INDEX || row.place[NEW].file == NO_INDEX)
            row.status = shown_side(&row) == NEW ? LINE_ADDED : LINE_REMOVED;
        table.rows[table.count++] = row;
    }
    add_outside_rows(comparison, &table);
    return table;
}
