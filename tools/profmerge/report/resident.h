/* The sentence that says what resident memory was made of. */
#ifndef PROFMERGE_REPORT_RESIDENT_H
#define PROFMERGE_REPORT_RESIDENT_H

#include "profile/model.h"

/* "at the peak: 60 MiB anonymous, ...", or null if the parts are not known. If `peak` was well above the reading that
 * they are from, it says so. The caller frees it. */
char *resident_parts_text(ResidentParts parts, uint64_t peak, bool exact);

#endif
