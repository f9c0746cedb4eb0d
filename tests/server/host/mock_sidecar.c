#include "tests/server/host/mock_sidecar.h"

#include "platform/platform.h"
#include "tests/support/scratch.h"

#include <cJSON.h>
#include <criterion/criterion.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <stdio.h>
#include <unistd.h>

enum { BODY_BYTES = 256 };

fh_mock_sidecar *fh_mock_sidecar_create(void) {
    fh_mock_sidecar *mock = fh_test_keep(calloc(1, sizeof *mock));
    struct sockaddr_in address = {AF_INET, 0, {htonl(INADDR_LOOPBACK)}};
    mock->socket = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    cr_assert_eq(bind(mock->socket, (struct sockaddr *)&address, sizeof address), 0);
    cr_assert_eq(
        getsockname(mock->socket, (struct sockaddr *)&address, &(socklen_t){sizeof address}), 0);
    mock->port = ntohs(address.sin_port);
    return mock;
}

void fh_mock_sidecar_hang(fh_mock_sidecar *mock) {
    cr_assert_eq(listen(mock->socket, 64), 0);
}

/* A request sets one member, and an int64 is a string. */
static unsigned update_counter(fh_mock_sidecar *mock, const cJSON *body) {
    mock->counter_calls++;
    const cJSON *member = body->child;
    if (!cJSON_IsString(member) || member->next) {
        return MHD_HTTP_BAD_REQUEST;
    }
    if (mock->lacks_counter) {
        return MHD_HTTP_NOT_FOUND;
    }
    int value = (int)strtol(member->valuestring, NULL, 10);
    if (strcmp(member->string, "capacity") == 0 && value >= 0) {
        mock->capacity = value;
    } else if (strcmp(member->string, "count") == 0 && value >= 0 && value <= mock->capacity) {
        mock->count = value;
    } else if (strcmp(member->string, "countDiff") == 0 && value != 0) {
        if (mock->count + value < 0 || mock->count + value > mock->capacity) {
            return MHD_HTTP_INTERNAL_SERVER_ERROR;
        }
        mock->count += value;
    } else {
        return MHD_HTTP_BAD_REQUEST;
    }
    return MHD_HTTP_OK;
}

static unsigned read_counter(fh_mock_sidecar *mock, char *reply) {
    (void)snprintf(reply, BODY_BYTES,
                   "{\"name\":\"players\", \"count\":\"%d\", \"capacity\":\"%d\"}", mock->count,
                   mock->capacity);
    mock->count += atomic_exchange(&mock->reserves_after_read, 0);
    mock->counter_reads++;
    return mock->lacks_counter ? MHD_HTTP_NOT_FOUND : MHD_HTTP_OK;
}

static unsigned route(fh_mock_sidecar *mock, const char *method, const char *path,
                      const cJSON *body, char *reply) {
    if (strcmp(method, "GET") == 0 && strcmp(path, "/v1beta1/counters/players") == 0) {
        return read_counter(mock, reply);
    }
    if (!body || !cJSON_IsObject(body)) {
        return MHD_HTTP_BAD_REQUEST;
    }
    if (mock->failures_left > 0) {
        mock->failures_left--;
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    }
    if (strcmp(method, "PATCH") == 0 && strcmp(path, "/v1beta1/counters/players") == 0) {
        return update_counter(mock, body);
    }
    bool is_empty_post = strcmp(method, "POST") == 0 && !body->child;
    if (is_empty_post && strcmp(path, "/ready") == 0) {
        mock->readies++;
    } else if (is_empty_post && strcmp(path, "/health") == 0) {
        mock->health_times[mock->healths % FH_COUNT(mock->health_times)] = fh_clock_now();
        mock->healths++;
    } else if (is_empty_post && strcmp(path, "/shutdown") == 0) {
        mock->shutdowns++;
    } else {
        return MHD_HTTP_BAD_REQUEST;
    }
    return MHD_HTTP_OK;
}

static enum MHD_Result answer(void *user, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_size, void **state) {
    (void)version;
    fh_mock_sidecar *mock = user;
    char *text = *state;
    if (!text) {
        *state = calloc(BODY_BYTES, 1);
        return MHD_YES;
    }
    if (*upload_size > 0) {
        size_t used = strlen(text);
        (void)snprintf(text + used, BODY_BYTES - used, "%.*s", (int)*upload_size, upload);
        *upload_size = 0;
        return MHD_YES;
    }
    const char *type = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Content-Type");
    bool is_json = type && strcmp(type, "application/json") == 0;
    cJSON *body = is_json ? cJSON_ParseWithOpts(text, NULL, true) : NULL;
    char reply[BODY_BYTES] = "{}";
    unsigned status = route(mock, method, path, body, reply);
    cJSON_Delete(body);
    mock->malformed += status == MHD_HTTP_BAD_REQUEST;
    if (strstr(text, "countDiff") && atomic_exchange(&mock->loses_an_answer, false)) {
        return MHD_NO;
    }
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(reply), reply, MHD_RESPMEM_MUST_COPY);
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

static void forget(void *user, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode why) {
    (void)user, (void)connection, (void)why;
    free(*state);
}

void fh_mock_sidecar_serve(fh_mock_sidecar *mock) {
    fh_mock_sidecar_hang(mock);
    mock->daemon = MHD_start_daemon(MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
                                    answer, mock, MHD_OPTION_LISTEN_SOCKET, mock->socket,
                                    MHD_OPTION_NOTIFY_COMPLETED, forget, NULL, MHD_OPTION_END);
    cr_assert_not_null(mock->daemon);
}

void fh_mock_sidecar_stop(fh_mock_sidecar *mock) {
    if (mock->daemon) {
        MHD_stop_daemon(mock->daemon);
    } else {
        (void)close(mock->socket);
    }
    cr_assert_eq(mock->malformed, 0);
}
