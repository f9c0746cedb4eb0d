#include "tools/admin/call.h"

#include "platform/cli/admin_socket.h"
#include "shared/base/report.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

/* Long, because importing a level may be. */
enum { PATIENCE_SECONDS = 120 };

static FILE *connect_to(const struct sockaddr_un *address, fh_error *error) {
    struct timeval patience = {PATIENCE_SECONDS};
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection >= 0 &&
        setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0 &&
        setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) == 0 &&
        connect(connection, (const struct sockaddr *)address, sizeof *address) == 0) {
        FILE *stream = fdopen(connection, "r");
        if (stream) {
            return stream;
        }
    }
    if (errno == ENOENT || errno == ECONNREFUSED) {
        fh_error_set(error, FH_ERROR_NETWORK,
                     "no server is listening on %s; give its --port, or the --socket that its log "
                     "names",
                     address->sun_path);
    } else {
        fh_error_set(error, FH_ERROR_NETWORK, "%s: cannot connect: %s%s", address->sun_path,
                     strerror(errno), errno == EACCES ? "; run this as the server's user" : "");
    }
    if (connection >= 0) {
        (void)close(connection);
    }
    return NULL;
}

/* If sending fails, the server has hung up, and its answer may say why. */
static cJSON *exchange(FILE *stream, const cJSON *request) {
    char *line = cJSON_PrintUnformatted(request);
    if (!line) {
        return NULL;
    }
    size_t size = strlen(line);
    line[size] = '\n';
    (void)send(fileno(stream), line, size + 1, MSG_NOSIGNAL);
    cJSON_free(line);
    char *text = NULL;
    cJSON *answer = getline(&text, &(size_t){0}, stream) > 0 ? cJSON_Parse(text) : NULL;
    free(text);
    return answer;
}

cJSON *fh_admin_request(const char *path, int port, const cJSON *request, fh_error *error) {
    struct sockaddr_un address;
    FILE *stream =
        fh_admin_address(path, port, &address, error) ? connect_to(&address, error) : NULL;
    if (!stream) {
        return NULL;
    }
    cJSON *answer = exchange(stream, request);
    (void)fclose(stream);
    cJSON *result = cJSON_DetachItemFromObjectCaseSensitive(answer, "result");
    const char *refusal = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(answer, "error"));
    if (refusal) {
        fh_error_set(error, FH_ERROR_REFUSED, "%s", refusal);
    } else if (!result) {
        fh_error_set(error, FH_ERROR_NETWORK,
                     "%s: no answer; the server has stopped or hung, or is another user's",
                     address.sun_path);
    }
    cJSON_Delete(answer);
    return result;
}
