#include "server/host/setup.h"

#include "shared/base/report.h"
#include "shared/base/utf8.h"
#include "shared/level/path.h"

#include <errno.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool check_name(const char *name, fh_error *error) {
    char shown[FH_MAX_SERVER_NAME_BYTES + 1];
    (void)snprintf(shown, sizeof shown, "%s", name ? name : "");
    fh_make_printable(shown);
    return !name || strcmp(name, shown) == 0 ||
           fh_fail(error, FH_ERROR_INVALID,
                   "the name must be UTF-8 without control characters, and %d bytes at most",
                   FH_MAX_SERVER_NAME_BYTES);
}

static bool check_password(const char *password, fh_error *error) {
    return !password ||
           (strlen(password) <= FH_MAX_PASSWORD_BYTES && fh_is_utf8(password) &&
            !strpbrk(password, "\r\n")) ||
           fh_fail(error, FH_ERROR_INVALID,
                   "the password must be one line of UTF-8, and %d bytes at most",
                   FH_MAX_PASSWORD_BYTES);
}

static bool load_access(fh_setup *setup, fh_error *error) {
    const fh_config *config = &setup->config;
    if (config->token_issuer && (config->password || config->password_file)) {
        return fh_fail(error, FH_ERROR_INVALID, "give a password or a token issuer, not both");
    }
    setup->access.password = config->password_file ? setup->password : config->password;
    setup->access.accept_earlier_tokens = config->accept_earlier_tokens;
    if (config->password_file) {
        return fh_read_password(config->password_file, setup->password, error);
    }
    if (config->token_issuer &&
        !fh_read_identity(config->token_issuer, &setup->access.token_issuer, error)) {
        fh_error_prefix(error, "token_issuer");
        return false;
    }
    return check_password(config->password, error);
}

/* The file need not exist yet, but a folder that does not is a mistake. */
static bool load_bans(fh_setup *setup, fh_error *error) {
    fh_config *config = &setup->config;
    char usual[FH_MAX_PATH_BYTES + 1];
    if (!config->ban_file && !fh_state_path("bans.json", usual, NULL)) {
        return true;
    }
    setup->ban_file = config->ban_file ? config->ban_file : fh_arena_text(&config->memory, usual);
    const char *folder =
        setup->ban_file ? fh_path_beside(&config->memory, setup->ban_file, ".") : NULL;
    if (!folder) {
        return fh_fail_memory(error);
    }
    if (access(folder, F_OK) != 0) {
        return fh_fail(error, FH_ERROR_IO, "%s: cannot open its folder: %s", setup->ban_file,
                       strerror(errno));
    }
    return fh_bans_load(&setup->bans, setup->ban_file, error);
}

fh_setup *fh_setup_load(const fh_command_line *line, fh_error *error) {
    fh_setup *setup = calloc(1, sizeof *setup);
    if (!setup) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    fh_config_init(&setup->config);
    if (!fh_config_load(&setup->config, line, error) || !check_name(setup->config.name, error) ||
        !load_access(setup, error) || !load_bans(setup, error)) {
        fh_setup_destroy(setup);
        return NULL;
    }
    return setup;
}

void fh_setup_destroy(fh_setup *setup) {
    if (setup) {
        sodium_memzero(setup->password, sizeof setup->password);
        fh_config_free(&setup->config);
        fh_bans_free(&setup->bans);
        free(setup);
    }
}

const char *fh_setup_access_name(const fh_setup *setup) {
    if (setup->config.token_issuer) {
        return "token";
    }
    return setup->access.password ? "password" : "open";
}

bool fh_setups_share_access(const fh_setup *first, const fh_setup *second) {
    const fh_access *a = &first->access, *b = &second->access;
    return strcmp(a->password ? a->password : "", b->password ? b->password : "") == 0 &&
           memcmp(&a->token_issuer, &b->token_issuer, sizeof a->token_issuer) == 0 &&
           a->accept_earlier_tokens == b->accept_earlier_tokens;
}
