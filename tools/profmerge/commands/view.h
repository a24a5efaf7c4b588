/* What the commands that print a report share. */
#ifndef PROFMERGE_COMMANDS_VIEW_H
#define PROFMERGE_COMMANDS_VIEW_H

#include "commands/shared.h"
#include "report/view.h"

static inline View view_of(const ReportContext *context) {
    return (View){context->profile, context->sources, context->out, context->exact};
}

/* The value of -n, where 0 means all. */
static inline size_t args_rows(const Arguments *args, size_t fallback) {
    size_t rows = args_number(args, "rows", fallback, 0, UINT32_MAX);
    return rows ? rows : UINT32_MAX;
}

#endif
