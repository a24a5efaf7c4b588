/* Adds up samples by stack and program counter, and records the files that they fall in. */
#include "time/samples.h"

#include "base/map.h"
#include "base/text.h"
#include "core/contexts.h"
#include "core/images.h"
#include "store/process.h"
#include "store/storage.h"

#include <limits.h>
#include <string.h>

/* Past the limit of calling paths, a new entry keeps fewer of its callers. Past this one it is dropped. */
#define MAX_ENTRIES NO_CONTEXT

static struct {
    Map entries, module_numbers;
    uint32_t entry_count;
    TableWriter writer;
} samples;

static const char *module_path(const Object *object, const struct lineprof_raw_image *image) {
    static char buffer[PATH_MAX];
    if (image)
        return image->path;
    if (object_is_program(object))
        return process_program();
    for (const char *next = object->name; *next; next++) {
        if (*next == '/') {
            Text path = text_in(buffer, sizeof buffer);
            text_add_absolute_path(&path, object->name);
            return buffer;
        }
    }
    return object->name;
}

static uint32_t record_module(const Object *object, uint32_t image_number, const struct lineprof_raw_image *image) {
    const char *path = module_path(object, image);
    size_t path_size = strlen(path) + 1;
    struct lineprof_raw_module *module = storage_begin(LINEPROF_RAW_MODULE, sizeof *module + path_size);
    if (!module)
        return 0;
    object_range(object, &module->start, &module->end);
    module->bias = object->bias;
    if (image)
        module->binary = image->binary;
    else
        module->binary.build_id_size = object_build_id(object, module->binary.build_id, LINEPROF_RAW_BUILD_ID_MAX);
    module->image = image_number;
    module->is_runtime = object_is_runtime(object);
    memcpy(module->path, path, path_size);
    return storage_commit(&module->record, sizeof *module + path_size);
}

/* False if the module could not be recorded. It is still loaded, since the thread was running in it. */
static bool find_module(uintptr_t pc, uint32_t *number) {
    Object object;
    *number = 0;
    if (!object_at((const void *)pc, &object))
        return true;
    const struct lineprof_raw_image *image;
    uint32_t image_number = images_find(&object, &image);
    uint64_t key = object_key(&object) + image_number;
    *number = (uint32_t)(uintptr_t)map_get(&samples.module_numbers, key);
    if (!*number && (*number = record_module(&object, image_number, image)))
        map_put(&samples.module_numbers, key, (void *)(uintptr_t)*number);
    return *number != 0;
}

static uint64_t sample_key(const struct lineprof_raw_sample *sample) {
    return mix_bits(mix_bits(sample->pc) + sample->module) + step_key(sample->context, sample->site);
}

static struct lineprof_raw_sample *find_entry(struct lineprof_raw_sample sample) {
    struct lineprof_raw_sample *entry = map_get(&samples.entries, sample_key(&sample));
    if (!entry && samples.entry_count >= contexts_limit()) {
        uint32_t kept = context_outer_callers(sample.context, samples.entry_count);
        if (kept != sample.context)
            storage_note_loss(LINEPROF_LOST_CONTEXTS);
        sample.context = kept;
        entry = map_get(&samples.entries, sample_key(&sample));
    }
    if (entry)
        return entry;
    if (samples.entry_count >= MAX_ENTRIES) {
        storage_note_loss(LINEPROF_LOST_SAMPLES);
        return NULL;
    }
    entry = STORAGE_APPEND(&samples.writer, LINEPROF_RAW_SAMPLES, &sample);
    if (entry) {
        samples.entry_count++;
        map_put(&samples.entries, sample_key(&sample), entry);
    }
    return entry;
}

void samples_add(const struct lineprof_stack *stack, uintptr_t pc, uint64_t user_ns, uint64_t system_ns) {
    struct lineprof_raw_sample sample = {.pc = pc};
    if (!find_module(pc, &sample.module))
        return;
    sample.site = context_split_stack(stack, &sample.context);
    struct lineprof_raw_sample *entry = find_entry(sample);
    if (!entry)
        return;
    entry->count++;
    entry->user_ns += user_ns;
    entry->system_ns += system_ns;
}

void samples_restart_in_child(void) {
    memset(&samples, 0, sizeof samples);
}
