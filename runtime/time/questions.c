/* A thread that is in a sample's handler cannot take or release a mutex. So here, and nowhere else, its line and
 * whether it holds the mutex are known for the same instant. */
#include "time/questions.h"

#include "core/contexts.h"
#include "store/storage.h"

#include <linux/futex.h>

static struct lineprof_raw_questions *record; /* null if the file had no room */
static uint64_t period_ns;

void questions_add_record(uint64_t tick_ns) {
    period_ns = tick_ns;
    record = storage_begin(LINEPROF_RAW_QUESTIONS, sizeof *record);
    if (record)
        storage_commit(&record->record, sizeof record->record);
}

/* Samples in user code are shorter than those in the kernel, and so more frequent. Taking one in each period of the
 * thread's CPU time gives both their true share of the answers. */
static bool is_due(uint64_t sample_ns) {
    static _Thread_local uint64_t spent_ns;
    spent_ns += sample_ns;
    if (spent_ns < period_ns)
        return false;
    spent_ns = period_ns ? spent_ns % period_ns : 0;
    return true;
}

/* The mutex may have been unmapped since the watcher saw it, so the kernel does the reading. The call wakes and moves
 * no thread, and succeeds only if the word has that value. */
static bool word_equals(uint64_t address, uint32_t value) {
    return SYS(SYS_futex, address, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0, address, value) == 0;
}

void questions_answer(const Thread *thread, uintptr_t pc, uint64_t sample_ns) {
    if (!record || !is_due(sample_ns))
        return;
    for (size_t i = 0; i < COUNT_OF(record->questions); i++) {
        struct lineprof_raw_question *question = &record->questions[i];
        uint64_t address = OBSERVE(question->owner_address);
        if (!address || !word_equals(address, (uint32_t)thread->tid))
            continue;
        question->tid = (uint32_t)thread->tid;
        question->site = context_split_stack(&thread->record->stack, &question->context);
        question->pc = pc;
        PUBLISH(question->owner_address, 0);
    }
}
