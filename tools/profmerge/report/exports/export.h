/* The formats of `profmerge export`. Each is defined in its own file, and listed in export.c. */
#ifndef PROFMERGE_REPORT_EXPORTS_EXPORT_H
#define PROFMERGE_REPORT_EXPORTS_EXPORT_H

#include "base/error.h"
#include "profile/source.h"

#include <stdio.h>

typedef struct {
    Measure metric; /* the column of --metric, which is known to be measured; else NO_MEASURE */
    Sources *sources;
} ExportOptions;

typedef struct {
    const char *name;
    bool binary;       /* never written to a terminal */
    bool takes_metric; /* else --metric is refused */
    /* Fails, before it writes anything, if the profile lacks what the format needs. */
    bool (*write)(const Profile *profile, const ExportOptions *options, FILE *out, Error *error);
} ExportFormat;

extern const ExportFormat csv_format, callgrind_format, pprof_format, folded_format, lcov_format, scalene_format;

#define EXPORT_FORMAT_NAMES "csv|callgrind|pprof|folded|lcov|scalene"

/* Null if there is none of that name. */
const ExportFormat *export_format_find(const char *name);

#endif
