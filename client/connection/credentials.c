#include "client/connection/credentials.h"

#include "proto/crypto/token.h"
#include "shared/base/report.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

static bool take_token(fh_client_credentials *secrets, const char *text, fh_error *error) {
    fh_token_terms terms;
    if (!fh_token_read(text, &terms, error)) {
        fh_error_prefix(error, "the join token");
        return false;
    }
    secrets->token = fh_token_text(&terms);
    if (!fh_identity_is_set(secrets->pinned)) {
        secrets->pinned = terms.server;
    }
    return !fh_identity_is_set(terms.server) || fh_identity_equal(terms.server, secrets->pinned) ||
           fh_fail(error, FH_ERROR_INVALID, "the join token is not for the server that is pinned");
}

bool fh_credentials_init(fh_client_credentials *secrets, const fh_credentials *credentials,
                         fh_error *error) {
    *secrets = (fh_client_credentials){
        .pinned = credentials->server, .trust = credentials->trust, .user = credentials->user};
    const char *password = credentials->password ? credentials->password : "";
    if (strlen(password) > FH_MAX_PASSWORD_BYTES) {
        return fh_fail(error, FH_ERROR_LIMIT, "a password has %d bytes at most",
                       FH_MAX_PASSWORD_BYTES);
    }
    (void)snprintf(secrets->password, sizeof secrets->password, "%s", password);
    return fh_crypto_start(error) && (!credentials->token || !*credentials->token ||
                                      take_token(secrets, credentials->token, error));
}

void fh_credentials_wipe(fh_client_credentials *secrets) {
    sodium_memzero(secrets, sizeof *secrets);
}

static bool fail_for_another(fh_identity expected, fh_identity server, fh_error *why) {
    return fh_fail(why, FH_ERROR_REFUSED, "it is %s, not %s", fh_identity_text(server).text,
                   fh_identity_text(expected).text);
}

/* With no word from the game, a server that comes back as another gets no secret. */
static bool accepts_unaided(const fh_client_credentials *secrets, fh_identity server,
                            fh_logger logger, fh_error *why) {
    if (!fh_identity_is_set(secrets->server) || fh_identity_equal(secrets->server, server)) {
        return true;
    }
    if (*secrets->password || *secrets->token.text) {
        return fail_for_another(secrets->server, server, why);
    }
    fh_log(logger, FH_LOG_WARNING, "the server's identity has changed to %s",
           fh_identity_text(server).text);
    return true;
}

bool fh_credentials_trusts(fh_client_credentials *secrets, fh_identity server, fh_logger logger,
                           fh_error *why) {
    bool is_trusted = false;
    if (fh_identity_is_set(secrets->pinned)) {
        is_trusted = fh_identity_equal(secrets->pinned, server) ||
                     fail_for_another(secrets->pinned, server, why);
    } else {
        is_trusted = secrets->trust ? secrets->trust(secrets->user, server)
                                    : accepts_unaided(secrets, server, logger, why);
    }
    secrets->server = is_trusted ? server : secrets->server;
    return is_trusted;
}

bool fh_credentials_prove(fh_client_credentials *secrets, const fh_challenge *challenge,
                          const fh_digest *transcript, fh_proof *proof, fh_error *error) {
    if (challenge->lock == FH_LOCK_TOKEN) {
        proof->token = secrets->token;
    }
    if (challenge->lock != FH_LOCK_PASSWORD || !*secrets->password) {
        return true;
    }
    if (!fh_identity_equal(secrets->stretched_for, challenge->identity) &&
        !fh_password_stretch(secrets->password, challenge->identity, &secrets->password_key,
                             error)) {
        return false;
    }
    secrets->stretched_for = challenge->identity;
    proof->password = fh_password_proof(&secrets->password_key, transcript);
    return true;
}
