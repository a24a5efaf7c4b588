/* After chroot or a change of user the raw file may be out of reach, so it is given room beforehand. */
#ifndef LINEPROF_RUNTIME_PRIVILEGES_H
#define LINEPROF_RUNTIME_PRIVILEGES_H

/* Queues hooks. */
void privileges_start(void);

#endif
