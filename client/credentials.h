/* A client's secrets, and its judgement of whom to show them to. */
#ifndef FH_CLIENT_CREDENTIALS_H
#define FH_CLIENT_CREDENTIALS_H

#include "proto/message/control.h"

typedef struct fh_wallet {
    char password[FH_MAX_PASSWORD_BYTES + 1];
    fh_token token;
    fh_identity pinned;
    bool (*trust)(void *user, fh_identity server);
    void *user;

    fh_identity server;        /* the last that was trusted */
    fh_identity stretched_for; /* whose `password_key` is */
    fh_digest password_key;
} fh_wallet;

bool fh_wallet_init(fh_wallet *wallet, const fh_credentials *credentials, fh_error *error);
void fh_wallet_wipe(fh_wallet *wallet);
/* If not, `why` may say more. */
bool fh_wallet_trusts(fh_wallet *wallet, fh_identity server, fh_logger logger, fh_error *why);
/* Fills in what the server's lock asks for, and no more. */
bool fh_wallet_prove(fh_wallet *wallet, const fh_challenge *challenge, const fh_digest *transcript,
                     fh_proof *proof, fh_error *error);

#endif
