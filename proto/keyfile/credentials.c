#include "proto/keyfile/credentials.h"

#include "platform/cli/files.h"
#include "platform/cli/system.h"
#include "proto/crypto/token.h"
#include "shared/base/limits.h"
#include "shared/base/report.h"
#include "shared/base/utf8.h"

#include <errno.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef bool parser(const char *text, void *out, fh_error *error);

static bool read_with(parser *parse, const char *path, void *out, fh_error *error) {
    size_t size = 0;
    char *text = fh_read_file(path, FH_MAX_KEY_FILE_BYTES, &size, error);
    if (!text) {
        return false;
    }
    bool is_text = !fh_is_utf16(text, size) && strlen(text) == size;
    bool is_read = is_text ? parse(text, out, error)
                           : fh_fail(error, FH_ERROR_INVALID, "it is not text in UTF-8");
    if (!is_read) {
        fh_error_prefix(error, "%s", path);
    }
    sodium_memzero(text, size);
    free(text);
    return is_read;
}

static bool parse_password(const char *text, void *out, fh_error *error) {
    text += fh_bom_length(text, strlen(text));
    size_t length = strcspn(text, "\r\n");
    if (text[length + strspn(text + length, " \t\r\n")]) {
        return fh_fail(error, FH_ERROR_INVALID, "a password file has one line, and this has more");
    }
    if (length == 0) {
        return fh_fail(error, FH_ERROR_INVALID, "the password is empty");
    }
    if (length > FH_MAX_PASSWORD_BYTES) {
        return fh_fail(error, FH_ERROR_LIMIT, "a password has %d bytes at most",
                       FH_MAX_PASSWORD_BYTES);
    }
    if (!fh_is_utf8(text)) {
        return fh_fail(error, FH_ERROR_INVALID, "it is not text in UTF-8");
    }
    memcpy(out, text, length);
    ((char *)out)[length] = '\0';
    return true;
}

static bool parse_token(const char *text, void *out, fh_error *error) {
    fh_token_terms terms;
    if (!fh_token_read(text, &terms, error)) {
        return false;
    }
    *(fh_token *)out = fh_token_text(&terms);
    return true;
}

static bool parse_identity(const char *text, void *out, fh_error *error) {
    return fh_identity_parse(text, out, error);
}

static bool parse_secret_key(const char *text, void *out, fh_error *error) {
    return fh_secret_key_parse(text, out, error);
}

bool fh_read_password(const char *path, char *password, fh_error *error) {
    return read_with(parse_password, path, password, error);
}

/* A secret that is given in place of a path must not come back in "cannot open". */
static bool is_word(const char *source) {
    bool has_prefix = strncmp(source, "fhpub", 5) == 0 || strncmp(source, "fhsec", 5) == 0 ||
                      strncmp(source, "fhtok", 5) == 0;
    return has_prefix && access(source, F_OK) != 0;
}

static bool is_path(const char *path, fh_error *error) {
    return !is_word(path) ||
           fh_fail(error, FH_ERROR_INVALID,
                   "put the key or token in a file, and give that file's path: other users can see "
                   "a command line");
}

bool fh_read_token(const char *path, fh_token *token, fh_error *error) {
    return is_path(path, error) && read_with(parse_token, path, token, error);
}

bool fh_read_identity(const char *source, fh_identity *identity, fh_error *error) {
    return is_word(source) ? fh_identity_parse(source, identity, error)
                           : read_with(parse_identity, source, identity, error);
}

bool fh_read_secret_key(const char *path, fh_secret_key *key, fh_logger logger, fh_error *error) {
    if (!is_path(path, error) || !read_with(parse_secret_key, path, key, error)) {
        return false;
    }
    if (fh_system_everyone_reads(path)) {
        fh_log(logger, FH_LOG_WARNING, "every user can read the secret key %s; use chmod 600",
               path);
    }
    return true;
}

static bool create_key_file(const char *path, const fh_secret_key *key, fh_error *error) {
    char text[2 * sizeof(fh_key_text) + 64];
    (void)snprintf(text, sizeof text, "# A secret key: share only its identity,\n# %s\n%s\n",
                   fh_identity_text(fh_identity_of(key)).text, fh_secret_key_text(key).text);
    bool is_made = fh_system_create_secret_file(path, text) ||
                   fh_fail(error, FH_ERROR_IO, "%s: cannot write: %s", path, strerror(errno));
    sodium_memzero(text, sizeof text);
    return is_made;
}

bool fh_keep_secret_key(const char *path, fh_secret_key *key, fh_logger logger, fh_error *error) {
    if (!is_word(path) && access(path, F_OK) != 0) {
        if (!fh_secret_key_make(key, error) || !create_key_file(path, key, error)) {
            return false;
        }
        fh_log(logger, FH_LOG_INFO, "made a new secret key in %s", path);
    }
    return fh_read_secret_key(path, key, logger, error);
}

bool fh_load_server_key(const char *path, fh_secret_key *key, fh_logger logger, fh_error *error) {
    if (path) {
        return fh_keep_secret_key(path, key, logger, error);
    }
    char usual[FH_MAX_PATH_BYTES + 1];
    fh_error cause;
    bool has_folder = fh_state_path("server.key", usual, &cause);
    if (has_folder && access(usual, F_OK) == 0) {
        return fh_read_secret_key(usual, key, logger, error);
    }
    if (has_folder && fh_keep_secret_key(usual, key, logger, &cause)) {
        return true;
    }
    fh_log(logger, FH_LOG_WARNING, "the server's identity will last only for this run: %s",
           cause.message);
    return fh_secret_key_make(key, error);
}

bool fh_state_path(const char *name, char *path, fh_error *error) {
    const char *below = NULL;
    const char *base = fh_system_state_folder(&below, error);
    if (!base) {
        return false;
    }
    if (snprintf(path, FH_MAX_PATH_BYTES + 1, "%s%s/foothold/%s", base, below, name) >
        FH_MAX_PATH_BYTES) {
        return fh_fail(error, FH_ERROR_LIMIT, "the state folder's path is too long");
    }
    for (char *slash = path + strlen(base); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (access(path, F_OK) != 0 && !fh_system_make_folder(path, true) && errno != EEXIST) {
            return fh_fail(error, FH_ERROR_IO, "%s: cannot create the folder: %s", path,
                           strerror(errno));
        }
        *slash = '/';
    }
    return true;
}
