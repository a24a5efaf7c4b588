/* Tells the kinds of file in a run's folder apart, and lists those that were named. */
#include "profile/raw/inputs.h"

#include "base/file.h"
#include "base/text/text.h"
#include "lineprof/description.h"
#include "lineprof/raw.h"
#include "profile/raw/watch_file.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

typedef enum { KIND_FOREIGN, KIND_PROCESS, KIND_WATCHER, KIND_COMPANION } Kind;

static Kind kind_by_name(const char *name) {
    if (text_ends_with(name, LINEPROF_RAW_SUFFIX))
        return KIND_PROCESS;
    if (text_ends_with(name, WATCH_SUFFIX))
        return KIND_WATCHER;
    if (text_ends_with(name, LINEPROF_DESCRIPTION_SUFFIX) || text_ends_with(name, LINEPROF_BINARY_SUFFIX) ||
        text_ends_with(name, LINEPROF_TEMPORARY_SUFFIX))
        return KIND_COMPANION;
    return KIND_FOREIGN;
}

static Kind kind_by_head(const void *head, size_t size) {
    const uint32_t blob_magic = LINEPROF_BLOB_MAGIC;
    if (size < RAW_HEAD_SIZE)
        return KIND_FOREIGN;
    if (memcmp(head, LINEPROF_RAW_MAGIC, RAW_HEAD_SIZE) == 0)
        return KIND_PROCESS;
    if (memcmp(head, WATCH_MAGIC, WATCH_MAGIC_SIZE) == 0)
        return KIND_WATCHER;
    return memcmp(head, &blob_magic, sizeof blob_magic) == 0 ? KIND_COMPANION : KIND_FOREIGN;
}

static Kind kind_of_file(const char *path) {
    Kind kind = kind_by_name(path);
    size_t size = 0;
    int fd = kind == KIND_FOREIGN ? file_open_regular(path, &size, NULL) : -1;
    if (fd < 0)
        return kind;
    char head[RAW_HEAD_SIZE];
    ssize_t got = read(fd, head, sizeof head);
    close(fd);
    return kind_by_head(head, got < 0 ? 0 : (size_t)got);
}

bool raw_recognizes(const void *head, size_t size) {
    return kind_by_head(head, size) != KIND_FOREIGN;
}

bool raw_owns_name(const char *name) {
    return kind_by_name(name) != KIND_FOREIGN;
}

RawInputs *raw_inputs_new(const RawOptions *options) {
    RawInputs *inputs = xcalloc(1, sizeof *inputs);
    inputs->options = options;
    return inputs;
}

void raw_inputs_free(RawInputs *inputs) {
    if (!inputs)
        return;
    strings_free(inputs->processes, inputs->process_count);
    strings_free(inputs->bystanders, inputs->bystander_count);
    for (size_t i = 0; i < inputs->watcher_count; i++)
        free(inputs->watchers[i].path);
    free(inputs->watchers);
    free(inputs->companion);
    map_free(&inputs->watcher_by_name);
    map_free(&inputs->folders);
    free(inputs);
}

static void add_watcher(RawInputs *inputs, const char *path, bool named) {
    const char *name = path_base(path);
    size_t index = map_number(&inputs->watcher_by_name, name, strlen(name));
    if (index == inputs->watcher_count)
        ARRAY_PUSH(inputs->watchers, inputs->watcher_count)->path = xstrdup(path);
    inputs->watchers[index].named |= named;
}

/* Hidden files are left out: copying a folder through macOS adds a "._NAME" for each file. */
static int holds_a_run(const struct dirent *entry) {
    Kind kind = kind_by_name(entry->d_name);
    return entry->d_name[0] != '.' && (kind == KIND_PROCESS || kind == KIND_WATCHER);
}

static void add_named(RawInputs *inputs, const char *path, Kind kind) {
    if (kind == KIND_WATCHER)
        add_watcher(inputs, path, true);
    else
        *ARRAY_PUSH(inputs->processes, inputs->process_count) = xstrdup(path);
}

static void add_unnamed_watcher(RawInputs *inputs, const char *path, Kind kind) {
    if (kind == KIND_WATCHER)
        add_watcher(inputs, path, false);
}

static void add_bystander(RawInputs *inputs, const char *path, Kind kind) {
    if (kind == KIND_PROCESS)
        *ARRAY_PUSH(inputs->bystanders, inputs->bystander_count) = xstrdup(path);
}

/* Gives how many files of runs the folder has, or -1. */
static int search_folder(RawInputs *inputs, const char *folder, void (*add)(RawInputs *, const char *, Kind)) {
    struct dirent **entries = NULL;
    int count = scandir(*folder ? folder : ".", &entries, holds_a_run, alphasort);
    for (int i = 0; i < count; i++) {
        char *path = path_join(folder, entries[i]->d_name);
        add(inputs, path, kind_by_name(path));
        free(path);
        free(entries[i]);
    }
    if (count >= 0)
        free(entries);
    return count;
}

/* Finds the other files that a file named by itself needs. For a process's file, those are the files of the watchers
 * that saw it. For a watcher's file, they are the processes' files: the user may name those in another merge, so the
 * watcher must not report the same processes a second time. */
static void search_beside(RawInputs *inputs, const char *path, Kind kind) {
    char *folder = xstrndup(path, (size_t)(path_base(path) - path));
    uint64_t *searched = map_put_text(&inputs->folders, folder, NULL);
    bool is_new = !(*searched >> kind & 1U);
    *searched |= 1U << kind;
    if (is_new)
        search_folder(inputs, folder, kind == KIND_WATCHER ? add_bystander : add_unnamed_watcher);
    free(folder);
}

void raw_inputs_add_file(RawInputs *inputs, const char *path) {
    Kind kind = kind_of_file(path);
    if (kind != KIND_COMPANION) {
        add_named(inputs, path, kind);
        search_beside(inputs, path, kind);
    } else if (!inputs->companion) {
        inputs->companion = xstrdup(path);
    }
}

bool raw_inputs_add_folder(RawInputs *inputs, const char *path, Error *error) {
    int count = search_folder(inputs, path, add_named);
    if (count < 0)
        return fail(error, "%s: cannot read the folder: %s; check the path and its permissions", path, strerror(errno));
    if (count == 0)
        return fail(error, "%s: the folder holds no profile; run a program built with -fplugin=lineprof.so first",
                    path);
    return true;
}
