/* A *subject* is something that has versions: a program, a library as one program loads it, or a source file. A
 * version takes its age from the newest binary that holds it. A run is *current* if it used the newest version of
 * each of its subjects. It may have used older versions too, as when a script rebuilds a program and starts it
 * again. */
#include "profile/raw/newest.h"

#include "base/file.h"
#include "base/number.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

typedef struct {
    uint64_t version;
    uint64_t built_ns;
    uint64_t started_ns; /* breaks a tie between binaries with the same modification time */
} Version;

/* A build's source file, as a subject. */
typedef struct {
    size_t subject;
    uint64_t version;
} Source;

/* One version of a program or library, with the source files that it was built from. */
typedef struct {
    size_t subject;
    Version version;
    Source *sources;
    size_t source_count;
} Binary;

typedef struct {
    uint64_t start_ns;
    size_t *binaries;
    size_t binary_count;
    bool current;
} Candidate;

struct Newest {
    Candidate *runs;
    Binary *binaries;
    Version *subjects; /* the newest version of each subject */
    size_t run_count, binary_count, subject_count;
    Map run_by_id, binary_by_key, subject_by_name, run_binary_pairs;
};

Newest *newest_new(void) {
    return xcalloc(1, sizeof(Newest));
}

void newest_free(Newest *newest) {
    if (!newest)
        return;
    for (size_t i = 0; i < newest->run_count; i++)
        free(newest->runs[i].binaries);
    for (size_t i = 0; i < newest->binary_count; i++)
        free(newest->binaries[i].sources);
    free(newest->runs);
    free(newest->binaries);
    free(newest->subjects);
    map_free(&newest->run_by_id);
    map_free(&newest->binary_by_key);
    map_free(&newest->subject_by_name);
    map_free(&newest->run_binary_pairs);
    free(newest);
}

static size_t find_run(Newest *newest, const char *id, uint64_t start_ns) {
    size_t index = map_number(&newest->run_by_id, id, strlen(id));
    if (index == newest->run_count)
        (void)ARRAY_PUSH(newest->runs, newest->run_count);
    newest->runs[index].start_ns = max_u64(newest->runs[index].start_ns, start_ns);
    return index;
}

/* `scope` is the program for a binary, the origin for an excerpt, and empty for a whole source file. */
static size_t find_subject(Newest *newest, const char *scope, const char *path) {
    char *name = xformat("%zu %s%s", strlen(scope), scope, path);
    size_t index = map_number(&newest->subject_by_name, name, strlen(name));
    if (index == newest->subject_count)
        (void)ARRAY_PUSH(newest->subjects, newest->subject_count);
    free(name);
    return index;
}

static void add_source(Binary *binary, Map *seen, Source source) {
    if (map_add(seen, &source, sizeof source))
        *ARRAY_PUSH(binary->sources, binary->source_count) = source;
}

/* A file is a subject under each of its paths. Of a partial file, only excerpts with one origin are versions of each
 * other. */
static void list_file(Newest *newest, const CodeUnit *unit, size_t index, Binary *binary, Map *seen) {
    const UnitFile *file = &unit->description.files[index];
    const SourceText *source = unit->sources[index];
    const char *path = unit->description.strings[file->path];
    Excerpt excerpt = {0};
    if (path_is_piped_source(path) || (source->partial && !excerpt_of(&unit->description, source, &excerpt)))
        return;
    char *origin = source->partial ? xformat("excerpt %" PRIx64, excerpt.origin) : xstrdup("");
    if (!file->misleading)
        add_source(binary, seen, (Source){find_subject(newest, origin, path), source->version});
    if (file->real_path)
        add_source(binary, seen, (Source){find_subject(newest, origin, file->real_path), source->version});
    free(origin);
}

static void list_sources(Newest *newest, const Build *build, Binary *binary) {
    Map seen = {0};
    for (size_t i = 0; build && i < build->unit_count; i++)
        for (size_t file = 0; file < build->units[i]->description.file_count; file++)
            list_file(newest, build->units[i], file, binary, &seen);
    map_free(&seen);
}

static void see_binary(Newest *newest, size_t run, size_t subject, Version version, const Build *build) {
    const uint64_t key[] = {subject, version.version};
    size_t index = map_number(&newest->binary_by_key, key, sizeof key);
    if (index == newest->binary_count) {
        *ARRAY_PUSH(newest->binaries, newest->binary_count) = (Binary){.subject = subject, .version = version};
        list_sources(newest, build, &newest->binaries[index]);
    }
    Version *known = &newest->binaries[index].version;
    known->built_ns = max_u64(known->built_ns, version.built_ns);
    known->started_ns = max_u64(known->started_ns, version.started_ns);

    const uint64_t pair[] = {run, index};
    if (map_add(&newest->run_binary_pairs, pair, sizeof pair))
        *ARRAY_PUSH(newest->runs[run].binaries, newest->runs[run].binary_count) = index;
}

void newest_see_process(Newest *newest, const ProcessFile *file) {
    uint64_t start_ns = file->header.start_ns;
    size_t run = find_run(newest, file->header.run, start_ns);
    for (size_t i = 0; i < file->image_count; i++) {
        const struct lineprof_raw_image *image = file->images[i].record;
        const struct lineprof_raw_binary *binary = &image->binary;
        Version version = {
            .version = XXH3_64bits_withSeed(binary->build_id, binary->build_id_size, image->description_key),
            .built_ns = binary->modified_ns ? binary->modified_ns : start_ns,
            .started_ns = start_ns,
        };
        const char *program = file->command->text;
        size_t subject = find_subject(newest, program, image->is_program ? "" : image->path);
        see_binary(newest, run, subject, version, file->images[i].build);
    }
}

/* If a watched run left no raw file, its programs were built without the plugin. They get the oldest possible
 * version, so that any run of the same programs with the plugin replaces this one. */
void newest_see_watcher(Newest *newest, const WatchFile *file) {
    size_t run = find_run(newest, file->run.id, file->run.start_ns);
    if (newest->runs[run].binary_count > 0)
        return;
    for (size_t i = 0; i < file->process_count; i++)
        see_binary(newest, run, find_subject(newest, file->processes[i]->seen.program, ""), (Version){0}, NULL);
}

static void keep_newer(Version *kept, Version other) {
    int order = compare_u64(other.built_ns, kept->built_ns);
    order = order ? order : compare_u64(other.started_ns, kept->started_ns);
    if (order > 0 || (order == 0 && other.version > kept->version))
        *kept = other;
}

static void find_newest_versions(Newest *newest) {
    for (size_t i = 0; i < newest->binary_count; i++) {
        const Binary *binary = &newest->binaries[i];
        keep_newer(&newest->subjects[binary->subject], binary->version);
        for (size_t file = 0; file < binary->source_count; file++) {
            Version version = binary->version;
            version.version = binary->sources[file].version;
            keep_newer(&newest->subjects[binary->sources[file].subject], version);
        }
    }
}

/* Notes that a run used this version of a subject. For each subject so far, `met` says whether the run used its
 * newest version. The run is *behind* in the other subjects. Gives the change in how many those are: 1, 0 or -1. */
static int meet(const Newest *newest, Map *met, size_t subject, uint64_t version) {
    bool added = false;
    uint64_t *met_newest = map_put(met, &subject, sizeof subject, &added);
    bool was_behind = !added && !*met_newest;
    *met_newest |= newest->subjects[subject].version == version;
    return !*met_newest - was_behind;
}

static bool is_current(const Newest *newest, const Candidate *run) {
    Map met = {0};
    int64_t behind = 0;
    for (size_t i = 0; i < run->binary_count; i++) {
        const Binary *binary = &newest->binaries[run->binaries[i]];
        behind += meet(newest, &met, binary->subject, binary->version.version);
        for (size_t file = 0; file < binary->source_count; file++)
            behind += meet(newest, &met, binary->sources[file].subject, binary->sources[file].version);
    }
    map_free(&met);
    return behind == 0;
}

size_t newest_choose(Newest *newest) {
    find_newest_versions(newest);
    size_t kept = 0;
    Candidate *latest = NULL;
    for (size_t i = 0; i < newest->run_count; i++) {
        Candidate *run = &newest->runs[i];
        run->current = is_current(newest, run);
        kept += run->current;
        latest = !latest || run->start_ns > latest->start_ns ? run : latest;
    }
    /* It can happen that no run is current: one used the new program with the old library, and another the old
     * program with the new library. Then the run that started last is kept. */
    if (kept == 0 && latest) {
        latest->current = true;
        kept = 1;
    }
    return newest->run_count - kept;
}

bool newest_keeps(const Newest *newest, const char *run) {
    const uint64_t *index = map_find_text(&newest->run_by_id, run);
    return index && newest->runs[*index].current;
}
