/* `profmerge diff OLD NEW` */
#include "commands/comparing.h"
#include "profile/build/builder.h"

static int run(const Arguments *args) {
    if (args->operand_count != SIDES)
        usage_error(args, "diff takes two inputs, OLD and NEW; put a side's several profiles in a folder or an @list");
    Request request = comparing_request(args, false);
    Profile *profiles[SIDES];
    int status = comparing_load(args, profiles) ? comparing_report(&request, profiles, NULL) : STATUS_BAD_INPUT;
    profile_free(profiles[OLD]);
    profile_free(profiles[NEW]);
    gates_free(&request.gates);
    return status;
}

static const Option options[] = {COMPARING_OPTIONS, {0}};

const Command diff_command = {
    .name = "diff",
    .operands = "OLD NEW",
    .summary = "Compare two builds line by line, and fail if a limit is exceeded",
    .description = "Each side is a raw profile, a folder, a merged profile or an @list. Lines are matched by their "
                   "code and their neighbours, from the profiles alone, so that moving, commenting and re-indenting "
                   "code is no change.\n"
                   "If both sides report units of work, figures are compared per unit, and a gate judges each phase.\n"
                   "The exit status is 1 if a limit is exceeded, and 2 if a gate would measure nothing.",
    .examples = "profmerge diff old.json new.json\n"
                "profmerge diff old.json new.json --by function --sort alloc_bytes\n"
                "profmerge diff old.json new.json --by phase\n"
                "profmerge diff old.json new.json --fail-above instructions=2% --format markdown -o comment.md",
    .shared = SHARED_REPORT & ~SHARED_SINCE,
    .formats = COMPARING_FORMATS,
    .options = options,
    .run = run,
};
