#include "proto/crypto/handshake.h"

#include "shared/base/report.h"

#include <sodium.h>
#include <string.h>

static const char purpose[] = "foothold handshake 1";

static fh_digest transcript_of(fh_offer_key client, const fh_challenge *challenge) {
    uint8_t lock = (uint8_t)challenge->lock;
    crypto_generichash_state state;
    fh_digest digest;
    (void)crypto_generichash_init(&state, NULL, 0, sizeof digest);
    (void)crypto_generichash_update(&state, (const uint8_t *)purpose, sizeof purpose);
    (void)crypto_generichash_update(&state, client.bytes, sizeof client);
    (void)crypto_generichash_update(&state, challenge->key.bytes, sizeof challenge->key);
    (void)crypto_generichash_update(&state, challenge->identity.bytes, sizeof challenge->identity);
    (void)crypto_generichash_update(&state, &lock, sizeof lock);
    (void)crypto_generichash_final(&state, digest.bytes, sizeof digest);
    return digest;
}

static void bind_key(fh_session_key *key, const fh_digest *transcript) {
    fh_session_key exchanged = *key;
    (void)crypto_generichash(key->bytes, sizeof *key, transcript->bytes, sizeof *transcript,
                             exchanged.bytes, sizeof exchanged);
    sodium_memzero(&exchanged, sizeof exchanged);
}

/* Ends that saw different handshakes get different keys. */
static void bind_keys(fh_agreement *agreement, fh_offer_key client, const fh_challenge *challenge) {
    agreement->transcript = transcript_of(client, challenge);
    bind_key(&agreement->send, &agreement->transcript);
    bind_key(&agreement->receive, &agreement->transcript);
}

fh_greeting fh_handshake_greet(void) {
    fh_greeting greeting;
    (void)crypto_kx_keypair(greeting.key.bytes, greeting.secret);
    return greeting;
}

bool fh_handshake_answer(const fh_signer *server, fh_lock lock, fh_offer_key client,
                         fh_challenge *challenge, fh_agreement *agreement) {
    fh_greeting own = fh_handshake_greet();
    *challenge = (fh_challenge){own.key, server->identity, lock};
    bool is_agreed = crypto_kx_server_session_keys(agreement->receive.bytes, agreement->send.bytes,
                                                   own.key.bytes, own.secret, client.bytes) == 0;
    sodium_memzero(&own, sizeof own);
    if (is_agreed) {
        bind_keys(agreement, client, challenge);
        challenge->signature = fh_sign(server, agreement->transcript.bytes, sizeof(fh_digest));
    }
    return is_agreed;
}

bool fh_handshake_finish(fh_greeting *greeting, const fh_challenge *challenge,
                         fh_agreement *agreement) {
    bool is_agreed = crypto_kx_client_session_keys(agreement->receive.bytes, agreement->send.bytes,
                                                   greeting->key.bytes, greeting->secret,
                                                   challenge->key.bytes) == 0;
    sodium_memzero(greeting->secret, sizeof greeting->secret);
    if (!is_agreed) {
        return false;
    }
    bind_keys(agreement, greeting->key, challenge);
    return fh_is_signed(challenge->identity, &challenge->signature, agreement->transcript.bytes,
                        sizeof(fh_digest));
}

/* The salt is the server's alone, so that the server hashes once. With a part from the client, any
 * stranger could make it hash again. */
bool fh_password_stretch(const char *password, fh_identity server, fh_digest *key,
                         fh_error *error) {
    uint8_t salt[crypto_pwhash_SALTBYTES];
    (void)crypto_generichash(salt, sizeof salt, server.bytes, sizeof server, NULL, 0);
    return crypto_pwhash(key->bytes, sizeof *key, password, strlen(password), salt,
                         crypto_pwhash_argon2id_OPSLIMIT_INTERACTIVE,
                         crypto_pwhash_argon2id_MEMLIMIT_INTERACTIVE,
                         crypto_pwhash_ALG_ARGON2ID13) == 0 ||
           fh_fail_memory(error);
}

fh_digest fh_password_proof(const fh_digest *key, const fh_digest *transcript) {
    fh_digest proof;
    (void)crypto_generichash(proof.bytes, sizeof proof, transcript->bytes, sizeof *transcript,
                             key->bytes, sizeof *key);
    return proof;
}

fh_ticket fh_ticket_for(const fh_ticket *ticket, fh_identity server) {
    fh_ticket known;
    (void)crypto_generichash(known.secret, sizeof known, server.bytes, sizeof server,
                             ticket->secret, sizeof *ticket);
    return known;
}
