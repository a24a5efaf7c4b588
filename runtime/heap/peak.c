/* Makes the record of the heap's peak. */
#include "heap/peak.h"

#include "base/lock.h"
#include "store/storage.h"

static struct lineprof_raw_peak private_peak;
struct lineprof_raw_peak *heap_peak = &private_peak;

void peak_start(void) {
    SignalMask mask = lock_tables();
    struct lineprof_raw_peak *record = storage_begin(LINEPROF_RAW_PEAK, sizeof *record);
    if (record)
        storage_commit(&record->record, sizeof record->record);
    heap_peak = record ? record : &private_peak;
    unlock_tables(mask);
}
