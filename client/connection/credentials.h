/* A client's secrets, and its judgement of whom to show them to. */
#ifndef FH_CLIENT_CREDENTIALS_H
#define FH_CLIENT_CREDENTIALS_H

#include "proto/message/control.h"

typedef struct fh_client_credentials {
    char password[FH_MAX_PASSWORD_BYTES + 1];
    fh_token token;
    fh_identity pinned;
    bool (*trust)(void *user, fh_identity server);
    void *user;

    fh_identity server;        /* the last that was trusted */
    fh_identity stretched_for; /* whose `password_key` is */
    fh_digest password_key;
} fh_client_credentials;

bool fh_credentials_init(fh_client_credentials *secrets, const fh_credentials *credentials,
                         fh_error *error);
void fh_credentials_wipe(fh_client_credentials *secrets);
/* If not, `why` may say more. */
bool fh_credentials_trusts(fh_client_credentials *secrets, fh_identity server, fh_logger logger,
                           fh_error *why);
/* Fills in what the server's lock asks for, and no more. */
bool fh_credentials_prove(fh_client_credentials *secrets, const fh_challenge *challenge,
                          const fh_digest *transcript, fh_proof *proof, fh_error *error);

#endif
