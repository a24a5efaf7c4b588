/* A thread without a name is called after its start function. For a std::thread that is one of the C++ library's, which
 * tells the user nothing, and the symbols of a stripped program are not known. Such a crew is called after its *root*,
 * the first function of the project that its threads entered. */
#include "profile/import/thread_names.h"

#include "base/file.h"
#include "base/number.h"
#include "base/text/demangle.h"
#include "base/text/text.h"
#include "lineprof/description.h"
#include "profile/import/code.h"
#include "profile/import/paths.h"
#include "profile/import/project_map.h"
#include "profile/query.h"

/* What one crew did with one function. */
typedef struct {
    uint32_t crew, function;
    uint64_t entries, direct_calls;
    uint64_t calls_made;
    bool calls_pointer;
    uint64_t paths; /* how many of the crew's calling paths start in it */
} Use;

typedef struct {
    const ProcessFile *file;
    char *const *names; /* only the crews that have none yet are looked at */
    Use *uses;
    size_t use_count;
    Map by_key;
} Search;

static Use *use_of(Search *search, uint32_t crew, uint32_t function) {
    uint64_t key = (uint64_t)crew << 32 | function;
    size_t index = map_number(&search->by_key, &key, sizeof key);
    if (index == search->use_count)
        *ARRAY_PUSH(search->uses, search->use_count) = (Use){.crew = crew, .function = function};
    return &search->uses[index];
}

static void study_counts(Search *search, const RawUnit *raw, uint32_t crew, const UnitValues *values) {
    const Description *described = &raw->unit->description;
    for (size_t i = 0; i < described->function_count; i++) {
        const UnitFunction *function = &described->functions[i];
        uint64_t entries = function->flags & LINEPROF_FUNCTION_COUNTED ? values_get(values, function->calls) : 0;
        if (entries > 0)
            use_of(search, crew, raw->unit->functions[i])->entries += entries;
    }
    for (const UnitCall *call = described->calls; call && call < described->calls + described->call_count; call++) {
        uint64_t count = values_get(values, call->count);
        if (count == 0)
            continue;
        Use *caller = use_of(search, crew, unit_frame(raw->unit, call->at).function);
        caller->calls_made += count;
        caller->calls_pointer |= !*described->strings[call->callee];
        uint32_t callee = resolve_callee(search->file, raw, call->callee);
        if (callee != NO_INDEX)
            use_of(search, crew, callee)->direct_calls += count;
    }
}

static void study_path(Search *search, uint32_t slice, uint32_t context, uint32_t site) {
    const ProcessFile *file = search->file;
    uint32_t part = file->parts.of_slice[slice];
    if (slice == 0 || part == PAUSED_PART || search->names[file->parts.items[part].crew])
        return;
    for (; context != 0; context = file->contexts[context].parent)
        site = file->contexts[context].site;
    Site outermost = process_file_site(file, site);
    if (outermost.owner) {
        Frame frame = site_frame(outermost, outermost.site->frame_count - 1);
        use_of(search, file->parts.items[part].crew, frame.function)->paths++;
    }
}

static void study(Search *search) {
    const ProcessFile *file = search->file;
    for (const RawUnit *raw = file->units; raw && raw < file->units + file->unit_count; raw++) {
        for (const OwnedValues *part = raw->parts; part && part < raw->parts + raw->part_count; part++)
            if (!search->names[file->parts.items[part->owner].crew])
                study_counts(search, raw, file->parts.items[part->owner].crew, &part->values);
    }
    for (size_t i = 0; i < file->tally_count; i++)
        study_path(search, file->tallies[i].slice, file->tallies[i].context, 0);
    for (size_t i = 0; i < file->heap_claim_count; i++)
        study_path(search, file->heap_claims[i].slice, file->heap_claims[i].context, 0);
    for (size_t i = 0; i < file->sample_count; i++)
        if (file->samples[i].count > 0)
            study_path(search, file->samples[i].slice, file->samples[i].context, file->samples[i].site);
}

/* The functions that could be the root of one crew. */
typedef struct {
    const Use *by_counts, *by_paths; /* the likeliest by each */
    size_t by_counts_count, by_paths_count;
    bool has_other_entries;
} Candidates;

/* Of two functions that ran once in each thread, the root may have called the other through a pointer. */
static bool is_likelier(const Use *use, const Use *than) {
    if ((use->paths > 0) != (than->paths > 0))
        return use->paths > 0;
    if (use->calls_pointer != than->calls_pointer)
        return use->calls_pointer;
    return use->calls_pointer ? use->calls_made < than->calls_made : use->calls_made > than->calls_made;
}

/* Each thread enters its root once, by some other way than a call from the project. */
static void consider(Candidates *candidates, const Use *use, uint64_t threads) {
    uint64_t other_entries = subtract_u64(use->entries, use->direct_calls);
    candidates->has_other_entries |= other_entries > 0;
    if (other_entries > 0 && other_entries == threads) {
        if (candidates->by_counts_count++ == 0 || is_likelier(use, candidates->by_counts))
            candidates->by_counts = use;
    }
    if (use->paths > 0 && (candidates->by_paths_count++ == 0 || use->paths > candidates->by_paths->paths))
        candidates->by_paths = use;
}

/* Counts are alike in every run, so they come before paths, which depend on where samples fell. A crew of std::threads
 * may have several roots, and must then not be called after one of them. mode=counts records no calls, so there any
 * function that ran once in each thread is a candidate. */
static const Use *choose(const Candidates *candidates, uint64_t threads, bool has_calls, bool has_one_root) {
    if (!has_calls)
        return has_one_root && candidates->by_counts_count == 1 ? candidates->by_counts : NULL;
    if (candidates->by_counts)
        return candidates->by_counts;
    bool agree = candidates->by_paths_count == 1 && !candidates->has_other_entries;
    return has_one_root || threads == 1 || agree ? candidates->by_paths : NULL;
}

/* For each crew, its root or NO_INDEX. */
static uint32_t *find_roots(const ProcessFile *file, char *const *names, const bool *has_one_root) {
    const Parts *parts = &file->parts;
    Search search = {.file = file, .names = names};
    study(&search);
    Candidates *candidates = xcalloc(parts->crew_count, sizeof *candidates);
    for (const Use *use = search.uses; use && use < search.uses + search.use_count; use++)
        consider(&candidates[use->crew], use, parts->crews[use->crew].threads);
    bool has_calls = false;
    for (size_t i = 0; i < file->unit_count; i++)
        has_calls |= (file->units[i].record->flags & LINEPROF_UNIT_FULL) != 0;
    uint32_t *roots = xcalloc(parts->crew_count, sizeof *roots);
    for (size_t i = 0; i < parts->crew_count; i++) {
        const Use *root = choose(&candidates[i], parts->crews[i].threads, has_calls, has_one_root[i]);
        roots[i] = root ? root->function : NO_INDEX;
    }
    free(candidates);
    free(search.uses);
    map_free(&search.by_key);
    return roots;
}

static bool is_lambda(const char *name) {
    return strstr(name, "::$_") || strstr(name, "{lambda") || strstr(name, "'lambda");
}

static char *name_of_root(const Profile *profile, const Function *root) {
    if (is_lambda(root->name))
        return xformat("lambda at %s:%u", path_base(profile->files[root->file].path), (unsigned)root->line);
    return name_without_details(root->name);
}

static bool is_cxx_library(const struct lineprof_raw_module *module) {
    return text_starts_with(path_base(module->path), "libstdc++") ||
           text_starts_with(path_base(module->path), "libc++");
}

static char *name_of_module(const struct lineprof_raw_module *module) {
    return module ? xformat("(%s)", path_base(module->path)) : xstrdup(UNKNOWN_THREAD);
}

static const struct lineprof_raw_module *module_of_crew(const ProcessFile *file, size_t crew) {
    uint32_t label = file->parts.crews[crew].label;
    return label && file->labels[label - 1]->module ? file->modules[file->labels[label - 1]->module - 1] : NULL;
}

/* Null if the crew should be called after its root. It has one root if its start function lies in an image and is not
 * known to be the C++ library's. */
static char *plain_name(const ProcessFile *file, size_t crew, Locator *locator, bool *has_one_root) {
    if (file->parts.crews[crew].label == 0)
        return xstrdup(LINEPROF_FIRST_THREAD);
    const struct lineprof_raw_label *label = file->labels[file->parts.crews[crew].label - 1];
    if (label->kind == LINEPROF_LABEL_THREAD)
        return text_copy_utf8(*label->text ? label->text : UNKNOWN_THREAD);
    const struct lineprof_raw_module *module = module_of_crew(file, crew);
    if (!module || is_cxx_library(module))
        return NULL;
    const char *symbol = module_symbol(locator_module(locator, file, module), label->address - module->bias);
    *has_one_root = !symbol;
    if (!symbol)
        return module->image ? NULL : name_of_module(module);
    char *name = function_name_of(symbol);
    bool says_nothing =
        text_starts_with(name, "std::") || strstr(name, "execute_native_thread_routine") || is_lambda(name);
    char *plain = says_nothing ? NULL : name_without_details(name);
    free(name);
    return plain;
}

char **crew_names_of(const ProcessFile *file, Locator *locator, const Profile *profile) {
    size_t count = file->parts.crew_count;
    char **names = (char **)xcalloc(count, sizeof *names);
    bool *has_one_root = xcalloc(count, sizeof *has_one_root), needs_roots = false;
    for (size_t i = 0; i < count; i++)
        needs_roots |= !(names[i] = plain_name(file, i, locator, &has_one_root[i]));
    uint32_t *roots = needs_roots ? find_roots(file, names, has_one_root) : NULL;
    for (size_t i = 0; roots && i < count; i++) {
        if (!names[i] && roots[i] != NO_INDEX)
            names[i] = name_of_root(profile, &profile->functions[roots[i]]);
        else if (!names[i])
            names[i] = has_one_root[i] || !module_of_crew(file, i) ? name_of_module(module_of_crew(file, i))
                                                                   : xstrdup("std::thread");
    }
    free(roots);
    free(has_one_root);
    return names;
}
