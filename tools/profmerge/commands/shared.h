/* What the options that commands share do. */
#ifndef PROFMERGE_COMMANDS_SHARED_H
#define PROFMERGE_COMMANDS_SHARED_H

#include "commands/cli/command.h"
#include "profile/labels.h"
#include "profile/load/load.h"
#include "profile/narrow/labels.h"
#include "profile/source.h"
#include "report/analysis/regions.h"
#include "report/view.h"

/* Loads the inputs, then applies --thread, --phase, --since and --exclude, as far as the command has them. On failure
 * it prints the error and returns null. Release with profile_free. */
Profile *args_load(const Arguments *args, const char *const *inputs, size_t count);
LoadOptions args_load_options(const Arguments *args);
/* Applies those four to a loaded profile. Here --thread and --phase may match nothing. */
bool args_narrow_unchecked(const Arguments *args, Profile *profile, Error *error);
LabelFilter args_label_filter(const Arguments *args);
/* With --source-map applied. Release with sources_free. */
Sources *args_sources(const Arguments *args, const Profile *profile);
/* The value of --format, or the command's default. */
const char *args_format(const Arguments *args);
/* What --by names; by default BY_LINE. */
Grouping args_grouping(const Arguments *args);
/* Whether --by names a kind of label, and if so which. args_grouping is for its other values. */
bool args_label_kind(const Arguments *args, LabelKind *kind);
/* The column that an option names, or NO_MEASURE if the option was not given. */
Measure args_column(const Arguments *args, const char *name);
/* The value of -n. The user writes 0 for all rows, which gives UINT32_MAX. */
size_t args_rows(const Arguments *args, size_t fallback);
/* What --width and --no-pager ask of output to that stream. Only text has a width. */
ScreenOptions args_screen(const Arguments *args, FILE *target);

/* The whole of a usual command: loads the operands, opens --output or stdout, calls `write`, and
 * keeps the output only if that succeeds. Returns the exit status. */
int run_report(const Arguments *args, bool (*write)(const View *view, void *data, Error *error), void *data);

#endif
