/* The project's root: the folder that reports can leave out of its paths. */
#ifndef PROFMERGE_PROFILE_ROOT_H
#define PROFMERGE_PROFILE_ROOT_H

#include "profile/model.h"

/* Sets Profile.root, unless the files are below the current folder and so have short names already. The root is the
 * deepest folder that holds all of them. If that is /, as when some headers are in /opt, only the files of the top
 * folder that has the most are taken. */
void profile_shorten_paths(Profile *profile);

#endif
