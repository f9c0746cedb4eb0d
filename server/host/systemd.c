#include "server/host/systemd.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* 0 if there is none, or if it watches another process. */
static double watchdog_seconds(void) {
    const char *microseconds = getenv("WATCHDOG_USEC"), *watched = getenv("WATCHDOG_PID");
    bool is_ours = microseconds && (!watched || strtol(watched, NULL, 10) == getpid());
    return is_ours ? strtod(microseconds, NULL) * 1e-6 : 0;
}

fh_systemd fh_systemd_open(void) {
    fh_systemd systemd = {.socket = -1, .address = {AF_UNIX}};
    const char *path = getenv("NOTIFY_SOCKET");
    size_t length = path ? strlen(path) : 0;
    if (length < 2 || length >= sizeof systemd.address.sun_path) {
        return systemd;
    }
    memcpy(systemd.address.sun_path, path, length);
    if (*path == '@') {
        systemd.address.sun_path[0] = '\0'; /* an abstract name */
    }
    systemd.address_size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length);
    systemd.socket = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    systemd.watchdog_seconds = watchdog_seconds();
    return systemd;
}

void fh_systemd_close(fh_systemd *systemd) {
    if (systemd->socket >= 0) {
        (void)close(systemd->socket);
        systemd->socket = -1;
    }
}

void fh_systemd_tell(const fh_systemd *systemd, const char *format, ...) {
    if (systemd->socket < 0) {
        return;
    }
    char state[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(state, sizeof state, format, arguments);
    va_end(arguments);
    (void)sendto(systemd->socket, state, strlen(state), MSG_NOSIGNAL,
                 (const struct sockaddr *)&systemd->address, systemd->address_size);
}

void fh_systemd_feed_watchdog(fh_systemd *systemd, double now) {
    if (systemd->watchdog_seconds > 0 && now >= systemd->watchdog_due) {
        systemd->watchdog_due = now + systemd->watchdog_seconds / 4;
        fh_systemd_tell(systemd, "WATCHDOG=1");
    }
}
