/* Says what a line is that has nothing but a closing brace. */
#ifndef PROFMERGE_REPORT_BRACES_H
#define PROFMERGE_REPORT_BRACES_H

#include "profile/model.h"

/* "(end of parse: destroys std::map)" if `text`, which is that of the line, has only closing brackets and perhaps a
 * comment. Otherwise it is null. The caller frees it. */
char *brace_remark(const Profile *profile, Place place, const char *text);

#endif
