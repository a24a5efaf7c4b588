/* Joins the rows of Profile.files that turn out to be one file. */
#ifndef PROFMERGE_PROFILE_LOAD_JOIN_FILES_H
#define PROFMERGE_PROFILE_LOAD_JOIN_FILES_H

#include "profile/model.h"

/* The figures of the joined files are added up by line. The profile must be finished, and stays so. Two kinds of file
 * are joined:
 *
 * - The excerpts of one partial file, unless two of them are an old and a new version.
 * - Files that share a path and a version. The builder leaves such a pair if it meets the two by different paths, and
 *   only later learns that both paths lead to one file. */
void profile_join_files(Profile *profile);

#endif
