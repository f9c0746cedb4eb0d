#include "server/host/sidecar.h"

#include "platform/platform.h"
#include "shared/base/report.h"

#include <errno.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool await(int connection, short events, double deadline) {
    int wait_ms = (int)((deadline - fh_clock_now()) * 1000);
    errno = ETIMEDOUT;
    return wait_ms > 0 && poll(&(struct pollfd){connection, events}, 1, wait_ms) > 0;
}

/* A request is far smaller than a socket's buffer, so it goes whole or not at all. */
static bool send_request(int connection, int port, const char *request, double deadline) {
    struct sockaddr_in address = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}};
    return (connect(connection, (struct sockaddr *)&address, sizeof address) == 0 ||
            errno == EINPROGRESS) &&
           await(connection, POLLOUT, deadline) &&
           send(connection, request, strlen(request), MSG_NOSIGNAL) > 0;
}

/* Reads until the sidecar hangs up, since leaving earlier may cancel what it is doing. Returns the
 * status, or 0. */
static int read_status(int connection, double deadline) {
    char reply[2048] = "";
    size_t size = 0;
    for (ssize_t got = 1; got > 0 && size + 1 < sizeof reply && await(connection, POLLIN, deadline);
         size += got > 0 ? (size_t)got : 0) {
        errno = EPROTO;
        got = recv(connection, reply + size, sizeof reply - 1 - size, 0);
    }
    const char *space = strchr(reply, ' ');
    return strncmp(reply, "HTTP/", 5) == 0 && space ? (int)strtol(space, NULL, 10) : 0;
}

bool fh_sidecar_call(int port, const char *method, const char *path, const char *json,
                     fh_error *error) {
    char request[512];
    (void)snprintf(request, sizeof request,
                   "%s %s HTTP/1.1\r\nHost: localhost:%d\r\nContent-Type: application/json\r\n"
                   "Content-Length: %zu\r\nConnection: close\r\n\r\n%s",
                   method, path, port, strlen(json), json);
    double deadline = fh_clock_now() + 1;
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    int status = connection >= 0 && send_request(connection, port, request, deadline)
                     ? read_status(connection, deadline)
                     : 0;
    if (status == 0) {
        fh_error_set(error, FH_ERROR_NETWORK, "no answer to %s on port %d: %s", path, port,
                     strerror(errno));
    } else if (status / 100 != 2) {
        fh_error_set(error, FH_ERROR_REFUSED, "%s was answered with status %d", path, status);
    }
    if (connection >= 0) {
        (void)close(connection);
    }
    return status / 100 == 2;
}
