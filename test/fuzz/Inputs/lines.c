/* Fuzzes the reader of DWARF line tables, which come with a run's folder in its binaries. */
#include "profile/symbols/line_rows.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    LineRows rows = line_rows_read(cursor_over(data, size), 0x1000);
    for (size_t i = 0; i < rows.ranges.count; i++) {
        const Range *found = ranges_find(&rows.ranges, rows.ranges.all[i].start);
        if (!found || found->item >= rows.count || found->start < 0x1000)
            abort();
    }
    line_rows_free(&rows);
    return 0;
}
