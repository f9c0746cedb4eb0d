#include "proto/session/connection.h"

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
    [FH_REASON_GAME_VERSION] = {"other_game_version", "the game's versions differ"},
    [FH_REASON_TYPES] = {"other_types", "the two ends registered different types"},
    [FH_REASON_SIMULATION] = {"other_simulation",
                              "the two builds simulate differently; use the same release of "
                              "Foothold, built with its own float flags"},
    [FH_REASON_BAD_LEVEL] = {"bad_level", "the server's level could not be loaded"},
    [FH_REASON_BAD_MESSAGE] = {"bad_message", "a message broke the protocol"},
    [FH_REASON_REPLACED] = {"replaced", "another connection took over the pawn"},
    [FH_REASON_TOO_SLOW] = {"too_slow", "joining or loading made no progress"},
    [FH_REASON_FAILURE] = {"failure", "one end ran out of memory"},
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
