/* What every report says first: how many runs it holds, what was left out, whether a process
 * ended early, how many samples stand behind the times, and the profile's warnings. */
#ifndef PROFMERGE_REPORT_HEADER_H
#define PROFMERGE_REPORT_HEADER_H

#include "profile/model.h"
#include "report/notes.h"

/* "2 runs, 3 processes, 412 samples". The caller frees it. */
char *header_overview(const Profile *profile);
/* Release with notes_free. */
Notes header_notes(const Profile *profile);

/* The same for an export, which has no legend. So they also warn if any time is in a slowed loop, and say that
 * instructions are an estimate. */
Notes header_notes_for_export(const Profile *profile);

/* The overview, then one line a note. No blank line follows. */
void header_print(const Profile *profile, FILE *out);
/* One more note in the same style. */
void header_print_note(const char *note, FILE *out);
/* The notes alone, on stderr, for an output that has no place for them. */
void header_print_notes(const Profile *profile);
/* Says on standard error how much time has no line, if any has. `fate` is what the export does with it. */
void header_print_unnumbered_note(const Profile *profile, const char *fate);
/* Adds "runs", "older_runs", "ended_early", "samples" (null if sampling was off), "measured" and
 * "warnings" to an object. */
void header_add_json(const Profile *profile, cJSON *object);
/* The root of a JSON report, with "format", "version" and the fields above. view_print_json releases it. */
cJSON *header_new_json(const Profile *profile, const char *format);
/* The array "warnings" of such a root, for a report that has one to add. */
cJSON *header_json_warnings(cJSON *root);

#endif
