/* Makes mlockall lock the program's memory, and not the runtime's. */
#ifndef LINEPROF_RUNTIME_MEMORY_LOCKS_H
#define LINEPROF_RUNTIME_MEMORY_LOCKS_H

/* Queues the hook. */
void memory_locks_start(void);

/* What takes the place of mlockall. Like that, it returns -1 and sets errno if it fails. */
int memory_locks_lock_all(int flags);

#endif
