/* Keys, and the tokens that let a player join.
 *
 * A server has a secret key, and its clients know it by that key's identity. A matchmaker has one
 * too: it signs tokens, and a server that is given its identity accepts them. */
#ifndef FOOTHOLD_KEYS_H
#define FOOTHOLD_KEYS_H

#include <foothold/base.h>

FH_BEGIN_C

#define FH_MAX_PASSWORD_BYTES 255
#define FH_MAX_ACCOUNT_BYTES 63
#define FH_MAX_TOKEN_BYTES 511

/* For both, all zero is none. An identity is public. */
typedef struct fh_secret_key {
    uint8_t bytes[32];
} fh_secret_key;

typedef struct fh_identity {
    uint8_t bytes[32];
} fh_identity;

/* One word: "fhsec1." for a secret key or "fhpub1." for an identity, and 43 more characters. */
typedef struct fh_key_text {
    char text[96];
} fh_key_text;

FH_API bool fh_secret_key_make(fh_secret_key *key, fh_error *error);
FH_API fh_identity fh_identity_of(const fh_secret_key *key);

FH_API fh_key_text fh_secret_key_text(const fh_secret_key *key);
FH_API fh_key_text fh_identity_text(fh_identity identity);
/* The text may be a whole file, with blank lines and # comments. No error repeats any of it. */
FH_API bool fh_secret_key_parse(const char *text, fh_secret_key *key, fh_error *error);
FH_API bool fh_identity_parse(const char *text, fh_identity *identity, fh_error *error);

typedef struct fh_token_def {
    const char *account; /* who the player is, in the game's own terms; may be NULL */
    const char *name;    /* replaces the name that the player asks for; may be NULL */
    /* The one server that takes the token, and to which alone a client shows it. Without this, each
     * server that trusts the issuer takes it once. */
    fh_identity server;
    int lifetime_seconds; /* up to a week */
    int64_t issued_at;    /* seconds since 1970; 0 means now */
} fh_token_def;

/* One word that starts with "fhtok1.". Whoever holds it can use it. */
typedef struct fh_token {
    char text[FH_MAX_TOKEN_BYTES + 1];
} fh_token;

FH_API fh_token_def fh_token_defaults(void);
FH_API bool fh_token_make(const fh_token_def *def, const fh_secret_key *issuer, fh_token *token,
                          fh_error *error);

/* Who may join a server. Zeroed, anybody. Set a password or an issuer, not both. */
typedef struct fh_access {
    const char *password;
    fh_identity token_issuer;
    /* A server cannot know whether a token from before its start has been used, and so refuses it.
     * Set this if tokens are made first and servers are never restarted. */
    bool accept_earlier_tokens;
} fh_access;

/* What a client offers a server, and what it asks of it. Every member may be empty. */
typedef struct fh_credentials {
    const char *password;
    const char *token;
    fh_identity server; /* any other is refused */
    /* Called at each connection for which no identity is pinned, by `server` or by the token, and
     * before anything is revealed. False refuses the server. */
    bool (*trust)(void *user, fh_identity server);
    void *user;
} fh_credentials;

FH_END_C
#endif
