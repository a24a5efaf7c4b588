/* profmerge clean: removes the files that runs wrote, and no others. */
#include "base/file.h"
#include "base/text/figure.h"
#include "base/text/text.h"
#include "commands/shared.h"
#include "profile/import/import.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <lineprof/raw.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char **finished; /* paths of the raw files of processes that have ended */
    size_t finished_count;
    char **shared; /* paths of our other files, which a running process may need */
    size_t shared_count;
    size_t running, foreign;
} Contents;

/* A process locks its file for as long as it records into it. */
static bool is_being_written(const char *path) {
    size_t size = 0;
    int fd = file_open_regular(path, &size, NULL);
    if (fd < 0)
        return false;
    struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET};
    bool locked = fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
    close(fd);
    return locked;
}

static void classify(Contents *contents, const char *folder, const char *name) {
    char *path = path_join(folder, name);
    struct stat status;
    if (!raw_owns_name(name) || lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
        contents->foreign++;
    else if (!text_ends_with(name, LINEPROF_RAW_SUFFIX))
        *ARRAY_PUSH(contents->shared, contents->shared_count) = xstrdup(path);
    else if (is_being_written(path))
        contents->running++;
    else
        *ARRAY_PUSH(contents->finished, contents->finished_count) = xstrdup(path);
    free(path);
}

static bool list_folder(const char *folder, Contents *contents, Error *error) {
    DIR *entries = opendir(folder);
    if (!entries)
        return fail(error, "%s: cannot clean it: %s; name a folder that runs wrote to", folder, strerror(errno));
    for (const struct dirent *entry = NULL; (entry = readdir(entries));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            classify(contents, folder, entry->d_name);
    closedir(entries);
    return true;
}

static bool remove_files(char *const *paths, size_t count, Error *error) {
    for (size_t i = 0; i < count; i++)
        if (unlink(paths[i]) != 0 && errno != ENOENT)
            return fail(error, "%s: cannot remove it: %s; check the folder's permissions", paths[i], strerror(errno));
    return true;
}

static void print_outcome(const char *folder, const Contents *contents, size_t removed) {
    text_print(stdout, folder);
    printf(": removed %zu file%s", removed, plural(removed));
    if (contents->running > 0)
        printf("; kept those of %zu running process%s", contents->running, contents->running == 1 ? "" : "es");
    if (contents->foreign > 0)
        printf("; kept %zu that lineprof did not write", contents->foreign);
    putchar('\n');
}

static bool clean_folder(const char *folder, Error *error) {
    Contents contents = {0};
    bool ok = list_folder(folder, &contents, error);
    size_t unneeded = contents.running > 0 ? 0 : contents.shared_count;
    ok = ok && remove_files(contents.finished, contents.finished_count, error) &&
         remove_files(contents.shared, unneeded, error);
    if (ok)
        print_outcome(folder, &contents, contents.finished_count + unneeded);
    if (ok && strcmp(path_base(folder), LINEPROF_DEFAULT_FOLDER) == 0)
        rmdir(folder); /* only if that emptied it; a folder of another name is the user's */
    strings_free(contents.finished, contents.finished_count);
    strings_free(contents.shared, contents.shared_count);
    return ok;
}

static int run(const Arguments *args) {
    Error error;
    if (args->operand_count == 0 && access(default_folder(), F_OK) != 0 && errno == ENOENT) {
        text_print(stdout, default_folder());
        puts(": nothing to remove");
        return STATUS_DONE;
    }
    if (args->operand_count == 0)
        return clean_folder(default_folder(), &error) ? STATUS_DONE : error_report(&error);
    int status = STATUS_DONE;
    for (size_t i = 0; i < args->operand_count; i++)
        if (!clean_folder(args->operands[i], &error))
            status = error_report(&error);
    return status;
}

const Command clean_command = {
    .name = "clean",
    .operands = "[FOLDER...]",
    .summary = "Remove the files that runs wrote",
    .description = "The default folder is $LINEPROF_DIR, or else lineprof.out. Files that lineprof did not write stay, "
                   "and so do those of a process that is still running.",
    .run = run,
};
