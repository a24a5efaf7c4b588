/* Narrows a comparison to the functions and files that the user names. */
#include "base/text/demangle.h"
#include "profile/absence.h"
#include "profile/query.h"
#include "report/diff/groups.h"
#include "report/diff/library.h"

/* A library function is in no file, so a filter on files leaves it out whatever its name. */
static bool select_function(Comparison *comparison, const char *pattern, Error *error) {
    bool found = !comparison->file_selected && select_library_functions(comparison, pattern);
    for (Side side = OLD; side < SIDES; side++) {
        const Profile *profile = comparison->profile[side];
        for (uint32_t i = 0; i < profile->function_count; i++)
            if (name_matches(pattern, profile->functions[i].name))
                found = comparison->function_selected[function_id(comparison, side, i)] = true;
    }
    return found || fail(error,
                         "--function %s matches no function of either profile%s; "
                         "`profmerge top --by function` lists their names",
                         pattern, absence_among(comparison->whole[NEW]));
}

static bool select_file(Comparison *comparison, const char *pattern, Error *error) {
    bool found = false;
    for (Side side = OLD; side < SIDES; side++) {
        const Profile *profile = comparison->profile[side];
        for (uint32_t i = 0; i < profile->file_count; i++)
            if (file_matches(&profile->files[i], pattern))
                found = comparison->file_selected[file_id(comparison, side, i)] = true;
    }
    return found || fail(error, "--file %s matches no file of either profile%s; `profmerge top --by file` lists them",
                         pattern, absence_among(comparison->whole[NEW]));
}

bool comparison_select(Comparison *comparison, const Filter *filter, Error *error) {
    const Profile *old = comparison->profile[OLD], *new = comparison->profile[NEW];
    comparison->filter = *filter;
    if (filter->function_count > 0)
        comparison->function_selected = xcalloc(old->function_count + new->function_count, sizeof(bool));
    if (filter->file_count > 0)
        comparison->file_selected = xcalloc(old->file_count + new->file_count, sizeof(bool));
    if (!comparison_is_narrowed(comparison))
        return true;
    for (size_t i = 0; i < comparison->library_count; i++)
        comparison->library[i].selected = false;
    for (size_t i = 0; i < filter->function_count; i++)
        if (!select_function(comparison, filter->functions[i], error))
            return false;
    for (size_t i = 0; i < filter->file_count; i++)
        if (!select_file(comparison, filter->files[i], error))
            return false;

    build_line_table(comparison);
    for (Side side = OLD; side < SIDES; side++)
        total_selected_code(comparison, side);
    return comparison->lines.count > 0 ||
           fail(error, "no line of either profile passes the filter; check --function and --file");
}
