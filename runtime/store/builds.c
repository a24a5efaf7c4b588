/* The files that all runs of one build share. */
#include "store/builds.h"

#include "base/text.h"
#include "store/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <lineprof/raw.h>
#include <sys/stat.h>

static void name_file(char name[FILE_NAME_BYTES], uint64_t key, const char *suffix) {
    Text text = text_in(name, FILE_NAME_BYTES);
    text_add_hex(&text, key);
    text_add(&text, suffix);
}

/* 0 if a plain file has the name, -ENOENT if nothing has. */
static long look_for(long folder, const char *name) {
    struct stat status = {0};
    long error = SYS(SYS_newfstatat, folder, name, &status, AT_SYMLINK_NOFOLLOW);
    return error || S_ISREG(status.st_mode) ? error : -EEXIST;
}

/* It is no error if another process of the same build has just made the file. */
static long settle_race(long folder, const char *name, long error) {
    return error == -EEXIST ? look_for(folder, name) : error;
}

long builds_keep_description(long folder, uint64_t key, const void *blobs, size_t size) {
    char name[FILE_NAME_BYTES];
    name_file(name, key, LINEPROF_DESCRIPTION_SUFFIX);
    long error = look_for(folder, name);
    if (error != -ENOENT)
        return error;
    Draft draft;
    if ((error = file_check_size(size)) || (error = draft_create(&draft, folder)))
        return error;
    return settle_race(folder, name, draft_finish(&draft, name, file_write(draft.fd, 0, blobs, size)));
}

static long copy_bytes(long to, long from, uint64_t size) {
    while (size > 0) {
        long copied = SYS(SYS_sendfile, to, from, NULL, size);
        if (copied > 0)
            size -= (uint64_t)copied;
        else if (copied != -EINTR)
            return copied ? copied : -EIO;
    }
    return 0;
}

static long copy_binary(long folder, const char *name, const char *path, uint64_t size) {
    long source = SYS(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return source;
    Draft draft;
    long error = file_check_size(size);
    if (!error && !(error = draft_create(&draft, folder)))
        error = draft_finish(&draft, name, copy_bytes(draft.fd, source, size));
    SYS(SYS_close, source);
    return error;
}

long builds_keep_binary(long folder, uint64_t key, const char *path) {
    char name[FILE_NAME_BYTES];
    name_file(name, key, LINEPROF_BINARY_SUFFIX);
    long error = look_for(folder, name);
    if (error != -ENOENT)
        return error;
    struct stat status = {0};
    if ((error = SYS(SYS_newfstatat, AT_FDCWD, path, &status, 0)))
        return error;
    /* A hard link would keep an old set-user-ID program runnable after its owner has replaced it, so that is copied. */
    bool may_link = !(status.st_mode & (S_ISUID | S_ISGID));
    error = may_link ? SYS(SYS_linkat, AT_FDCWD, path, folder, name, AT_SYMLINK_FOLLOW) : -EPERM;
    if (error && error != -EEXIST)
        error = copy_binary(folder, name, path, (uint64_t)status.st_size);
    return settle_race(folder, name, error);
}
