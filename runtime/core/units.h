/* The units that have been registered, and their slabs. Hold the tables' lock. */
#ifndef LINEPROF_RUNTIME_UNITS_H
#define LINEPROF_RUNTIME_UNITS_H

#include "base/system.h"

#include <lineprof/raw.h>

#define MAX_UNITS 65536
#define SITE_BITS 24

/* A translation unit. It lasts as long as the process. Compiled units with the same id share one, as when a library
 * is loaded again. */
typedef struct {
    uint32_t slot;   /* in each thread's table of slabs, counted from 0 */
    uint32_t number; /* in the file; 0 if it could not be recorded */
    uint32_t counter_count, first_site, site_count;
    const uint64_t *site_lines; /* points into an image, and to a copy once that has finished */
} Unit;

/* Finds or adds the unit. `image` is a number in the file, or 0. Null if the tables are full. */
Unit *units_add(const struct lineprof_unit *compiled, uint32_t image);

/* Copies what the runtime still needs from a unit that is about to be unloaded. */
void unit_leave_image(Unit *unit, const struct lineprof_unit *compiled);

uint32_t units_count(void);
Unit *unit_in_slot(uint32_t slot);

/* Null unless the site belongs to a unit that is in the file. */
const Unit *unit_of_site(uint32_t site);

/* A key of a site's innermost line, for a site that unit_of_site knows. */
uint64_t site_line(uint32_t site);

/* Makes a slab in the file or, if that has no room, in private memory. Null if that fails too. */
struct lineprof_slab *unit_make_slab(const Unit *unit, struct lineprof_stack *stack);
bool slab_is_recorded(const struct lineprof_slab *slab);

/* How many bytes of the file one slab takes, and how many one slab of every unit takes. */
size_t slab_bytes(uint32_t counter_count);
size_t units_slab_bytes(void);

#endif
