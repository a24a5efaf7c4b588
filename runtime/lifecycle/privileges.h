/* After chroot or a change of user, the process may be unable to open its raw file to make it longer. So the file is
 * given spare room beforehand. */
#ifndef LINEPROF_RUNTIME_PRIVILEGES_H
#define LINEPROF_RUNTIME_PRIVILEGES_H

/* Queues hooks. */
void privileges_start(void);

#endif
