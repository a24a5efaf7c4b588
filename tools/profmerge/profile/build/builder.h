/* Fills a profile's stored tables. Every adder looks for the row with the same identity and adds
 * to it, so the order of calls does not matter. Strings are copied and made valid UTF-8. Indexes
 * must be valid; those that adders return hold until profile_finish, and pointers into a table
 * until that table's next adder. */
#ifndef PROFMERGE_PROFILE_BUILD_BUILDER_H
#define PROFMERGE_PROFILE_BUILD_BUILDER_H

#include "profile/build/tables.h"

/* An empty profile with the root node. Set `measured` and `sampling` directly. */
Profile *profile_new(void);
/* Accepts null. */
void profile_free(Profile *profile);

/* Sorts the tables into their canonical order and works out the derived parts. It takes the CPU times out of `measured`
 * if there is no sample, and completes it with measures_known_from. A finished profile may be changed or added to, and
 * then finished again. */
void profile_finish(Profile *profile);

/* A file is known by its path and version. The first takes the bytes as compiled, and splits them. */
uint32_t profile_add_source(Profile *profile, const char *path, uint64_t version, bool partial, const char *bytes,
                            size_t size);
/* The second copies `file`, whose `text` may be null. */
uint32_t profile_add_file(Profile *profile, const SourceFile *file);

/* Known by file, line, column and tag. Calls add up, spans join, and the shortest name is kept. */
uint32_t profile_add_function(Profile *profile, const Function *function);

/* Adds a Piece, Loop, Call or LineFact to its table, and returns its index there. */
uint32_t profile_add_row(Profile *profile, TableId table, const void *row);

/* The child of `parent` for a project line, or for a library function. Charge it by
 * merging into its `values`. A library leaf must get no children. */
uint32_t profile_add_node(Profile *profile, uint32_t parent, uint32_t function, uint32_t file, uint32_t line);
uint32_t profile_add_library_node(Profile *profile, uint32_t parent, const char *name);

/* Known by id. Copies `run` deeply. Where two parts of one run meet, the earliest start, the union
 * of the files and the longer record of each gauge are kept, so a run may be added many times. */
uint32_t profile_add_run(Profile *profile, const Run *run);

/* Copies `process` deeply. Its id must be new: ask profile_find_process before adding any of a
 * process's figures, or they would count twice. */
uint32_t profile_add_process(Profile *profile, const Process *process);
/* NO_INDEX if there is none. */
uint32_t profile_find_process(Profile *profile, const char *id);
uint32_t profile_find_run(Profile *profile, const char *id);

/* Removes each process i for which remove[i] is set, and runs that have none left. The figures of
 * lines stay as they are. */
void profile_remove_processes(Profile *profile, const bool *remove);

/* Each frees what the struct points to. */
void run_free(Run *run);
void process_free(Process *process);
/* Frees a process's heap timeline and its line_heaps, and leaves both empty. */
void process_drop_heap_timelines(Process *process);

/* Adds a sentence to the set. */
__attribute__((format(printf, 2, 3))) void profile_add_warning(Profile *profile, const char *format, ...);

/* Adds all of `from`, finished or not, to `into`. They must have no process in common. */
void profile_merge(Profile *into, const Profile *from);

#endif
