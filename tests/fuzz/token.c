/* Tokens, and the other text that holds keys. */
#include "tests/fuzz/targets.h"

#include "proto/keyfile/credentials.h"
#include "server/connection/auth.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ISSUED_AT = 1700000000 };

static const fh_secret_key issuer = {{1}};

static fh_token make_genuine(void) {
    fh_token_def def = {"account-7", "ada", .lifetime_seconds = 60, .issued_at = ISSUED_AT};
    fh_token token;
    fh_fuzz_require(fh_token_make(&def, &issuer, &token, NULL));
    return token;
}

/* Whatever a gate accepts must say what the issuer said. */
static void present(const fh_token *token) {
    static fh_auth auth;
    if (!auth.used) {
        fh_fuzz_require(fh_auth_init(&auth, &(fh_secret_key){{2}}, ISSUED_AT, NULL));
        fh_fuzz_require(
            fh_auth_set_access(&auth, &(fh_access){.token_issuer = fh_identity_of(&issuer)}, NULL));
    }
    fh_token_terms terms;
    if (!fh_auth_check(&auth, &(fh_proof){.token = *token}, &(fh_digest){{0}}, ISSUED_AT, &terms)) {
        fh_fuzz_require(strcmp(terms.account, "account-7") == 0 && strcmp(terms.name, "ada") == 0);
        fh_fuzz_require(terms.expires_at == ISSUED_AT + 60);
    }
}

static bool try_token(const char *text) {
    fh_token_terms terms;
    fh_error error = {0};
    if (!fh_fuzz_outcome(fh_token_read(text, &terms, &error), &error)) {
        return false;
    }
    fh_token token = fh_token_text(&terms);
    fh_fuzz_require(strstr(text, token.text) != NULL);
    present(&token);
    return true;
}

static bool try_keys(const char *text) {
    fh_secret_key key;
    fh_identity identity;
    fh_error error = {0};
    bool is_key = fh_fuzz_outcome(fh_secret_key_parse(text, &key, &error), &error);
    fh_fuzz_require(!is_key || strstr(text, fh_secret_key_text(&key).text));
    bool is_identity = fh_fuzz_outcome(fh_identity_parse(text, &identity, &error), &error);
    fh_fuzz_require(!is_identity || strstr(text, fh_identity_text(identity).text));
    return fh_fuzz_outcome(fh_known_server_in(text, "host", &identity, &error), &error) || is_key ||
           is_identity;
}

/* The bytes are tried as a file's text, and as what a token's base64 stands for. */
static bool run(const uint8_t *bytes, size_t size) {
    char *text = fh_fuzz_text(bytes, size);
    bool is_sound = try_token(text);
    is_sound |= try_keys(text);
    free(text);
    fh_token armoured;
    if (size <= sizeof armoured / 4 * 3 - 8) {
        fh_armour(FH_ARMOUR_TOKEN, bytes, size, armoured.text, sizeof armoured.text);
        is_sound |= try_token(armoured.text);
    }
    return is_sound;
}

static void seed(fh_seed_sink *sink) {
    fh_token token = make_genuine();
    sink(token.text, strlen(token.text));
    uint8_t bytes[sizeof token];
    sink(bytes, fh_unarmour(FH_ARMOUR_TOKEN, token.text, bytes, 1, sizeof bytes, NULL));
    fh_key_text identity = fh_identity_text(fh_identity_of(&issuer));
    sink(identity.text, strlen(identity.text));
    char text[256];
    sink(text,
         (size_t)snprintf(text, sizeof text, "# ours\r\n%s\n", fh_secret_key_text(&issuer).text));
    sink(text, (size_t)snprintf(text, sizeof text,
                                "foothold-known-servers 1\n# ours\nhost:7777 %s\n", identity.text));
}

const fh_fuzz_target fh_fuzz_token = {"token", run, seed};
