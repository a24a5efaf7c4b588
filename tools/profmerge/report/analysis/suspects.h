/* Which thread ended a process that was cut short.
 *
 * The runtime catches no fatal signal, so nothing records which thread got it. What each thread was doing often tells:
 * one that is inside abort has ended the process, and one that is asleep has not. */
#ifndef PROFMERGE_REPORT_ANALYSIS_SUSPECTS_H
#define PROFMERGE_REPORT_ANALYSIS_SUSPECTS_H

#include "profile/model.h"

/* The surest comes first. */
typedef enum { VERDICT_DIED, VERDICT_PROBABLY, VERDICT_IF_CRASHED, VERDICT_MAYBE, NO_VERDICT } Verdict;

/* One for each of the process's stops. The caller frees the array. */
Verdict *verdicts_on_stops(const Profile *profile, const Process *process);

/* What reports say beside the thread: "probably died here". Null for NO_VERDICT. */
const char *verdict_text(Verdict verdict);

/* What they add if there is a verdict less sure than VERDICT_DIED. */
#define VERDICT_NOTE \
    "lineprof does not see which thread gets a fatal signal. The mark is inferred from what each was doing."

#endif
