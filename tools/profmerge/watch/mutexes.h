/* Tells whether a blocked thread of another process waits for one of glibc's mutexes, and which thread holds that. */
#ifndef PROFMERGE_WATCH_MUTEXES_H
#define PROFMERGE_WATCH_MUTEXES_H

#include "base/map.h"
#include "watch/proc.h"

/* A wait that may be for a mutex. Only mutexes_owner can tell whether it is. */
typedef struct {
    uint64_t address; /* 0 if it surely is not */
    unsigned kind;    /* the bits of the mutex's kind that the system call implies */
} MutexWait;

/* Of one process. Set `memory_file` to -1, and zero the rest. */
typedef struct {
    int memory_file;
    Map callers; /* for the address of a system call: whether it is one of libc's own */
} Mutexes;

/* `tid` is the thread that is blocked in the call. False if the memory of the process cannot be opened. */
bool mutexes_note_call(Mutexes *mutexes, pid_t tid, const ProcCall *call, MutexWait *wait);
/* The holder's id at this moment. It is 0 if the mutex is free, or is no mutex. */
pid_t mutexes_owner(const Mutexes *mutexes, MutexWait wait);
/* Where the mutex keeps that id. */
uint64_t mutex_owner_address(MutexWait wait);
void mutexes_close(Mutexes *mutexes);

#endif
