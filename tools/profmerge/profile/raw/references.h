/* Checks the numbers by which the entries of a raw file refer to its records and to each other. */
#ifndef PROFMERGE_PROFILE_RAW_REFERENCES_H
#define PROFMERGE_PROFILE_RAW_REFERENCES_H

#include "profile/raw/process_file.h"

/* If the file was read or copied while its process ran, an entry can refer to a record that was added too late to be
 * seen. Such an entry is left out. In the file of a process that has ended, it is damage. */
bool references_check(ProcessFile *file, Error *error);

#endif
