/* Small questions to a finished profile. Results point into it. */
#ifndef PROFMERGE_PROFILE_QUERY_H
#define PROFMERGE_PROFILE_QUERY_H

#include "profile/model.h"

#define OUTSIDE_NAME "(outside the project)"
#define UNNUMBERED_NAME "(no line)"
/* What reports say that this time is in. */
#define UNNUMBERED_MEANING "optimized code that belongs to a function, but to none of its lines"
/* Why a process has `locks_refused`, and what to do. */
#define LOCKS_REFUSED_ADVICE                                                                                     \
    "the watcher was not allowed to read the program's memory, which takes the rights of a debugger; start the " \
    "program under 'profmerge run' and leave it dumpable, or watch it as root"

/* The row of a line, or null if it has none. */
const Line *profile_line(const Profile *profile, uint32_t file, uint32_t line);
/* Indexes into Profile.lines, from `first` up to but not including `end`. */
typedef struct {
    size_t first, end;
} RowRange;
/* The rows of a file from one line to another, both included. A `last_line` before `line` is taken as `line`. */
RowRange profile_rows_between(const Profile *profile, uint32_t file, uint32_t line, uint32_t last_line);
/* Whether the line's figure in this column is known. If not, a report must show it as absent, and not as 0. */
bool profile_line_has(const Profile *profile, const Line *line, Measure column);
/* The text of a line as compiled, or null if the profile does not hold it. See also source.h. */
const char *profile_line_text(const Profile *profile, uint32_t file, uint32_t line);
/* The node itself, or for a library leaf the node of the line that called it. */
uint32_t profile_line_node(const Profile *profile, uint32_t node);
/* The line that a node's own cost is charged to: its own, or its parent's for a library leaf. */
Place profile_node_place(const Profile *profile, uint32_t node);
/* The index of that line in Profile.lines, or NO_INDEX. */
uint32_t profile_node_row(const Profile *profile, uint32_t node);
/* The row of a node that is not a library leaf: one of Profile.lines or of Profile.unnumbered_rows, or null. */
const Line *profile_row_for(const Profile *profile, const Node *node);
/* A function's unnumbered row. It is null if there is none, or if `function` is NO_INDEX. */
const Line *profile_unnumbered_row(const Profile *profile, uint32_t function);
/* A file's path for people: relative if it is below Profile.root or the current folder. OUTSIDE_NAME for NO_INDEX. */
const char *profile_file_name(const Profile *profile, uint32_t file);
/* Whether a pattern matches any of the file's paths, as glob_matches has it. */
bool file_matches(const SourceFile *file, const char *pattern);
/* The command that reports show for the whole profile, or null if there is no process. It is that of the first process
 * of the run with the most CPU time. So a real workload is chosen over, say, the small test programs that a configure
 * script ran. */
const char *profile_command(const Profile *profile);
/* Whether the CPU times were measured. */
bool profile_has_time(const Profile *profile);
/* How many functions lack the measure: see function_lacks. */
size_t profile_functions_lacking(const Profile *profile, Measure measure);
/* Whether counting made a loop that ran much slower than it is in the plain build. That is so if the loop lost its
 * vector form, or if counting added more than half to its instructions. */
bool loop_is_slowed(const Profile *profile, const Loop *loop);
/* Whether any code was compiled with the plugin, in whatever mode. The second gives an error if not. */
bool profile_has_code(const Profile *profile);
bool profile_require_code(const Profile *profile, Error *error);
/* Succeeds if the measure was measured. If not, the error tells the user how to turn it on. */
bool profile_require(const Profile *profile, Measure measure, Error *error);

/* Compares by file and then by line. Gives -1, 0 or 1. */
int place_compare(Place a, Place b);
/* An array filled with NO_INDEX, which the caller frees. */
uint32_t *unset_indexes(size_t count);

#endif
