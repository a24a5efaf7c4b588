#include "profile/raw/read_ahead.h"

#include <pthread.h>

/* After a large file, the thread waits until that file has been used. So only one large file is in memory at a time. */
enum { SLOTS = 4, FEWEST_FOR_A_THREAD = 16, LARGE_BYTES = 16 << 20 };

typedef struct {
    ProcessFile file;
    bool is_good;
    Error error;
} Slot;

struct ReadAhead {
    char *const *paths;
    size_t count;
    const ProcessFilter *filter;
    Builds *builds;
    Preparation prepare;
    Slot slots[SLOTS];
    size_t given;

    bool has_thread;
    pthread_t thread;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    size_t read, released;
    bool is_ending;
};

static bool is_large(const Slot *slot) {
    const ProcessFile *file = &slot->file;
    size_t entries = (file->context_count * sizeof *file->contexts) + (file->tally_count * sizeof *file->tallies) +
                     (file->sample_count * sizeof *file->samples);
    return file->records.size + entries > LARGE_BYTES;
}

static Slot *read_file(ReadAhead *reader, size_t index) {
    Slot *slot = &reader->slots[reader->has_thread ? index % SLOTS : 0];
    slot->is_good = process_file_read(&slot->file, reader->paths[index], reader->filter, reader->builds, &slot->error);
    if (slot->is_good && reader->prepare)
        reader->prepare(&slot->file);
    return slot;
}

static void *read_files(void *context) {
    ReadAhead *reader = context;
    size_t most_ahead = SLOTS;
    pthread_mutex_lock(&reader->lock);
    while (reader->read < reader->count && !reader->is_ending) {
        if (reader->read - reader->released >= most_ahead) {
            pthread_cond_wait(&reader->changed, &reader->lock);
            continue;
        }
        pthread_mutex_unlock(&reader->lock);
        most_ahead = is_large(read_file(reader, reader->read)) ? 1 : SLOTS;
        pthread_mutex_lock(&reader->lock);
        reader->read++;
        pthread_cond_signal(&reader->changed);
    }
    pthread_mutex_unlock(&reader->lock);
    return NULL;
}

ReadAhead *read_ahead_begin(char *const *paths, size_t count, const ProcessFilter *filter, Builds *builds,
                            Preparation prepare) {
    ReadAhead *reader = xmalloc(sizeof *reader);
    *reader = (ReadAhead){.paths = paths,
                          .count = count,
                          .filter = filter,
                          .builds = builds,
                          .prepare = prepare,
                          .has_thread = count >= FEWEST_FOR_A_THREAD,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .changed = PTHREAD_COND_INITIALIZER};
    if (reader->has_thread && pthread_create(&reader->thread, NULL, read_files, reader) != 0)
        reader->has_thread = false;
    return reader;
}

static Slot *await_file(ReadAhead *reader, size_t index) {
    Slot *previous = &reader->slots[(index + SLOTS - 1) % SLOTS];
    if (index > 0 && is_large(previous)) {
        process_file_free(&previous->file);
        previous->file = (ProcessFile){0};
    }
    pthread_mutex_lock(&reader->lock);
    reader->released = index;
    pthread_cond_signal(&reader->changed);
    while (reader->read <= index)
        pthread_cond_wait(&reader->changed, &reader->lock);
    pthread_mutex_unlock(&reader->lock);
    return &reader->slots[index % SLOTS];
}

const ProcessFile *read_ahead_next(ReadAhead *reader, Error *error) {
    size_t index = reader->given++;
    const Slot *slot = reader->has_thread ? await_file(reader, index) : read_file(reader, index);
    if (!slot->is_good && error)
        *error = slot->error;
    return slot->is_good ? &slot->file : NULL;
}

void read_ahead_end(ReadAhead *reader) {
    if (reader->has_thread) {
        pthread_mutex_lock(&reader->lock);
        reader->is_ending = true;
        pthread_cond_signal(&reader->changed);
        pthread_mutex_unlock(&reader->lock);
        pthread_join(reader->thread, NULL);
    }
    for (size_t i = 0; i < SLOTS; i++)
        process_file_free(&reader->slots[i].file);
    free(reader);
}
