/* A timeline as one line of block characters. */
#include "report/sparkline.h"

#include "base/buffer.h"
#include "base/number.h"
#include "base/screen/screen.h"
#include "profile/timeline.h"

#include <math.h>

enum { NARROWEST = 12 };

static uint64_t cell_start(SparkAxis axis, unsigned cell, unsigned width) {
    return (uint64_t)((long double)axis.length_ns * cell / width);
}

char *sparkline(const Timeline *timeline, SparkAxis axis, unsigned width) {
    static const char *const bars[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const size_t tallest = COUNT_OF(bars) - 1;
    uint64_t highest = timeline_highest(timeline, 0, UINT64_MAX);
    Buffer text = {0};
    for (unsigned cell = 0; cell < width; cell++) {
        uint64_t from = cell_start(axis, cell, width), to = cell_start(axis, cell + 1, width), value = 0;
        if (to >= axis.start_ns && from <= axis.end_ns)
            value = timeline_highest(timeline, subtract_u64(from, axis.start_ns),
                                     to >= axis.end_ns ? UINT64_MAX : to - axis.start_ns);
        buffer_add_text(&text, bars[(size_t)ceil(share_of(min_u64(value, highest), highest) * (double)tallest)]);
    }
    return buffer_take(&text);
}

char *sparkline_of_process(const Timeline *timeline, const Process *process, unsigned width) {
    return sparkline(timeline, (SparkAxis){process->wall_ns, 0, process->wall_ns}, width);
}

unsigned sparkline_width(FILE *out, unsigned most, unsigned beside) {
    size_t width = screen_width(out);
    return width > 0 ? (unsigned)min_u64(most, max_u64(NARROWEST, subtract_u64(width, beside))) : most;
}
