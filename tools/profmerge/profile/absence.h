/* The causes for which a profile can lack a measure although the program was compiled for it. */
#ifndef PROFMERGE_PROFILE_ABSENCE_H
#define PROFMERGE_PROFILE_ABSENCE_H

#include "profile/model.h"

/* If an option took the measure away, what follows "peak_bytes is absent": "under --thread, since ...". Else null. */
const char *absence_by_option(const Profile *profile, Measure measure, Origin origin);
/* If some code was compiled with mode=full or mode=cost, why the origin still recorded nothing. Else null. */
const char *absence_despite_mode(const Profile *profile, Origin origin);

#endif
