#include "server/host/admin.h"

#include "platform/cli/admin_socket.h"
#include "platform/platform.h"
#include "shared/base/limits.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

typedef enum call_state { VACANT, READING, WAITING, TAKEN, WRITING } call_state;

struct fh_admin_call {
    call_state state;
    int connection;
    double deadline; /* for reading or writing */
    char *bytes;     /* the request, and then the answer */
    size_t size, sent;
};

struct fh_admin {
    int listener;
    struct sockaddr_un address;
    fh_admin_call calls[FH_MAX_ADMIN_CONNECTIONS];
};

static int open_socket(void) {
    return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

static bool clear_the_way(const struct sockaddr_un *address, fh_error *error) {
    const char *path = address->sun_path;
    struct stat info;
    if (lstat(path, &info) != 0) {
        return true;
    }
    if (!S_ISSOCK(info.st_mode)) {
        return fh_fail(error, FH_ERROR_IO, "%s: it exists, and is not a socket", path);
    }
    int probe = open_socket();
    bool is_dead = connect(probe, (const struct sockaddr *)address, sizeof *address) != 0 &&
                   errno == ECONNREFUSED;
    (void)close(probe);
    if (!is_dead) {
        return fh_fail(error, FH_ERROR_NETWORK, "%s: another program is listening there", path);
    }
    (void)unlink(path);
    return true;
}

/* On Linux the file takes its mode from the socket, so there is no moment when it is open to all.
 */
static bool start_listening(fh_admin *admin, fh_error *error) {
    admin->listener = open_socket();
    return (admin->listener >= 0 && fchmod(admin->listener, S_IRUSR | S_IWUSR) == 0 &&
            bind(admin->listener, (struct sockaddr *)&admin->address, sizeof admin->address) == 0 &&
            listen(admin->listener, SOMAXCONN) == 0) ||
           fh_fail(error, FH_ERROR_IO, "%s: cannot listen: %s", admin->address.sun_path,
                   strerror(errno));
}

fh_admin *fh_admin_open(const char *path, int port, fh_error *error) {
    fh_admin *admin = calloc(1, sizeof *admin);
    if (!admin) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    admin->listener = -1;
    if (fh_admin_address(path, port, &admin->address, error) &&
        clear_the_way(&admin->address, error) && start_listening(admin, error)) {
        return admin;
    }
    if (admin->listener >= 0) {
        (void)close(admin->listener);
    }
    free(admin);
    return NULL;
}

static void hang_up(fh_admin_call *call) {
    (void)close(call->connection);
    free(call->bytes);
    *call = (fh_admin_call){VACANT};
}

void fh_admin_close(fh_admin *admin) {
    if (!admin) {
        return;
    }
    for (int i = 0; i < FH_MAX_ADMIN_CONNECTIONS; i++) {
        if (admin->calls[i].state != VACANT) {
            hang_up(&admin->calls[i]);
        }
    }
    (void)unlink(admin->address.sun_path);
    (void)close(admin->listener);
    free(admin);
}

const char *fh_admin_path(const fh_admin *admin) {
    return admin->address.sun_path;
}

static void write_more(fh_admin_call *call) {
    ssize_t sent =
        send(call->connection, call->bytes + call->sent, call->size - call->sent, MSG_NOSIGNAL);
    call->sent += sent > 0 ? (size_t)sent : 0;
    if (call->sent == call->size || (sent < 0 && errno != EAGAIN)) {
        hang_up(call);
    }
}

static void reply(fh_admin_call *call, bool is_ok, cJSON *content) {
    cJSON *root = cJSON_CreateObject();
    (void)cJSON_AddBoolToObject(root, "ok", is_ok);
    if (!cJSON_AddItemToObjectCS(root, is_ok ? "result" : "error", content)) {
        cJSON_Delete(content);
    }
    free(call->bytes);
    call->bytes = cJSON_PrintUnformatted(root);
    cJSON_Delete(root);
    if (!call->bytes) {
        hang_up(call);
        return;
    }
    call->size = strlen(call->bytes) + 1;
    call->bytes[call->size - 1] = '\n';
    call->state = WRITING;
    call->deadline = fh_clock_now() + FH_ADMIN_STALL_SECONDS;
    write_more(call);
}

void fh_admin_answer(fh_admin_call *call, cJSON *result) {
    if (call) {
        reply(call, true, result);
    } else {
        cJSON_Delete(result);
    }
}

void fh_admin_refuse(fh_admin_call *call, const fh_error *error) {
    if (call) {
        reply(call, false, cJSON_CreateString(error->message));
    }
}

/* The file's mode should have kept others out, but someone may have loosened it. */
static bool is_owner(int connection) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           (peer.uid == geteuid() || peer.uid == 0);
}

/* False if nobody is calling. */
static bool pick_up(const fh_admin *admin, fh_admin_call *call, double now) {
    int connection = accept4(admin->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (connection < 0) {
        return false;
    }
    *call = (fh_admin_call){READING, connection, now + FH_ADMIN_STALL_SECONDS,
                            malloc(FH_MAX_ADMIN_REQUEST_BYTES)};
    if (!call->bytes || !is_owner(connection)) {
        hang_up(call);
    }
    return true;
}

static void read_more(fh_admin_call *call) {
    ssize_t got = recv(call->connection, call->bytes + call->size,
                       FH_MAX_ADMIN_REQUEST_BYTES - call->size, 0);
    call->size += got > 0 ? (size_t)got : 0;
    if (got < 0 ? errno != EAGAIN : call->size == 0) {
        hang_up(call);
    } else if (got == 0 || memchr(call->bytes, '\n', call->size)) {
        call->state = WAITING;
    } else if (call->size == FH_MAX_ADMIN_REQUEST_BYTES) {
        fh_error error;
        fh_error_set(&error, FH_ERROR_LIMIT, "a request has %d bytes at most",
                     FH_MAX_ADMIN_REQUEST_BYTES);
        fh_admin_refuse(call, &error);
    }
}

static void offer(fh_admin_call *call, fh_admin_handler *handler, void *user) {
    fh_error error;
    fh_json_file *request = fh_json_parse("request", call->bytes, call->size, &error);
    call->state = TAKEN;
    if (!request) {
        fh_admin_refuse(call, &error);
    } else if (!handler(user, call, fh_json_root(request))) {
        call->state = WAITING;
    }
    fh_json_destroy(request);
}

void fh_admin_serve(fh_admin *admin, double now, fh_admin_handler *handler, void *user) {
    bool more_may_call = true;
    for (fh_admin_call *call = admin->calls; call < admin->calls + FH_COUNT(admin->calls); call++) {
        if (call->state == VACANT && more_may_call) {
            more_may_call = pick_up(admin, call, now);
        }
        if (call->state == WRITING) {
            write_more(call);
        } else if (call->state == READING) {
            read_more(call);
        }
        if (call->state == WAITING) {
            offer(call, handler, user);
        } else if ((call->state == READING || call->state == WRITING) && now > call->deadline) {
            hang_up(call);
        }
    }
}
