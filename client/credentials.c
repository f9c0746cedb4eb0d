#include "client/credentials.h"

#include "proto/session/token.h"
#include "shared/base/report.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>

static bool take_token(fh_wallet *wallet, const char *text, fh_error *error) {
    fh_token_terms terms;
    if (!fh_token_read(text, &terms, error)) {
        fh_error_prefix(error, "the join token");
        return false;
    }
    wallet->token = fh_token_text(&terms);
    if (!fh_identity_is_set(wallet->pinned)) {
        wallet->pinned = terms.server;
    }
    return !fh_identity_is_set(terms.server) || fh_identity_equal(terms.server, wallet->pinned) ||
           fh_fail(error, FH_ERROR_INVALID, "the join token is not for the server that is pinned");
}

bool fh_wallet_init(fh_wallet *wallet, const fh_credentials *credentials, fh_error *error) {
    *wallet = (fh_wallet){
        .pinned = credentials->server, .trust = credentials->trust, .user = credentials->user};
    const char *password = credentials->password ? credentials->password : "";
    if (strlen(password) > FH_MAX_PASSWORD_BYTES) {
        return fh_fail(error, FH_ERROR_LIMIT, "a password has %d bytes at most",
                       FH_MAX_PASSWORD_BYTES);
    }
    (void)snprintf(wallet->password, sizeof wallet->password, "%s", password);
    return fh_crypto_start(error) && (!credentials->token || !*credentials->token ||
                                      take_token(wallet, credentials->token, error));
}

void fh_wallet_wipe(fh_wallet *wallet) {
    sodium_memzero(wallet, sizeof *wallet);
}

static bool fail_for_another(fh_identity expected, fh_identity server, fh_error *why) {
    return fh_fail(why, FH_ERROR_REFUSED, "it is %s, not %s", fh_identity_text(server).text,
                   fh_identity_text(expected).text);
}

/* With no word from the game, a server that comes back as another gets no secret. */
static bool accepts_unaided(const fh_wallet *wallet, fh_identity server, fh_logger logger,
                            fh_error *why) {
    if (!fh_identity_is_set(wallet->server) || fh_identity_equal(wallet->server, server)) {
        return true;
    }
    if (*wallet->password || *wallet->token.text) {
        return fail_for_another(wallet->server, server, why);
    }
    fh_log(logger, FH_LOG_WARNING, "the server's identity has changed to %s",
           fh_identity_text(server).text);
    return true;
}

bool fh_wallet_trusts(fh_wallet *wallet, fh_identity server, fh_logger logger, fh_error *why) {
    bool is_trusted = false;
    if (fh_identity_is_set(wallet->pinned)) {
        is_trusted = fh_identity_equal(wallet->pinned, server) ||
                     fail_for_another(wallet->pinned, server, why);
    } else {
        is_trusted = wallet->trust ? wallet->trust(wallet->user, server)
                                   : accepts_unaided(wallet, server, logger, why);
    }
    wallet->server = is_trusted ? server : wallet->server;
    return is_trusted;
}

bool fh_wallet_prove(fh_wallet *wallet, const fh_challenge *challenge, const fh_digest *transcript,
                     fh_proof *proof, fh_error *error) {
    if (challenge->lock == FH_LOCK_TOKEN) {
        proof->token = wallet->token;
    }
    if (challenge->lock != FH_LOCK_PASSWORD || !*wallet->password) {
        return true;
    }
    if (!fh_identity_equal(wallet->stretched_for, challenge->identity) &&
        !fh_password_stretch(wallet->password, challenge->identity, &wallet->password_key, error)) {
        return false;
    }
    wallet->stretched_for = challenge->identity;
    proof->password = fh_password_proof(&wallet->password_key, transcript);
    return true;
}
