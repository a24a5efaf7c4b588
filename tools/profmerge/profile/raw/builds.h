/* The builds that runs were made from: each build file is read once, and each unit and source
 * text is kept once, however many builds share it. */
#ifndef PROFMERGE_PROFILE_RAW_BUILDS_H
#define PROFMERGE_PROFILE_RAW_BUILDS_H

#include "base/error.h"
#include "profile/model.h"
#include "profile/raw/values.h"

/* A line of a function, by the profile's indexes. */
typedef struct {
    uint32_t function, file, line;
} Frame;

typedef struct {
    Description description;
    const SourceText **sources; /* for each file */

    /* Set by build_enter. */
    bool entered;
    uint32_t *files, *functions; /* the profile's index for each of the unit's */
    uint32_t *defined;           /* for each string, the function that it names in this unit, or NO_INDEX */
    char **names;                /* for each string, null until unit_name is asked */

    bool callees_examined, calls_allocator; /* set by allocator_was_missed */

    Evaluator evaluator; /* for the thread that reads the files */

    /* Set when a process that ran the unit is added. */
    uint64_t *sums;
    OwnedValues *slice_sums; /* the parts of those that are not the main slice's */
    size_t slice_sum_count;
    Map sums_by_slice;    /* to indexes into slice_sums */
    UnitCall *open_calls; /* calls to other units; their target depends on the process */
    size_t open_call_count;
} CodeUnit;

/* An instrumented program or library. */
typedef struct {
    CodeUnit **units;
    size_t unit_count;
    Map units_by_id; /* to indexes into `units` */
    uint64_t hash;   /* XXH3 of the whole build file */

    /* Set by build_enter. */
    bool entered;
    Map symbols;     /* from each symbol that other units can call to the profile's function */
    uint32_t *files; /* the profile's indexes of the source files, each once */
    size_t file_count;
} Build;

/* Start from `Builds builds = {0}`. It owns every Build, CodeUnit and SourceText. */
typedef struct {
    Build **builds;
    CodeUnit **units;
    SourceText **sources;
    size_t build_count, unit_count, source_count;
    Map by_key, units_by_id, sources_by_id; /* to indexes into the arrays above */
} Builds;

void builds_free(Builds *builds);

/* The build with this key, read if need be from the folder of the raw file that names it. */
Build *builds_get(Builds *builds, const char *raw_path, uint64_t key, uint64_t size, Error *error);
/* Null if the build has none with this id. */
CodeUnit *build_find_unit(const Build *build, uint64_t id);

/* The path of a build's file that lies beside a raw file. The caller frees it. */
char *build_file_path(const char *raw_path, uint64_t key, const char *suffix);

#endif
