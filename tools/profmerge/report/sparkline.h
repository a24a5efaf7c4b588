/* A timeline as one line of block characters. */
#ifndef PROFMERGE_REPORT_SPARKLINE_H
#define PROFMERGE_REPORT_SPARKLINE_H

#include "profile/model.h"

#include <stdio.h>

/* The time that a sparkline covers, and the part of it in which the timeline's process lived. */
typedef struct {
    uint64_t length_ns;
    uint64_t start_ns, end_ns;
} SparkAxis;

/* Each of the `width` cells stands for an equal part of the axis, and shows the highest value in that part. A full
 * block is the highest value of the whole timeline, and a blank is 0. The caller frees the text. */
char *sparkline(const Timeline *timeline, SparkAxis axis, unsigned width);
/* The same over the life of one process. */
char *sparkline_of_process(const Timeline *timeline, const Process *process, unsigned width);
/* The cells that a sparkline gets on this stream: `most`, or fewer if the text beside it needs them. */
unsigned sparkline_width(FILE *out, unsigned most, unsigned beside);

#endif
