#include "tools/commands.h"

#include "platform/cli/admin_socket.h"
#include "shared/base/report.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <time.h>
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
/* ---- The answer, laid out for a person ---- */

enum { MOST_COLUMNS = 32 };

typedef struct cell {
    char text[1024];
} cell;

static cell time_cell(double seconds) {
    cell made = {"for ever"};
    struct tm parts;
    if (seconds > 0 && seconds < 1e12 && gmtime_r(&(time_t){(time_t)seconds}, &parts)) {
        (void)strftime(made.text, sizeof made.text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    }
    return made;
}

static cell cell_of(const cJSON *value) {
    cell made = {""};
    if (cJSON_IsNumber(value) && value->string && strcmp(value->string, "until") == 0) {
        return time_cell(value->valuedouble);
    }
    if (cJSON_IsString(value)) {
        (void)snprintf(made.text, sizeof made.text, "%s", value->valuestring);
    } else if (cJSON_IsObject(value)) {
        for (const cJSON *member = value->child; member; member = member->next) {
            size_t used = strlen(made.text);
            (void)snprintf(made.text + used, sizeof made.text - used, "%s%s=%.200s",
                           used ? " " : "", member->string, cell_of(member).text);
        }
    } else if (value) {
        (void)cJSON_PrintPreallocated((cJSON *)value, made.text, sizeof made.text, false);
    }
    fh_make_printable(made.text);
    return *made.text ? made : (cell){"-"};
}

static cell heading_of(const cJSON *value) {
    cell made;
    (void)snprintf(made.text, sizeof made.text, "%s", value->string ? value->string : "");
    for (char *letter = made.text; *letter; letter++) {
        *letter = (char)toupper((unsigned char)*letter);
    }
    fh_make_printable(made.text);
    return made;
}

static int width_of(const char *text) {
    int characters = 0;
    for (; *text; text++) {
        characters += (*text & 0xC0) != 0x80;
    }
    return characters;
}

static void measure_row(const cJSON *row, cell (*make)(const cJSON *), int *widths) {
    int column = 0;
    for (const cJSON *value = row->child; value && column < MOST_COLUMNS; value = value->next) {
        int width = width_of(make(value).text);
        widths[column] = width > widths[column] ? width : widths[column];
        column++;
    }
}

static void print_row(const cJSON *row, cell (*make)(const cJSON *), const int *widths) {
    int column = 0;
    for (const cJSON *value = row->child; value && column < MOST_COLUMNS; value = value->next) {
        cell made = make(value);
        int padding = value->next ? widths[column++] + 2 - width_of(made.text) : 0;
        (void)printf("%s%*s", made.text, padding, "");
    }
    (void)putchar('\n');
}

void fh_admin_print(const cJSON *result, const char *when_empty) {
    const cJSON *message = cJSON_GetObjectItemCaseSensitive(result, "message");
    if (message) {
        (void)puts(cell_of(message).text);
    } else if (!result->child) {
        (void)puts(when_empty);
    } else if (cJSON_IsArray(result)) {
        int widths[MOST_COLUMNS] = {0};
        measure_row(result->child, heading_of, widths);
        for (const cJSON *row = result->child; row; row = row->next) {
            measure_row(row, cell_of, widths);
        }
        print_row(result->child, heading_of, widths);
        for (const cJSON *row = result->child; row; row = row->next) {
            print_row(row, cell_of, widths);
        }
    } else {
        for (const cJSON *member = result->child; member; member = member->next) {
            (void)printf("%-15s %s\n", member->string, cell_of(member).text);
        }
    }
}
