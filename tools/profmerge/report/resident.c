/* The sentence that says what resident memory was made of. */
#include "report/resident.h"

#include "base/buffer.h"

static void add_bytes(Buffer *text, const char *before, uint64_t bytes, bool exact, const char *after) {
    buffer_format(text, "%s%s%s%s", before, format_bytes(bytes, exact).text, exact ? " B" : "", after);
}

char *resident_parts_text(ResidentParts parts, uint64_t peak, bool exact) {
    uint64_t total = resident_total(parts);
    if (!total)
        return NULL;
    Buffer text = {0};
    if (total >= peak - (peak / 50))
        buffer_add_text(&text, "at the peak");
    else
        add_bytes(&text, "at the highest reading, of ", total, exact, "");
    add_bytes(&text, ": ", parts.anonymous, exact, " anonymous");
    add_bytes(&text, ", ", parts.file, exact, " from files");
    add_bytes(&text, ", ", parts.shared, exact, " shared");
    if (parts.raw_file)
        add_bytes(&text, "; lineprof's raw file is ", parts.raw_file, exact, " of it");
    return buffer_take(&text);
}
