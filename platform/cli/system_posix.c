#include "platform/cli/system.h"

#ifndef _WIN32
#include "shared/base/hash.h"
#include "shared/base/report.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_and_close(int file, const char *bytes, size_t size, bool sync) {
    if (file < 0) {
        return false;
    }
    while (size > 0) {
        ssize_t written = write(file, bytes, size);
        if (written < 0) {
            break;
        }
        bytes += written;
        size -= (size_t)written;
    }
    bool is_whole = size == 0 && (!sync || fsync(file) == 0);
    return close(file) == 0 && is_whole;
}

/* A name under /dev, such as /dev/stdout, may lead to a regular file that must not be replaced. */
bool fh_system_is_stream(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && (!S_ISREG(info.st_mode) || strncmp(path, "/dev/std", 8) == 0 ||
                                      strncmp(path, "/dev/fd/", 8) == 0);
}

bool fh_system_replace_file(const char *path, const void *bytes, size_t size) {
    if (fh_system_is_stream(path)) {
        (void)fflush(stdout);
        return write_and_close(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), bytes, size, false);
    }
    /* A link stays a link, and a file that exists keeps its permissions. */
    char resolved[PATH_MAX];
    const char *target = realpath(path, resolved) ? resolved : path;
    struct stat old;
    mode_t mode = stat(target, &old) == 0 ? old.st_mode & 0777 : 0666;
    char draft[PATH_MAX + 32];
    (void)snprintf(draft, sizeof draft, "%s.%ld.tmp", target, (long)getpid());
    /* In a container every run has the same process id, so a killed one's draft may be there. */
    (void)unlink(draft);
    int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (write_and_close(file, bytes, size, true) && rename(draft, target) == 0) {
        return true;
    }
    int cause = errno;
    if (file >= 0) {
        (void)unlink(draft);
    }
    errno = cause;
    return false;
}

bool fh_system_create_secret_file(const char *path, const char *text) {
    char draft[PATH_MAX + 16];
    (void)snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    int file = mkstemp(draft);
    /* Some file systems have no links. */
    bool is_made = write_and_close(file, text, strlen(text), true) &&
                   (link(draft, path) == 0 || errno == EEXIST || rename(draft, path) == 0);
    int cause = errno;
    if (file >= 0) {
        (void)unlink(draft);
    }
    errno = cause;
    return is_made;
}

bool fh_system_make_folder(const char *path, bool is_private) {
    return mkdir(path, is_private ? 0700 : 0777) == 0;
}

uint64_t fh_system_file_stamp(const char *path) {
    struct stat info = {0};
    (void)stat(path, &info);
#ifdef __APPLE__
    struct timespec changed = info.st_ctimespec;
#else
    struct timespec changed = info.st_ctim;
#endif
    uint64_t hash = fh_hash_add(fh_hash_add(FH_HASH_START, info.st_ino), (uint64_t)info.st_size);
    return fh_hash_add(fh_hash_add(hash, (uint64_t)changed.tv_sec), (uint64_t)changed.tv_nsec);
}

bool fh_system_everyone_reads(const char *path) {
    struct stat info;
    return stat(path, &info) == 0 && S_ISREG(info.st_mode) && info.st_mode & S_IROTH;
}

const char *fh_system_state_folder(const char **below, fh_error *error) {
    const char *state = getenv("XDG_STATE_HOME");
    bool has_state = state && *state == '/';
    const char *base = has_state ? state : getenv("HOME");
    if (!base || !*base) {
        fh_error_set(error, FH_ERROR_IO, "neither XDG_STATE_HOME nor HOME is set");
        return NULL;
    }
    *below = has_state ? "" : "/.local/state";
    return base;
}

/* The lock is on the folder, since the file itself is replaced. */
intptr_t fh_system_lock_file(const char *path) {
    char copy[PATH_MAX];
    (void)snprintf(copy, sizeof copy, "%s", path);
    int folder = open(dirname(copy), O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        (void)flock(folder, LOCK_EX);
    }
    return folder;
}

void fh_system_unlock_file(intptr_t lock) {
    if (lock >= 0) {
        (void)close((int)lock);
    }
}

bool fh_system_stderr_is_terminal(void) {
    return isatty(STDERR_FILENO);
}

void fh_system_catch_signals(void (*request_stop)(int)) {
    struct sigaction stop = {.sa_handler = request_stop,
                             .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    (void)sigaction(SIGINT, &stop, NULL);
    (void)sigaction(SIGTERM, &stop, NULL);
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}
#endif
