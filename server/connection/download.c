#include "server/connection/download.h"

static void advance(const fh_match *match, fh_connection *connection, fh_connection_stage stage) {
    connection->stage = stage;
    connection->progressed_at = fh_match_seconds(match);
}

void fh_download_begin(fh_listener *listener, fh_connection *connection, uint64_t level_held) {
    const fh_match *match = listener->match;
    const fh_hosted_level *level = &match->level;
    connection->level_sent = level_held == level->hash ? level->size : 0;
    connection->revision_sent = 0;
    if (connection->player) {
        connection->player->session = NULL;
    }
    advance(match, connection, FH_CONNECTION_DOWNLOAD);
    fh_level_offer offer = {.epoch = match->epoch,
                            .hash = level->hash,
                            .size = level->size - connection->level_sent,
                            .tick_rate = match->def.tick_rate,
                            .snapshot_rate = match->def.snapshot_rate,
                            .start_tick = match->def.start_tick};
    fh_connection_send(listener, connection,
                       &(fh_control){.kind = FH_CONTROL_LEVEL, .level = offer});
}

/* The rest of the level, and then each change. False if the connection has been sent everything. */
static bool next_piece(const fh_match *match, fh_connection *connection, fh_control *piece) {
    const fh_hosted_level *level = &match->level;
    size_t left = level->size - connection->level_sent;
    if (left > 0) {
        *piece = (fh_control){.kind = FH_CONTROL_CHUNK,
                              .bytes = level->bytes + connection->level_sent,
                              .size = left < FH_LEVEL_CHUNK_BYTES ? left : FH_LEVEL_CHUNK_BYTES};
        connection->level_sent += piece->size;
        return true;
    }
    uint32_t revision = 0;
    *piece = (fh_control){.kind = FH_CONTROL_CHANGE};
    piece->bytes =
        fh_world_next_change(level->world, connection->revision_sent, &revision, &piece->size);
    connection->revision_sent = piece->bytes ? revision : connection->revision_sent;
    return piece->bytes != NULL;
}

void fh_download_continue(fh_listener *listener, fh_connection *connection) {
    const fh_match *match = listener->match;
    if (connection->stage != FH_CONNECTION_DOWNLOAD &&
        connection->revision_sent == fh_world_revision(match->level.world)) {
        return;
    }
    size_t backlog = fh_session_info(&connection->session).reliable_backlog_bytes;
    for (fh_control piece; backlog < FH_MAX_BACKLOG_BYTES; backlog += piece.size) {
        if (!next_piece(match, connection, &piece)) {
            if (connection->stage == FH_CONNECTION_DOWNLOAD &&
                fh_connection_send(listener, connection,
                                   &(fh_control){.kind = FH_CONTROL_COMPLETE})) {
                advance(match, connection, FH_CONNECTION_LOADING);
            }
            return;
        }
        if (!fh_connection_send(listener, connection, &piece)) {
            return;
        }
        if (piece.kind == FH_CONTROL_CHUNK) {
            connection->progressed_at = fh_match_seconds(match);
        }
    }
}
