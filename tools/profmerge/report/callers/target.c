/* Finds the function or line that the user typed. */
#include "report/callers/target.h"

#include "base/file.h"
#include "base/map.h"
#include "base/text/demangle.h"
#include "base/text/text.h"
#include "profile/absence.h"
#include "profile/query.h"
#include "report/advice/library_call.h"
#include "report/analysis/heat.h"
#include "report/analysis/regions.h"
#include "report/callers/mentions.h"

enum { SUGGESTED_FUNCTIONS = 5 };

/* A function that a name may stand for. */
typedef struct {
    const char *name;
    uint32_t function; /* NO_INDEX for a library function */
    unsigned fit;      /* 0 if the name does not match it */
} Candidate;

typedef struct {
    Candidate *items;
    size_t count;
} Candidates;

/* Where a name matches several functions, these choose among them. Each counts for more than all before it. */
enum { FIT_MATCHES = 1, FIT_PARAMETERS = 2, FIT_PROJECT = 4, FIT_SCOPE = 8, FIT_RAN = 16 };

static void add_other(const View *view, Target *target, const char *name, uint32_t function) {
    if (function == NO_INDEX) {
        notes_add(&target->others, "%s %s", name, LIBRARY_PLACE);
        return;
    }
    const Function *found = &view->profile->functions[function];
    char *place = view_place(view, (Place){found->file, found->line});
    notes_add(&target->others, "%s at %s:%u", name, place, found->column);
    free(place);
}

static void choose_function(const Profile *profile, uint32_t index, Target *target) {
    const Function *function = &profile->functions[index];
    memset(target->functions, false, profile->function_count);
    target->functions[index] = true;
    target->kind = TARGET_FUNCTION;
    target->name = function->name;
    target->function = index;
    target->place = (Place){function->file, function->line};
}

/* A library function is listed once, by the pointer that the nodes hold if they have it. */
static Candidates all_functions(const Profile *profile) {
    Candidates all = {0};
    Map seen = {0};
    for (uint32_t i = 0; i < profile->function_count; i++)
        *ARRAY_PUSH(all.items, all.count) = (Candidate){.name = profile->functions[i].name, .function = i};
    for (size_t i = 0; i < profile->library_name_count + profile->library_cost_count; i++) {
        const char *name = i < profile->library_name_count
                               ? profile->library_names[i]
                               : profile->library_costs[i - profile->library_name_count].name;
        if (map_add(&seen, name, strlen(name)))
            *ARRAY_PUSH(all.items, all.count) = (Candidate){.name = name, .function = NO_INDEX};
    }
    map_free(&seen);
    return all;
}

size_t library_name_size(const char *name) {
    const char *open = strrchr(name, '(');
    if (!open || !text_ends_with(open, ")") || (open > name && open[-1] != ' '))
        return strlen(name);
    return open > name ? (size_t)(open - name) - 1 : 0;
}

/* The name that users know a function by. The caller frees it. */
static char *known_name(const Candidate *candidate) {
    size_t size = candidate->function == NO_INDEX ? library_name_size(candidate->name) : 0;
    return size > 0 ? xstrndup(candidate->name, size) : xstrdup(candidate->name);
}

static unsigned fit_of(const Profile *profile, const Candidate *candidate, const char *name, const char *typed) {
    const Function *function = candidate->function == NO_INDEX ? NULL : &profile->functions[candidate->function];
    if (!name_matches(typed, name) && strcmp(typed, candidate->name) != 0 &&
        (function || !call_is_inner_name(name, typed)))
        return 0;
    char *bare = name_without_details(name);
    bool in_full = strcmp(typed, candidate->name) == 0, whole_scope = in_full || strcmp(typed, bare) == 0;
    bool ran = !function || function->calls > 0 || !amounts_are_zero(function->values);
    free(bare);
    return FIT_MATCHES | (in_full ? FIT_PARAMETERS : 0) | (function ? FIT_PROJECT : 0) | (whole_scope ? FIT_SCOPE : 0) |
           (ran ? FIT_RAN : 0);
}

static bool is_alike(const char *typed, const Candidate *candidate) {
    char *name = known_name(candidate), *bare = name_without_details(name), *word = mention_word(name);
    bool alike = strcasestr(bare, typed) || is_near_miss(typed, bare) || is_near_miss(typed, word);
    free(word);
    free(bare);
    free(name);
    return alike;
}

static bool fail_unknown_name(const View *view, Candidates all, const char *typed, Target *target, Error *error) {
    char *word = mention_word(typed);
    for (size_t i = 0; i < all.count; i++)
        if (is_alike(*word ? word : typed, &all.items[i]))
            add_other(view, target, all.items[i].name, all.items[i].function);
    free(word);
    if (target->others.count > 0)
        return fail(error, "no function%s is named '%s'; these have a similar name:", absence_among(view->profile),
                    typed);
    Regions ranked = regions_of(view->profile, BY_FUNCTION);
    regions_rank(&ranked, heat_measure(view->profile));
    for (size_t i = 0; i < ranked.count && i < SUGGESTED_FUNCTIONS; i++)
        add_other(view, target, view->profile->functions[ranked.items[i].function].name, ranked.items[i].function);
    free(ranked.items);
    return fail(error, "no function%s is named '%s'; 'profmerge top --by function -n 0' lists them%s",
                absence_among(view->profile), typed, ranked.count > 0 ? ", and these are the hottest:" : "");
}

static bool choose_candidate(const View *view, Candidates all, const char *typed, Target *target, Error *error) {
    const Candidate *best = NULL;
    size_t equals = 0;
    for (Candidate *candidate = all.items; candidate < all.items + all.count; candidate++) {
        char *name = known_name(candidate);
        candidate->fit = fit_of(view->profile, candidate, name, typed);
        free(name);
        if (candidate->fit > (best ? best->fit : 0)) {
            best = candidate;
            equals = 0;
        }
        equals += best && candidate->fit == best->fit;
    }
    if (!best) {
        target->kind = TARGET_NAME;
        target->name = typed;
        return source_calls(view, typed) || fail_unknown_name(view, all, typed, target, error);
    }
    for (const Candidate *other = all.items; other < all.items + all.count; other++)
        if (equals > 1 ? other->fit == best->fit : other->fit > 0 && other != best)
            add_other(view, target, other->name, other->function);
    if (equals > 1)
        return fail(error, "'%s' matches %zu functions; give more of the name, or the place, of one of these:", typed,
                    equals);
    target->kind = TARGET_LIBRARY;
    target->name = best->name;
    if (best->function != NO_INDEX)
        choose_function(view->profile, best->function, target);
    return true;
}

static bool find_name(const View *view, const char *typed, Target *target, Error *error) {
    Candidates all = all_functions(view->profile);
    bool found = choose_candidate(view, all, typed, target, error);
    free(all.items);
    return found;
}

/* Cuts ":NUMBER" off the end of the text, if it ends so. */
static bool cut_number(char *text, uint64_t *number) {
    char *colon = strrchr(text, ':');
    if (!colon || colon == text || !parse_u64(colon + 1, number))
        return false;
    *colon = '\0';
    return true;
}

static bool is_at(Place place, uint32_t file, uint32_t line) {
    return place.file == file && place.line == line;
}

/* Marks the functions that have their name or any code on the line, and counts them. */
static size_t mark_functions(const Profile *profile, Place place, bool *marked) {
    memset(marked, false, profile->function_count);
    for (const Piece *piece = profile->pieces; piece < profile->pieces + profile->piece_count; piece++)
        marked[piece->function] |= is_at(place, piece->file, piece->line);
    for (const Node *node = profile->nodes; node < profile->nodes + profile->node_count; node++)
        if (is_at(place, node->file, node->line))
            marked[node->function] = true;
    const Line *row = profile_line(profile, place.file, place.line);
    size_t count = 0;
    for (uint32_t i = 0; i < profile->function_count; i++) {
        marked[i] |=
            is_at(place, profile->functions[i].file, profile->functions[i].line) || (row && row->function == i);
        count += marked[i];
    }
    return count;
}

/* A column matters only where it is that of a function's name. */
static void choose_line(const Profile *profile, Place place, uint64_t column, Target *target) {
    size_t count = mark_functions(profile, place, target->functions);
    const Line *row = profile_line(profile, place.file, place.line);
    uint32_t main_function = row ? row->function : NO_INDEX;
    for (uint32_t i = 0; i < profile->function_count; i++) {
        const Function *function = &profile->functions[i];
        if (is_at(place, function->file, function->line) && (count == 1 || (column && column == function->column))) {
            choose_function(profile, i, target);
            return;
        }
        if (main_function == NO_INDEX && target->functions[i])
            main_function = i;
    }
    target->kind = TARGET_LINE;
    target->name = profile->functions[main_function].name;
    target->function = main_function;
    target->place = place;
}

/* For each file, whether it is meant. One whose whole name was typed hides those whose names only end so. The caller
 * frees the result. */
static bool *files_named(const Profile *profile, const char *typed) {
    bool *named = xcalloc(profile->file_count, sizeof *named), any_in_full = false;
    for (uint32_t i = 0; i < profile->file_count; i++) {
        named[i] = strcmp(typed, profile_file_name(profile, i)) == 0;
        any_in_full |= named[i];
    }
    for (uint32_t i = 0; i < profile->file_count && !any_in_full; i++)
        named[i] = file_matches(&profile->files[i], typed);
    return named;
}

static void add_other_place(const View *view, Target *target, Place place) {
    char *text = view_place(view, place);
    notes_add(&target->others, "%s  %s", text, view_source(view, place));
    free(text);
}

static void add_nearest_lines(const View *view, Target *target, Place place) {
    const Profile *profile = view->profile;
    RowRange before = profile_rows_between(profile, place.file, 0, place.line);
    RowRange after = profile_rows_between(profile, place.file, place.line, UINT32_MAX);
    if (before.first < before.end)
        add_other_place(view, target, (Place){place.file, profile->lines[before.end - 1].line});
    if (after.first < after.end)
        add_other_place(view, target, (Place){place.file, profile->lines[after.first].line});
}

static bool fail_unknown_line(const View *view, const bool *named, const char *path, uint32_t line, Target *target,
                              Error *error) {
    const Profile *profile = view->profile;
    bool has_file = false;
    for (uint32_t i = 0; i < profile->file_count; i++) {
        has_file |= named[i];
        if (named[i])
            add_nearest_lines(view, target, (Place){i, line});
    }
    if (has_file)
        return fail(error, "%s has no code on line %u%s", path, line, target->others.count ? "; the nearest is:" : "");
    for (uint32_t i = 0; i < profile->file_count; i++)
        if (is_near_miss(path_base(path), path_base(profile->files[i].path)))
            notes_add(&target->others, "%s", profile_file_name(profile, i));
    if (target->others.count > 0)
        return fail(error, "no file%s is named '%s'; these have a similar name:", absence_among(profile), path);
    for (uint32_t i = 0; i < profile->file_count; i++)
        notes_add(&target->others, "%s", profile_file_name(profile, i));
    return fail(error, "no file%s is named '%s'; the profile has these:", absence_among(profile), path);
}

static bool find_line(const View *view, const char *path, uint32_t line, uint64_t column, Target *target,
                      Error *error) {
    const Profile *profile = view->profile;
    bool *named = files_named(profile, path), found = false;
    uint32_t *files = NULL;
    size_t count = 0;
    for (uint32_t i = 0; i < profile->file_count; i++)
        if (named[i] && line > 0 && mark_functions(profile, (Place){i, line}, target->functions) > 0)
            *ARRAY_PUSH(files, count) = i;
    if (count == 0) {
        fail_unknown_line(view, named, path, line, target, error);
    } else if (count == 1) {
        choose_line(profile, (Place){files[0], line}, column, target);
        found = true;
    } else {
        for (size_t i = 0; i < count; i++)
            add_other_place(view, target, (Place){files[i], line});
        error_set(error, "'%s' matches %zu files; give more of the path of one of these:", path, count);
    }
    free(files);
    free(named);
    return found;
}

bool target_find(const View *view, const char *typed, Target *target, Error *error) {
    *target = (Target){.function = NO_INDEX,
                       .place = {NO_INDEX, 0},
                       .functions = xcalloc(view->profile->function_count, sizeof(bool))};
    char *path = xstrdup(typed);
    uint64_t line = 0, column = 0, first = 0;
    bool is_place = cut_number(path, &line);
    if (is_place && cut_number(path, &first)) {
        column = line;
        line = first;
    }
    bool found = is_place ? find_line(view, path, (uint32_t)min_u64(line, UINT32_MAX), column, target, error)
                          : find_name(view, typed, target, error);
    free(path);
    return found;
}

void target_free(Target *target) {
    free(target->functions);
    notes_free(target->others);
    *target = (Target){0};
}

bool target_has_node(const Target *target, const Node *node) {
    if (target->kind == TARGET_FUNCTION)
        return node->function == target->function;
    if (target->kind == TARGET_LINE)
        return is_at(target->place, node->file, node->line);
    return node->library == target->name;
}
