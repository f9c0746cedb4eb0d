#include "proto/keyfile/credentials.h"

#include "platform/cli/files.h"
#include "platform/cli/system.h"
#include "shared/base/bytes.h"
#include "shared/base/limits.h"
#include "shared/base/report.h"
#include "shared/base/utf8.h"

#include <errno.h>
#include <foothold/transport.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define FORMAT "foothold-known-servers"

enum { LINE_BYTES = 512 };

typedef struct entry {
    char address[LINE_BYTES]; /* empty if the line names no server */
    fh_identity identity;
} entry;

typedef struct cursor {
    const char *at;
    int line;
    bool has_version;
} cursor;

static cursor start_of(const char *text) {
    return (cursor){text + fh_bom_length(text, strlen(text))};
}

static void spell_out(const char *address, char *out) {
    if (strchr(address, ':')) {
        (void)snprintf(out, LINE_BYTES, "%.300s", address);
    } else {
        (void)snprintf(out, LINE_BYTES, "%.300s:%d", address, FH_DEFAULT_PORT);
    }
}

static bool read_words(cursor *in, char *line, entry *out, fh_error *error) {
    char *first = line + strspn(line, " \t");
    if (!*first || *first == '#') {
        return true;
    }
    char *rest = first + strcspn(first, " \t");
    if (*rest) {
        *rest++ = '\0';
    }
    if (in->has_version) {
        spell_out(first, out->address);
        return fh_identity_parse(rest, &out->identity, error);
    }
    in->has_version = true;
    if (strcmp(first, FORMAT) != 0) {
        return fh_fail(error, FH_ERROR_INVALID, "the file must start with \"" FORMAT " 1\"");
    }
    return strtol(rest, NULL, 10) == 1 ||
           fh_fail(error, FH_ERROR_INVALID, "this build reads only version 1 of this file");
}

static bool read_line(cursor *in, entry *out, fh_error *error) {
    const char *start = in->at;
    size_t length = strcspn(start, "\r\n");
    in->at += length + (start[length] == '\r');
    in->at += *in->at == '\n';
    in->line++;
    *out->address = '\0';
    char line[LINE_BYTES];
    (void)snprintf(line, sizeof line, "%.*s", (int)(length < LINE_BYTES ? length : LINE_BYTES),
                   start);
    if (!read_words(in, line, out, error)) {
        fh_error_prefix(error, "line %d", in->line);
        return false;
    }
    return true;
}

bool fh_known_server_in(const char *text, const char *address, fh_identity *identity,
                        fh_error *error) {
    char wanted[LINE_BYTES];
    spell_out(address, wanted);
    fh_identity found = {0};
    for (cursor in = start_of(text); *in.at;) {
        entry line;
        if (!read_line(&in, &line, error)) {
            return false;
        }
        found = strcasecmp(line.address, wanted) == 0 ? line.identity : found;
    }
    *identity = found;
    return true;
}

static char *read_text(const char *path, fh_error *error) {
    size_t size = 0;
    if (access(path, F_OK) != 0 && errno == ENOENT) {
        return fh_allocate(1, error);
    }
    char *text = fh_read_file(path, (size_t)FH_MAX_KNOWN_SERVERS * LINE_BYTES, &size, error);
    if (text && strlen(text) != size) {
        fh_error_set(error, FH_ERROR_INVALID, "%s: it is not text in UTF-8", path);
        free(text);
        return NULL;
    }
    return text;
}

bool fh_known_server(const char *path, const char *address, fh_identity *identity,
                     fh_error *error) {
    char *text = read_text(path, error);
    bool is_read = text && fh_known_server_in(text, address, identity, error);
    if (text && !is_read) {
        fh_error_prefix(error, "%s", path);
    }
    free(text);
    return is_read;
}

/* Copies every line but those of `address` and of the first `surplus` other servers. Returns how
 * many other servers there were, or -1. */
static int copy_lines(const char *text, const char *address, int surplus, fh_byte_writer *out,
                      fh_error *error) {
    int others = 0;
    cursor in = start_of(text);
    while (*in.at) {
        const char *start = in.at;
        entry line;
        if (!read_line(&in, &line, error)) {
            return -1;
        }
        if (!*line.address || (strcasecmp(line.address, address) != 0 && ++others > surplus)) {
            fh_put_bytes(out, start, strcspn(start, "\r\n"));
            fh_put_bytes(out, "\n", 1);
        }
    }
    if (!in.has_version) {
        fh_put_bytes(out, FORMAT " 1\n", strlen(FORMAT " 1\n"));
    }
    return others;
}

static bool rewrite(const char *path, const char *text, const char *address, fh_identity identity,
                    fh_error *error) {
    fh_byte_writer out = {0};
    int others = copy_lines(text, address, 0, &out, error);
    if (others >= FH_MAX_KNOWN_SERVERS) {
        out.bytes.count = 0;
        (void)copy_lines(text, address, others + 1 - FH_MAX_KNOWN_SERVERS, &out, error);
    } else if (others < 0) {
        fh_error_prefix(error, "%s", path);
    }
    char line[2 * LINE_BYTES];
    int length = snprintf(line, sizeof line, "%s %s\n", address, fh_identity_text(identity).text);
    fh_put_bytes(&out, line, (size_t)length);
    bool is_written = others >= 0 && (!out.failed || fh_fail_memory(error)) &&
                      fh_write_file(path, out.bytes.items, (size_t)out.bytes.count, error);
    free(out.bytes.items);
    return is_written;
}

bool fh_remember_server(const char *path, const char *address, fh_identity identity,
                        fh_error *error) {
    if (*address == '#' || address[strcspn(address, " \t\r\n")]) {
        return fh_fail(error, FH_ERROR_INVALID, "\"%s\" is not an address", address);
    }
    char spelt[LINE_BYTES];
    spell_out(address, spelt);
    intptr_t lock = fh_system_lock_file(path);
    char *text = read_text(path, error);
    bool is_written = text && rewrite(path, text, spelt, identity, error);
    free(text);
    fh_system_unlock_file(lock);
    return is_written;
}
