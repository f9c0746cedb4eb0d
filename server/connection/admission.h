/* From a new connection to a place in the match: the handshake, the proof and the limits. Until it
 * is admitted a connection is pending, and can make the server spend very little. */
#ifndef FH_CONNECTION_ADMISSION_H
#define FH_CONNECTION_ADMISSION_H

#include "server/connection/addresses.h"
#include "server/connection/auth.h"
#include "server/connection/connection.h"

typedef struct fh_admission {
    fh_listener *listener;
    fh_auth auth;
    fh_fingerprint fingerprint;
    fh_address_table addresses;
    fh_token_bucket handshakes;
    int next_challenged;
} fh_admission;

/* The transport has a new peer. */
void fh_admission_accept(fh_admission *admission, int peer);
/* From a pending connection. False if the message has no place at its stage. */
bool fh_admission_read(fh_admission *admission, fh_connection *connection,
                       const fh_control *control);
/* Answers the hellos that are waiting, as many as the rate allows. */
void fh_admission_challenge(fh_admission *admission);

#endif
