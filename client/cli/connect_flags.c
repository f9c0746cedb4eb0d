#include "client/cli/connect_flags.h"

#include "proto/crypto/keys.h"
#include "proto/keyfile/credentials.h"
#include "shared/base/limits.h"
#include "shared/base/report.h"

#include <foothold/client.h>
#include <string.h>

static bool parse_link(void *custom, const char *text, fh_error *error) {
    fh_link_option *link = custom;
    link->text = text;
    return fh_link_parse(text, &link->spec, error);
}

fh_flag fh_link_flag(fh_link_option *link) {
    return (fh_flag){"--link", "SPEC",
                     "Make the network worse. A preset (lan, broadband, wifi, mobile, awful), then "
                     "or instead any of rtt=MS, jitter=MS, loss=PERCENT, dup=PERCENT, burst=N, "
                     "rate=KBIT, mtu=BYTES and outage=SECONDS@START, joined by commas.",
                     .custom = link, .parse = parse_link};
}

fh_flag fh_login_flag(fh_login *login, int index) {
    const fh_flag flags[] = {
        {"--password-file", "FILE", "A file whose one line is the server's password.",
         .text = &login->password_file},
        {"--token-file", "FILE", "A file with a join token, such as \"foothold token\" prints.",
         .text = &login->token_file},
        {"--server-identity", "IDENTITY",
         "Refuse any server but the one with this identity, which may be in a file.",
         .text = &login->server_identity},
        {"--known-servers", "FILE",
         "Where servers' identities are remembered (default "
         "~/.local/state/foothold/known_servers).",
         .text = &login->known_servers},
        {"--trust-new-identity", NULL, "Accept and remember a server whose identity has changed.",
         .given = &login->trust_new_identity},
    };
    return flags[index];
}

static bool has_secret(const fh_login *login) {
    return *login->password || *login->token.text;
}

/* A changed identity is not remembered, or the next attempt would hand over the secret. */
static bool accept_changed(const fh_login *login, fh_identity known, fh_identity server) {
    fh_log(login->logger, FH_LOG_WARNING,
           "the identity of %s has changed, from %s to %s. Its operator has replaced its key, or "
           "somebody is posing as it. %sIf you trust the new one, give --trust-new-identity",
           login->address, fh_identity_text(known).text, fh_identity_text(server).text,
           has_secret(login) ? "It gets no password or token. " : "");
    return !has_secret(login);
}

static bool consult_memory(const fh_login *login, fh_identity server) {
    char usual[FH_MAX_PATH_BYTES + 1];
    const char *path = login->known_servers ? login->known_servers : usual;
    bool is_first = !fh_identity_is_set(login->accepted);
    fh_identity known = login->accepted;
    fh_error error;
    bool has_file = login->known_servers || fh_state_path("known_servers", usual, &error);
    if (has_file && is_first && !fh_known_server(path, login->address, &known, &error)) {
        fh_log(login->logger, FH_LOG_WARNING, "cannot check the server's identity: %s",
               error.message);
        return !has_secret(login) || login->trust_new_identity;
    }
    if (fh_identity_equal(known, server)) {
        return true;
    }
    if (fh_identity_is_set(known) && !(login->trust_new_identity && is_first)) {
        return accept_changed(login, known, server);
    }
    if (has_file && fh_remember_server(path, login->address, server, &error)) {
        fh_log(login->logger, FH_LOG_INFO, "remembering %s as %s", login->address,
               fh_identity_text(server).text);
    } else {
        fh_log(login->logger, FH_LOG_WARNING, "cannot remember the server's identity: %s",
               error.message);
    }
    return true;
}

static bool trust(void *user, fh_identity server) {
    fh_login *login = user;
    bool is_trusted = fh_identity_equal(login->accepted, server) || consult_memory(login, server);
    login->accepted = is_trusted ? server : login->accepted;
    return is_trusted;
}

bool fh_login_prepare(fh_login *login, const char *address, fh_logger logger,
                      fh_credentials *credentials, fh_error *error) {
    login->address = address;
    login->logger = logger;
    *credentials = (fh_credentials){.password = login->password_file ? login->password : NULL,
                                    .token = login->token_file ? login->token.text : NULL,
                                    .trust = trust,
                                    .user = login};
    if (login->server_identity &&
        !fh_read_identity(login->server_identity, &credentials->server, error)) {
        fh_error_prefix(error, "--server-identity");
        return false;
    }
    return (!login->password_file ||
            fh_read_password(login->password_file, login->password, error)) &&
           (!login->token_file || fh_read_token(login->token_file, &login->token, error));
}

static bool parse_input_delay(void *custom, const char *text, fh_error *error) {
    if (strcmp(text, "auto") == 0) {
        *(int *)custom = FH_INPUT_DELAY_AUTO;
        return true;
    }
    return fh_flag_store(&(fh_flag){.integer = custom, .max = FH_MAX_INPUT_DELAY_TICKS}, text,
                         NULL) ||
           fh_fail(error, FH_ERROR_INVALID,
                   "expected auto or a whole number from 0 to %d, not \"%s\"",
                   FH_MAX_INPUT_DELAY_TICKS, text);
}

fh_flag fh_input_delay_flag(int *ticks) {
    return (fh_flag){"--input-delay", "TICKS",
                     "Act on each input this much later, for shorter rollbacks: 0 (the default) to "
                     "16, or auto to follow the round trip.",
                     .custom = ticks, .parse = parse_input_delay};
}
