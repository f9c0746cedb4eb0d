#include "proto/crypto/handshake.h"
#include "proto/crypto/token.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <sodium.h>

static fh_error error;

/* The sample key is the first test vector of RFC 8032, so it is nobody's secret. */
static fh_secret_key sample_key(void) {
    fh_secret_key key;
    cr_assert(fh_secret_key_parse(fh_test_read(FH_TEST_SAMPLE("secret-key-v1"), NULL), &key, NULL));
    return key;
}

Test(keys, version_1_is_still_read) {
    fh_secret_key key = sample_key();
    fh_identity identity;
    cr_assert(
        fh_identity_parse(fh_test_read(FH_TEST_SAMPLE("identity-v1"), NULL), &identity, NULL));
    cr_assert(fh_identity_equal(identity, fh_identity_of(&key)));
    char hex[65];
    cr_assert_str_eq(sodium_bin2hex(hex, sizeof hex, identity.bytes, sizeof identity),
                     "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a");

    fh_token_terms terms;
    cr_assert(fh_token_read(fh_test_read(FH_TEST_SAMPLE("token-v1"), NULL), &terms, NULL));
    cr_assert(fh_token_is_from(&terms, identity) && fh_identity_equal(terms.server, identity));
    cr_assert(terms.issued_at == 1700000000 && terms.expires_at == 1700000300);
    cr_assert_str_eq(terms.account, "4711");
    cr_assert_str_eq(terms.name, "ada");
}

Test(keys, a_file_may_have_a_bom_crlf_and_comments) {
    fh_secret_key key = sample_key(), read;
    const char *text = fh_test_format("\xEF\xBB\xBF# ours\r\n\r\n  %s \r\n# the end",
                                      fh_secret_key_text(&key).text);
    cr_assert(fh_secret_key_parse(text, &read, NULL));
    cr_assert_arr_eq(&read, &key, sizeof key);
}

Test(keys, each_mistake_is_named_and_no_secret_is_repeated) {
    fh_secret_key key = sample_key();
    fh_key_text secret = fh_secret_key_text(&key);
    const char *digits = secret.text + 7;
    const char *cases[][2] = {
        {secret.text, "this is a secret key, not an identity"},
        {"", "not an identity"},
        {digits, "starts with \"fhpub1.\""},
        {fh_test_format("fhpub2.%s", digits), "another version"},
        {fh_test_format("fhpub1.%.40s", digits), "cut short"},
        {fh_test_format("fhpub1.%sAAAA", digits), "damaged"},
        {fh_test_format("fhpub1.\xFF%s", digits + 1), "damaged"},
        {fh_test_format("fhpub1.%s again", digits), "more here"},
        {fh_test_format("%s", fh_identity_text((fh_identity){{0}}).text), "all zero"},
    };
    for (int i = 0; i < FH_COUNT(cases); i++) {
        fh_identity identity;
        cr_assert_not(fh_identity_parse(cases[i][0], &identity, &error), "case %d", i);
        fh_assert_contains(error.message, cases[i][1]);
        cr_assert_null(strstr(error.message, fh_test_format("%.8s", digits + 1)));
    }
}

Test(tokens, the_longest_fits_and_no_character_of_it_can_be_changed) {
    fh_secret_key key = sample_key();
    fh_token_def def = fh_token_defaults();
    def.account = fh_test_format("%0*d", FH_MAX_ACCOUNT_BYTES, 1);
    def.name = fh_test_format("%0*d", FH_MAX_PLAYER_NAME_BYTES, 2);
    fh_token token;
    fh_token_terms terms;
    cr_assert(fh_token_make(&def, &key, &token, NULL) && fh_token_read(token.text, &terms, NULL));
    cr_assert(fh_token_is_from(&terms, fh_identity_of(&key)));
    cr_assert_not(fh_token_is_from(&terms, fh_identity_of(&(fh_secret_key){{1}})));
    cr_assert_str_eq(terms.account, def.account);
    for (size_t i = 0; token.text[i]; i++) {
        fh_token changed = token;
        changed.text[i] = token.text[i] == 'A' ? 'B' : 'A';
        cr_assert_not(fh_token_read(changed.text, &terms, NULL) &&
                      fh_token_is_from(&terms, fh_identity_of(&key)));
    }
}

Test(tokens, a_bad_def_is_refused_by_name) {
    fh_secret_key key = sample_key();
    const struct {
        fh_token_def def;
        const char *cause;
    } cases[] = {
        {{.lifetime_seconds = 0}, "lasts from 1"},
        {{.lifetime_seconds = 604801}, "604800"},
        {{.lifetime_seconds = 1, .issued_at = -1}, "issued_at"},
        {{.lifetime_seconds = 1, .account = fh_test_format("%064d", 0)}, "account has 63"},
        {{.lifetime_seconds = 1, .name = "\xFF"}, "name must be UTF-8"},
    };
    fh_token token;
    for (int i = 0; i < FH_COUNT(cases); i++) {
        cr_assert_not(fh_token_make(&cases[i].def, &key, &token, &error));
        fh_assert_contains(error.message, cases[i].cause);
    }
    fh_token_def def = fh_token_defaults();
    cr_assert_not(fh_token_make(&def, &(fh_secret_key){{0}}, &token, &error));
    fh_assert_contains(error.message, "secret key");
}

typedef struct meeting {
    fh_greeting greeting;
    fh_challenge challenge;
    fh_agreement server, client;
} meeting;

static meeting meet(void) {
    cr_assert(fh_crypto_start(NULL));
    fh_secret_key key = sample_key();
    fh_signer signer = fh_signer_of(&key);
    meeting m = {fh_handshake_greet()};
    cr_assert(
        fh_handshake_answer(&signer, FH_LOCK_PASSWORD, m.greeting.key, &m.challenge, &m.server));
    return m;
}

static bool finish(meeting m) {
    return fh_handshake_finish(&m.greeting, &m.challenge, &m.client);
}

Test(handshake, both_ends_get_the_same_fresh_key_for_each_direction) {
    meeting m = meet(), other = meet();
    cr_assert(fh_handshake_finish(&m.greeting, &m.challenge, &m.client));
    cr_assert_arr_eq(&m.client.send, &m.server.receive, sizeof(fh_session_key));
    cr_assert_arr_eq(&m.client.receive, &m.server.send, sizeof(fh_session_key));
    cr_assert_arr_neq(&m.client.send, &m.client.receive, sizeof(fh_session_key));
    cr_assert_arr_neq(&m.server.send, &other.server.send, sizeof(fh_session_key));
    cr_assert(sodium_is_zero(m.greeting.secret, sizeof m.greeting.secret));
}

Test(handshake, a_challenge_that_is_replayed_or_changed_is_refused) {
    meeting m = meet(), replayed = meet(), unlocked = m, rekeyed = m, renamed = m;
    replayed.challenge = m.challenge;
    unlocked.challenge.lock = FH_LOCK_OPEN;
    rekeyed.challenge.key = replayed.greeting.key;
    renamed.challenge.identity = fh_identity_of(&(fh_secret_key){{1}});
    cr_assert(finish(m));
    cr_assert(!finish(replayed) && !finish(unlocked) && !finish(rekeyed) && !finish(renamed));
}

Test(handshake, a_key_that_would_give_no_secret_is_refused) {
    meeting m = meet();
    fh_signer signer = fh_signer_of(&(fh_secret_key){{1}});
    cr_assert_not(
        fh_handshake_answer(&signer, FH_LOCK_OPEN, (fh_offer_key){{0}}, &m.challenge, &m.server));
}

Test(handshake, what_one_server_is_shown_is_of_no_use_at_another) {
    cr_assert(fh_crypto_start(NULL));
    fh_identity ours = {{1}}, theirs = {{2}};
    fh_ticket ticket = {{7}}, here = fh_ticket_for(&ticket, ours),
              there = fh_ticket_for(&ticket, theirs);
    cr_assert_arr_neq(&here, &there, sizeof here);
    fh_digest key, other_key;
    cr_assert(fh_password_stretch("correct horse", ours, &key, NULL));
    cr_assert(fh_password_stretch("correct horse", theirs, &other_key, NULL));
    cr_assert_arr_neq(&key, &other_key, sizeof key);
    fh_digest proof = fh_password_proof(&key, &(fh_digest){{1}}),
              later = fh_password_proof(&key, &(fh_digest){{2}});
    cr_assert_arr_neq(&proof, &later, sizeof proof);
}

Test(keys, a_password_is_hashed_at_the_interactive_limits_with_the_identity_as_salt) {
    cr_assert(fh_crypto_start(NULL));
    fh_identity server = {{1}};
    uint8_t salt[16];
    fh_digest key, documented;
    cr_assert_eq(crypto_generichash(salt, sizeof salt, server.bytes, sizeof server, NULL, 0), 0);
    cr_assert_eq(crypto_pwhash(documented.bytes, sizeof documented, "horse", 5, salt, 2, 64 << 20,
                               crypto_pwhash_ALG_ARGON2ID13),
                 0);
    cr_assert(fh_password_stretch("horse", server, &key, NULL));
    cr_assert_arr_eq(&key, &documented, sizeof key);
}
