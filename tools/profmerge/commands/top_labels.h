/* profmerge top --by thread, and --by phase. */
#ifndef PROFMERGE_COMMANDS_TOP_LABELS_H
#define PROFMERGE_COMMANDS_TOP_LABELS_H

#include "commands/cli/command.h"
#include "profile/labels.h"

/* Returns the exit status. */
int top_labels_run(const Arguments *args, LabelKind kind, size_t limit);

#endif
