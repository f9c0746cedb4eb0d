#ifndef FH_SESSION_LIMITS_H
#define FH_SESSION_LIMITS_H

/* Admission and abuse */
enum {
    FH_MESSAGES_A_SECOND = 500, /* of each delivery, from one client */
    FH_MESSAGES_AT_ONCE = 512,
    FH_CONNECTIONS_A_SECOND = 10, /* from one address */
    FH_SPARE_CONNECTIONS_AN_ADDRESS = 8,
    FH_GUESSES_A_MINUTE = 10, /* wrong passwords from one address */
    FH_MAX_REMEMBERED_ADDRESSES = 1024,
    FH_HANDSHAKES_A_SECOND = 600, /* from everybody */
    FH_HANDSHAKES_AT_ONCE = 16,
    FH_HANDSHAKE_SECONDS = 20,
    FH_MAX_STRANGER_MESSAGES = 4, /* reliable ones, before it is admitted */
    FH_MAX_TOKEN_SECONDS = 604800,
    FH_TOKEN_SKEW_SECONDS = 60,
    FH_MAX_USED_TOKENS = 16384,
    FH_MAX_KEY_FILE_BYTES = 4096,
    FH_MAX_KNOWN_SERVERS = 4096,
};

#endif
