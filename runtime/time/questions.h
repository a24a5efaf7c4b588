/* Tells the watcher where the holder of a mutex is running: see lineprof_raw_question. Hold the tables' lock. */
#ifndef LINEPROF_RUNTIME_QUESTIONS_H
#define LINEPROF_RUNTIME_QUESTIONS_H

#include "core/threads.h"

/* Call it when sampling starts, and again in a forked child. */
void questions_add_record(uint64_t tick_ns);

/* Call it from each sample of the calling thread, with the CPU time that the sample stands for. */
void questions_answer(const Thread *thread, uintptr_t pc, uint64_t sample_ns);

#endif
