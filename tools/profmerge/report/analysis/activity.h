/* Tells from where its threads stopped what a process was doing when it was killed or read. */
#ifndef PROFMERGE_REPORT_ANALYSIS_ACTIVITY_H
#define PROFMERGE_REPORT_ANALYSIS_ACTIVITY_H

#include "profile/model.h"

/* Whether it has run out of work. Each thread must be waiting for input, an event or another thread, or be asleep on a
 * line that ran only once. A sleep in a loop is more likely a pause between pieces of work. */
bool has_gone_idle(const Profile *profile, const Process *process);

/* Whether all that it has done is to start up: it was busy until `active_ns`, and then each thread began its first
 * wait. */
bool has_only_started(const Profile *profile, const Process *process, uint64_t active_ns);

/* Whether it may have lived far longer than its `wall_ns`, because it was killed while nothing kept its clock. */
bool may_have_lived_on(const Profile *profile, const Process *process);

#endif
