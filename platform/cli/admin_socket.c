#include "platform/cli/admin_socket.h"

#include "shared/base/report.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static bool default_path(int port, char *path, size_t capacity, fh_error *error) {
    const char *runtime = getenv("XDG_RUNTIME_DIR");
    if (runtime && *runtime == '/') {
        (void)snprintf(path, capacity, "%.1024s/foothold", runtime);
    } else {
        (void)snprintf(path, capacity, "/tmp/foothold-%ju", (uintmax_t)geteuid());
    }
    struct stat info;
    if ((mkdir(path, S_IRWXU) != 0 && errno != EEXIST) || lstat(path, &info) != 0) {
        return fh_fail(error, FH_ERROR_IO, "%s: cannot create the folder: %s", path,
                       strerror(errno));
    }
    if (!S_ISDIR(info.st_mode) || info.st_uid != geteuid() ||
        (info.st_mode & (S_IWGRP | S_IWOTH))) {
        return fh_fail(error, FH_ERROR_IO, "%s: not a folder that only this user can change", path);
    }
    size_t length = strlen(path);
    (void)snprintf(path + length, capacity - length, "/%d.sock", port);
    return true;
}

bool fh_admin_address(const char *path, int port, struct sockaddr_un *address, fh_error *error) {
    char usual[PATH_MAX];
    if (!path && !default_path(port, usual, sizeof usual, error)) {
        return false;
    }
    path = path ? path : usual;
    *address = (struct sockaddr_un){AF_UNIX};
    if (strlen(path) >= sizeof address->sun_path) {
        return fh_fail(error, FH_ERROR_LIMIT, "a socket's path has %zu bytes at most: %s",
                       sizeof address->sun_path - 1, path);
    }
    memcpy(address->sun_path, path, strlen(path));
    return true;
}
