/* A function whose callers are all known needs no counter for its entries: they are the sum of its calls.
 *
 * Each call is counted just before it is made. If its count followed from an earlier counter, a crash on the way to
 * the call would leave one entry too many in a function that was not running. */
#include "ir/marker.h"
#include "place/place.h"

void count_entries_at_calls(Unit *unit, LLVMValueRef function) {
    Tally entries = unit_new_tally(unit);
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
        unit_add_term(unit, entries, marker_tally(pin_marker(unit, LLVMGetUser(use))), 1);
    map_set(&unit->known_entries, pointer_key(function), entries);
}
