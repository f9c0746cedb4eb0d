/* Telling systemd of readiness, reloads and liveness, by the datagrams of sd_notify(3). */
#ifndef FH_HOST_SYSTEMD_H
#define FH_HOST_SYSTEMD_H

#include "shared/base/report.h"

#include <sys/socket.h>
#include <sys/un.h>

/* Without NOTIFY_SOCKET, every function does nothing. None of them waits. */
typedef struct fh_systemd {
    int socket;
    struct sockaddr_un address;
    socklen_t address_size;
    double watchdog_seconds, watchdog_due;
} fh_systemd;

fh_systemd fh_systemd_open(void);
void fh_systemd_close(fh_systemd *systemd);
FH_PRINTF(2, 3) void fh_systemd_tell(const fh_systemd *systemd, const char *format, ...);
/* Call it whenever a tick has run. */
void fh_systemd_feed_watchdog(fh_systemd *systemd, double now);

#endif
