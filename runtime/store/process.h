/* The process as its raw file's header describes it. All but process_start is safe in a signal handler. */
#ifndef LINEPROF_RUNTIME_PROCESS_H
#define LINEPROF_RUNTIME_PROCESS_H

#include "store/storage.h"

/* Creates the raw file, with `room` bytes to spare, unless recording is off. Hold the tables' lock. */
void process_start(size_t room);
void process_restart_in_child(RecordFilter needs);

/* False in a child of vfork, which shares this memory but is another process. */
bool process_is_self(void);

/* The executable's absolute path, and a name that reaches that very file even if it has been replaced. */
const char *process_program(void);
const char *process_program_handle(void);

/* Since the header's start_ns. Cheap. */
uint64_t process_elapsed_ns(void);

/* Whether the calling thread, interrupted at `pc`, was in libc or the vDSO on behalf of process_elapsed_ns. */
bool process_is_reading_clock_at(uintptr_t pc);

/* Brings the header's times up to now. */
void process_refresh_times(void);

#endif
