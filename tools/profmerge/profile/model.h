/* The profile model: what every reader fills and every report reads. It knows no report.
 *
 * A Profile owns all that it points to. Tables refer to each other by index. The stored tables are
 * filled through build/builder.h; profile_finish then sorts them into one canonical order, whatever the
 * order of the inputs, and works out the parts marked "derived". Reports see finished profiles. */
#ifndef PROFMERGE_PROFILE_MODEL_H
#define PROFMERGE_PROFILE_MODEL_H

#include "profile/amounts.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NO_INDEX UINT32_MAX
#define ROOT_NODE 0U

typedef struct {
    uint32_t file, line; /* file is NO_INDEX for "(outside the project)" or "unknown" */
} Place;

/* One version of a source file. Two share a path only if one run was built from both. */
typedef struct {
    char *path;
    uint64_t version;
    bool partial; /* see LINEPROF_SOURCE_PARTIAL */
    uint32_t line_count;
    char **text;                   /* [line - 1], valid UTF-8 without the ending; null under source=omit */
    uint32_t *fingerprints;        /* [line - 1], of the bytes as compiled; always present */
    uint32_t first_row, row_count; /* derived: its part of Profile.lines */
} SourceFile;

/* A source function, summed over its instantiations and copies. */
typedef struct {
    char *name;   /* demangled, with scope and parameters */
    uint64_t tag; /* with the next three fields, it tells this function from all others */
    uint32_t file, line, column;
    uint32_t first_line, last_line;
    bool has_calls;
    uint64_t calls;
    Amounts values; /* derived: merged over its lines, except that totals with callees count recursion once */
} Function;

typedef struct {
    uint32_t function, file, line, column, part;
    uint64_t count;
} Piece;

typedef struct {
    uint32_t function, file, line, column, part, last_line;
    uint64_t entries, passes;
} Loop;

/* Calls written on a line, inlined or not. */
typedef struct {
    uint32_t caller, file, line;
    uint32_t callee; /* a function; NO_INDEX for an indirect call */
    uint64_t count;
} Call;

/* Figures that belong to a line and to no calling path. */
typedef struct {
    uint32_t function, file, line;
    Amounts values; /* of the measures with OWNER_LINE */
} LineFact;

/* A node of the calling-context tree. Node 0 is the root, and a parent precedes its children.
 * A node is a project line (inlined frames are nodes too), or a leaf that names the library
 * function in which the cost fell. A line is charged for its node and for that node's library
 * leaves; the root and its library leaves are "(outside the project)". Deep recursion is folded, in
 * a way that keeps each path's set of lines and each caller-callee pair true. */
typedef struct {
    uint32_t parent;
    uint32_t function, file, line; /* NO_INDEX, NO_INDEX and 0 in the root and in a library leaf */
    char *library;                 /* a library leaf's function, demangled; else null */
    /* What was spent here, and not below: the measures with OWNER_PATH, and (derived) the sums of them. fold.h gives
     * totals with callees. */
    Amounts values;
} Node;

typedef struct {
    uint64_t time_ns; /* since the process started */
    uint64_t value;
} Point;

/* A figure over time, in a bounded number of points. */
typedef struct {
    Point *points;
    size_t point_count;
} Timeline;

/* A figure that the watcher read again and again. n is 0 if it was not measured. */
typedef struct {
    uint64_t peak, mean, n, begin, end;
    Timeline timeline;
} Gauge;

/* One line's live heap in one process. Only lines that held much have one. */
typedef struct {
    Place place;
    uint64_t live_bytes, live_blocks; /* at the end */
    Timeline timeline;
} LineHeap;

typedef enum {
    END_RUNNING, /* still alive when it was read */
    END_EXIT,    /* status is the exit status, or -1 if that is not known */
    END_EXEC,
    END_SIGNAL, /* status is the signal */
    END_UNKNOWN /* gone without a word: a kill or a crash that no watcher saw */
} Ending;

/* Where a thread was when its process ended early or was read. */
typedef struct {
    uint32_t tid;
    uint32_t node; /* its calling path */
} ThreadStop;

/* One process, from its start, fork or exec to its end or exec. */
typedef struct {
    char *id; /* unique across hosts and runs */
    uint32_t run;
    char *host;
    char *program; /* the executable's path */
    char *command; /* its arguments, quoted as for a shell */
    uint32_t pid, parent_pid;
    int32_t rank;      /* under MPI; else -1 */
    bool instrumented; /* false if only the watcher saw it */
    uint64_t start_ns; /* since the Unix epoch */
    uint64_t wall_ns, user_ns, system_ns;
    uint32_t cores;   /* that it could run on */
    uint32_t threads; /* that it had in all */
    Ending ending;
    int32_t status;
    bool ended_early;            /* some thread may have stopped at an arbitrary instruction */
    bool sampled, heap_measured; /* whether it recorded time and heap: runs may differ */
    uint64_t samples;
    uint64_t mpi_ns; /* sampled CPU time inside MPI calls, where a rank spins while it waits */
    uint64_t allocs, alloc_bytes, live_bytes;
    uint64_t heap_peak;
    Place heap_peak_place; /* the line whose allocation set it */
    Timeline heap;
    LineHeap *line_heaps;
    size_t line_heap_count;
    Gauge rss;
    ThreadStop *stops;
    size_t stop_count;
} Process;

typedef struct {
    char *name;
    uint32_t index;
    Gauge memory;      /* bytes used */
    Gauge utilization; /* percent */
} Gpu;

/* A process and its descendants. */
typedef struct {
    char *id;
    char *origin;      /* an input that it was read from, for messages; may be null, and is not stored */
    uint64_t start_ns; /* since the Unix epoch; the timelines below start here */
    bool watched;
    Gauge rss_sum;     /* over its processes */
    uint64_t rss_peak; /* of its largest process, by the kernel: also one that lived between two readings */
    Gpu *gpus;
    size_t gpu_count;
    uint32_t *files; /* the versions that it was built from */
    size_t file_count;
} Run;

/* Derived: a row of the CSV export. */
typedef struct {
    uint32_t file, line;
    uint32_t function; /* the one that does most on the line; NO_INDEX if none is known */
    bool has_count;
    Amounts values;
} Line;

typedef struct Profile {
    /* A measure that was not measured is shown as absent, never as zero. The CPU times are measured only if there is a
     * sample. */
    MeasureSet measured;
    bool sampling; /* sampling was on, even if the run was too short for a sample */

    SourceFile *files;
    size_t file_count;
    Function *functions;
    size_t function_count;
    Piece *pieces;
    size_t piece_count;
    Loop *loops;
    size_t loop_count;
    Call *calls;
    size_t call_count;
    LineFact *facts;
    size_t fact_count;
    Node *nodes;
    size_t node_count;
    Run *runs;
    size_t run_count;
    Process *processes;
    size_t process_count;
    char **warnings; /* a set of sentences that every report shows: what was dropped or missing */
    size_t warning_count;

    size_t older_runs; /* left out of the default folder; not stored */
    bool is_window;    /* a snapshot was subtracted, so the live bytes of lines are their growth; not stored */

    /* Derived. */
    Line *lines; /* sorted by file, then line */
    size_t line_count;
    Amounts outside; /* with no project line on the stack */
    /* The whole profile, `outside` included. Totals with callees count everything once, and
     * MEASURE_PEAK_BYTES is the heap's own peak in the largest process. */
    Amounts totals;

    struct ProfileIndex *index; /* the builder's own */
} Profile;

static inline bool profile_measured(const Profile *profile, Measure measure) {
    return set_has(profile->measured, measure);
}

#endif
