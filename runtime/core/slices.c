/* Slices. */
#include "core/slices.h"

#include "base/map.h"
#include "base/memory.h"
#include "store/storage.h"

#include <string.h>

static struct {
    Map by_key;
    uint32_t count;
    TableWriter writer;
} slices;

static Slice *add_slice(const struct lineprof_raw_slice *entry, uint64_t key) {
    if (!STORAGE_APPEND(&slices.writer, LINEPROF_RAW_SLICES, entry))
        return NULL;
    slices.count++;
    Slice *slice = memory_take(sizeof *slice);
    if (!slice || !map_put(&slices.by_key, key, slice))
        return NULL;
    slice->number = slices.count;
    return slice;
}

Slice *slice_of(uint32_t tenant, const Label *label, const Label *phase) {
    struct lineprof_raw_slice entry = {tenant, label ? label->number : 0,
                                       phase ? phase->number : LINEPROF_RAW_PAUSE_PHASE, 0};
    bool is_recordable = entry.tenant && entry.phase && (entry.label || !label);
    uint64_t key = mix_bits((uint64_t)entry.label << 32 | entry.phase) + tenant;
    Slice *slice = is_recordable ? map_get(&slices.by_key, key) : NULL;
    if (!slice && is_recordable && (slice = add_slice(&entry, key)))
        slice->phase = phase;
    if (!slice)
        storage_note_loss(LINEPROF_LOST_SLICES);
    return slice;
}

void slices_restart_in_child(void) {
    memset(&slices, 0, sizeof slices);
}
