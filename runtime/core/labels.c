/* The labels of threads and phases. */
#include "core/labels.h"

#include "base/map.h"
#include "base/memory.h"
#include "core/modules.h"
#include "store/storage.h"

#include <string.h>

#define LABEL_LIMIT 16384 /* for threads, and again for phases; lineprof_raw_loss_text names it */

typedef struct {
    enum lineprof_raw_label_kind kind;
    const char *text;
    ThreadStart start;
} Wanted;

static struct {
    Map by_key;
    uint32_t thread_count, phase_count;
} labels;

static size_t kept_length(const char *text) {
    size_t length = 0;
    while (text[length] && length < LABEL_TEXT_BYTES - 1)
        length++;
    return length;
}

static uint64_t key_of(const Wanted *wanted) {
    uint64_t seed = mix_bits(mix_bits((uintptr_t)wanted->start.routine) + wanted->start.origin) + wanted->kind;
    return lineprof_raw_hash(mix_bits(seed) + LINEPROF_RAW_HASH_SEED, wanted->text, kept_length(wanted->text));
}

static bool record_label(const Wanted *wanted, Label *label) {
    uintptr_t address = (uintptr_t)wanted->start.routine;
    uint32_t module = 0;
    if (address && !modules_find(address, &module))
        return false;
    size_t length = kept_length(wanted->text), sealed_size = sizeof(struct lineprof_raw_label) + length + 1;
    struct lineprof_raw_label *record = storage_begin(LINEPROF_RAW_LABEL, sealed_size + sizeof *label->figures);
    if (!record)
        return false;
    record->kind = wanted->kind;
    record->module = module;
    record->address = module ? address : 0;
    memcpy(record->text, wanted->text, length);
    *label = (Label){storage_commit(&record->record, sealed_size), lineprof_raw_label_figures(record)};
    return true;
}

static Label *add_label(const Wanted *wanted) {
    static struct lineprof_raw_label_figures unread;
    static Label unrecorded = {0, &unread};
    Label recorded, *label = record_label(wanted, &recorded) ? memory_take(sizeof *label) : NULL;
    if (!label || !map_put(&labels.by_key, key_of(wanted), label)) {
        storage_note_loss(LINEPROF_LOST_SLICES);
        return &unrecorded;
    }
    *label = recorded;
    ++*(wanted->kind == LINEPROF_LABEL_PHASE ? &labels.phase_count : &labels.thread_count);
    return label;
}

static Label *find_or_add(Wanted wanted) {
    bool is_phase = wanted.kind == LINEPROF_LABEL_PHASE;
    Label *label = map_get(&labels.by_key, key_of(&wanted));
    /* The label of the first thread, and that of the time outside phases, are beside the limit. */
    if (!label && (is_phase ? labels.phase_count : labels.thread_count) > LABEL_LIMIT) {
        storage_note_loss(is_phase ? LINEPROF_LOST_PHASE_LABELS : LINEPROF_LOST_THREAD_LABELS);
        wanted = is_phase ? (Wanted){.kind = LINEPROF_LABEL_PHASE, .text = LINEPROF_OTHER_PHASES}
                          : (Wanted){.kind = LINEPROF_LABEL_THREAD, .text = LINEPROF_OTHER_THREADS};
        label = map_get(&labels.by_key, key_of(&wanted));
    }
    return label ? label : add_label(&wanted);
}

Label *label_of_thread(const char *name) {
    return find_or_add((Wanted){.kind = LINEPROF_LABEL_THREAD, .text = name});
}

Label *label_of_start(const ThreadStart *start) {
    return find_or_add((Wanted){LINEPROF_LABEL_START, "", *start});
}

Label *label_of_phase(const char *name) {
    return find_or_add((Wanted){.kind = LINEPROF_LABEL_PHASE, .text = name});
}

void labels_restart_in_child(void) {
    memset(&labels, 0, sizeof labels);
}
