/* The HTML report: one file that holds a page, built from page/, and the data that its scripts draw. */
#ifndef PROFMERGE_REPORT_HTML_HTML_H
#define PROFMERGE_REPORT_HTML_HTML_H

#include "profile/source.h"

#include <stdio.h>

/* The writers only borrow what it points to. */
typedef struct {
    Profile *profile;
    Sources *sources;
    const char *name; /* as the user gave it */
} HtmlInput;

void html_write(const HtmlInput *input, FILE *out);
void html_write_diff(const HtmlInput *old, const HtmlInput *new, FILE *out);

#endif
