#include "proto/session/session.h"

static const struct {
    const char *name, *text;
} reasons[] = {
    [FH_REASON_NONE] = {"none", "no reason was given"},
    [FH_REASON_LEFT] = {"left", "the player left"},
    [FH_REASON_NO_ANSWER] = {"no_answer", "no server answered"},
    [FH_REASON_TIMED_OUT] = {"timed_out", "the connection timed out"},
    [FH_REASON_SHUTDOWN] = {"shutdown", "the server shut down"},
    [FH_REASON_KICKED] = {"kicked", "the server removed the player"},
    [FH_REASON_FULL] = {"server_full", "the server is full"},
    [FH_REASON_PROTOCOL] = {"other_protocol", "the two ends speak different protocol versions"},
    [FH_REASON_GAME_VERSION] = {"other_game_version",
                                "the two ends have different games or versions"},
    [FH_REASON_TYPES] = {"other_types", "the two ends registered different types"},
    [FH_REASON_SIMULATION] = {"other_simulation",
                              "the two builds simulate differently; use the same release of "
                              "Foothold, built with its own float flags"},
    [FH_REASON_BAD_LEVEL] = {"bad_level", "the server's level could not be loaded"},
    [FH_REASON_BAD_MESSAGE] = {"bad_message", "a message broke the protocol"},
    [FH_REASON_REPLACED] = {"replaced", "another connection took over the pawn"},
    [FH_REASON_TOO_SLOW] = {"too_slow", "joining or loading made no progress"},
    [FH_REASON_FAILURE] = {"failure", "one end ran out of memory"},
    [FH_REASON_BANNED] = {"banned", "the player is banned from this server"},
    [FH_REASON_DRAINING] = {"draining",
                            "the server is about to shut down, and takes no new players"},
    [FH_REASON_IDENTITY] = {"other_identity", "the server's identity is not the one expected"},
    [FH_REASON_PASSWORD_NEEDED] = {"password_needed", "the server needs a password"},
    [FH_REASON_WRONG_PASSWORD] = {"wrong_password", "the password is wrong"},
    [FH_REASON_TOKEN_NEEDED] = {"token_needed", "the server needs a join token"},
    [FH_REASON_BAD_TOKEN] = {"bad_token", "the join token was not made for this server"},
    [FH_REASON_TOKEN_EXPIRED] = {"token_expired",
                                 "the join token has expired, or the clocks disagree"},
    [FH_REASON_TOKEN_USED] = {"token_used", "the join token has been used"},
    [FH_REASON_TOKEN_TOO_OLD] = {"token_too_old", "the join token is older than the server's "
                                                  "record of used ones, which begins at its start"},
    [FH_REASON_ADDRESS_FULL] = {"address_full",
                                "the server has too many players from this address"},
    [FH_REASON_RATE_LIMITED] = {"rate_limited",
                                "too many attempts have come from this address; wait a minute"},
    [FH_REASON_BUSY] = {"busy", "too many are connecting at once"},
    [FH_REASON_FLOODING] = {"flooding", "the client sent too many messages"},
    [FH_REASON_FORGED] = {"forged", "a message was damaged or forged on its way"},
};

fh_reason fh_reason_from_wire(uint32_t number, fh_reason otherwise) {
    return number > 0 && number < (uint32_t)FH_COUNT(reasons) ? (fh_reason)number : otherwise;
}

const char *fh_reason_name(fh_reason reason) {
    return reasons[fh_reason_from_wire((uint32_t)reason, FH_REASON_NONE)].name;
}

const char *fh_reason_text(fh_reason reason) {
    return reasons[fh_reason_from_wire((uint32_t)reason, FH_REASON_NONE)].text;
}
