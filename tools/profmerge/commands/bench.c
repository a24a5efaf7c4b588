/* `profmerge bench 'OLD COMMAND' 'NEW COMMAND'` */
#include "base/file.h"
#include "base/number.h"
#include "base/progress.h"
#include "base/text/text.h"
#include "commands/comparing.h"
#include "profile/build/builder.h"
#include "profile/narrow/exclude.h"
#include "profile/query.h"
#include "watch/launch/timed_run.h"

enum { DEFAULT_RUNS = 10, DEFAULT_WARMUP = 1, MOST_RUNS = 100000 };

typedef struct {
    Request request;
    Timings timings;
    Scratch scratch;
    char *folders[SIDES];
    Profile *profiles[SIDES];
} Bench;

/* The first option that cannot do without the line diff, or null. */
static const char *option_needing_profiles(const Request *request) {
    static const char *const names[] = {"function", "file", "sort", "annotate"};
    for (size_t i = 0; i < request->gates.count; i++)
        if (request->gates.items[i].column != NO_MEASURE)
            return "fail-above";
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (args_flag(request->args, names[i]))
            return names[i];
    return NULL;
}

static bool run_side(Bench *bench, Side side, RunCost *cost) {
    Contender *contender = &bench->timings.sides[side];
    Error error;
    if (!timed_run(&bench->scratch, contender->command, bench->folders[side], cost, &error)) {
        if (!scratch_interrupted()) {
            print_error("the %s command %s: %s", side_name(side), error.message, contender->command);
            scratch_print_output(&bench->scratch, stderr);
        }
        return false;
    }
    progress_step();
    contender->instrumented = folder_has_profiles(bench->folders[side]);
    const char *option = option_needing_profiles(&bench->request);
    if (option && !contender->instrumented)
        print_error("the %s command wrote no profile, which --%s needs; build its program with the plugin: %s",
                    side_name(side), option, contender->command);
    return !option || contender->instrumented;
}

/* The two commands swap places in each round, so that neither gains from always going first or from a machine that
 * slowly speeds up. */
static bool run_round(Bench *bench, size_t round) {
    for (size_t turn = 0; turn < SIDES; turn++) {
        Side side = (Side)((round + turn) % SIDES);
        RunCost cost;
        if (!run_side(bench, side, &cost))
            return false;
        if (round < bench->timings.warmup) {
            folder_drop_profiles(bench->folders[side]);
            continue;
        }
        uint64_t **values = bench->timings.sides[side].values;
        size_t run = round - bench->timings.warmup;
        values[TIMING_WALL_NS][run] = cost.wall_ns;
        values[TIMING_CPU_NS][run] = cost.cpu_ns;
        values[TIMING_PEAK_RSS][run] = cost.peak_rss;
    }
    return true;
}

static bool run_rounds(Bench *bench) {
    size_t rounds = bench->timings.warmup + bench->timings.runs;
    bool done = true;
    progress_begin("Running", rounds * SIDES);
    for (size_t round = 0; done && round < rounds; round++)
        done = run_round(bench, round);
    progress_end();
    return done;
}

/* Whether every line's count in one run is exactly its mean over all runs. */
static bool has_even_share(const Profile *one, const Profile *all) {
    if (one->file_count != all->file_count)
        return false;
    for (size_t i = 0; i < all->line_count; i++) {
        const Line *line = profile_line(one, all->lines[i].file, all->lines[i].line);
        if ((line ? line->values[MEASURE_COUNT] : 0) * all->run_count != all->lines[i].values[MEASURE_COUNT])
            return false;
    }
    return true;
}

static bool look_for_variation(const Bench *bench, Side side, const Profile *all, Contender *contender) {
    const char *folder = bench->folders[side];
    LoadOptions options = args_load_options(bench->request.args);
    contender->least_count = UINT64_MAX;
    for (size_t run = 0; run < all->run_count && !scratch_interrupted(); run++) {
        options.only_run = all->runs[run].id;
        Error error;
        Profile *one = profile_load(&folder, 1, &options, &error);
        if (!one) {
            error_report(&error);
            return false;
        }
        Values excluded = args_values(bench->request.args, "exclude");
        profile_exclude(one, excluded.items, excluded.count);
        contender->counts_vary |= !has_even_share(one, all);
        contender->least_count = min_u64(contender->least_count, one->totals[MEASURE_COUNT]);
        contender->most_count = max_u64(contender->most_count, one->totals[MEASURE_COUNT]);
        profile_free(one);
    }
    return true;
}

/* Profiles are loaded only after the last run. They make this process large, which would slow down the start of each
 * command and raise its peak resident memory. */
static bool load_profiles(Bench *bench) {
    if (!bench->timings.sides[OLD].instrumented || !bench->timings.sides[NEW].instrumented)
        return true;
    for (Side side = OLD; side < SIDES; side++) {
        const char *folder = bench->folders[side];
        bench->profiles[side] = args_load(bench->request.args, &folder, 1);
        if (!bench->profiles[side] ||
            !look_for_variation(bench, side, bench->profiles[side], &bench->timings.sides[side]))
            return false;
    }
    return true;
}

static void check_usage(const Arguments *args, const Bench *bench) {
    if (args->operand_count != SIDES)
        usage_error(args, "bench takes two commands, each in quotes: 'OLD COMMAND' 'NEW COMMAND'");
    for (Side side = OLD; side < SIDES; side++)
        if (!*text_skip_blanks(args->operands[side]))
            usage_error(args, "the %s command is empty", side_name(side));
    const Gates *gates = &bench->request.gates;
    for (size_t i = 0; i < gates->count; i++)
        if (gates->items[i].column == NO_MEASURE && bench->timings.runs < FEWEST_TELLING_RUNS)
            usage_error(args, "--fail-above %s could never fail with so few runs; pass --runs %d or more",
                        gates->items[i].text, FEWEST_TELLING_RUNS);
}

static int measure_and_report(Bench *bench) {
    Error error;
    if (!scratch_open(&bench->scratch, &error))
        return error_report(&error);
    for (Side side = OLD; side < SIDES; side++)
        bench->folders[side] = path_join(bench->scratch.folder, side_name(side));
    bool measured = run_rounds(bench) && load_profiles(bench);
    scratch_close(&bench->scratch);
    return measured ? comparing_report(&bench->request, bench->profiles, &bench->timings) : STATUS_BAD_INPUT;
}

static int run(const Arguments *args) {
    Bench bench = {.request = comparing_request(args, true),
                   .timings = {.runs = args_number(args, "runs", DEFAULT_RUNS, 1, MOST_RUNS),
                               .warmup = args_number(args, "warmup", DEFAULT_WARMUP, 0, MOST_RUNS)}};
    check_usage(args, &bench);
    for (Side side = OLD; side < SIDES; side++) {
        bench.timings.sides[side].command = args->operands[side];
        for (TimingKind kind = 0; kind < TIMING_KINDS; kind++)
            bench.timings.sides[side].values[kind] = xcalloc(bench.timings.runs, sizeof(uint64_t));
    }
    int status = measure_and_report(&bench);
    for (Side side = OLD; side < SIDES; side++) {
        for (TimingKind kind = 0; kind < TIMING_KINDS; kind++)
            free(bench.timings.sides[side].values[kind]);
        free(bench.folders[side]);
        profile_free(bench.profiles[side]);
    }
    gates_free(&bench.request.gates);
    return status;
}

static const Option options[] = {
    {.name = "runs", .value = "N", .help = "Measured runs of each command (default: 10)"},
    {.name = "warmup", .value = "N", .help = "Runs of each before those, not measured (default: 1)"},
    COMPARING_OPTIONS,
    {0},
};

const Command bench_command = {
    .name = "bench",
    .operands = "'OLD COMMAND' 'NEW COMMAND'",
    .summary = "Time two commands in turn, then compare them line by line",
    .description = "Each command is run by /bin/sh, with no input and with its output hidden unless it fails. Wall "
                   "time, CPU time and peak resident memory each get a median, a confidence interval and a rank "
                   "test. If both programs were built with the plugin, the report of `profmerge diff` follows, per "
                   "run.\n"
                   "Besides the columns, a gate may name wall_ns, cpu_ns or peak_rss_bytes.",
    .examples = "profmerge bench './old/app input.txt' './new/app input.txt'\n"
                "profmerge bench --runs 20 --fail-above count=2% --fail-above cpu_ns=10% ./old/app ./new/app",
    .shared = SHARED_REPORT & ~SHARED_SINCE,
    .formats = COMPARING_FORMATS,
    .options = options,
    .run = run,
};
