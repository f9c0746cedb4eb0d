#include "server/internal.h"

#include "server/game/hooks.h"

static void advance(const fh_server *server, fh_connection *connection, fh_connection_stage stage) {
    connection->stage = stage;
    connection->progressed_at = fh_server_seconds(server);
}

bool fh_connection_read_control(fh_server *server, fh_connection *connection,
                                const fh_control *control) {
    if (connection->stage < FH_CONNECTION_DOWNLOAD) {
        return fh_stranger_read_control(server, connection, control);
    }
    if (control->kind != FH_CONTROL_READY) {
        return control->kind == FH_CONTROL_GAME &&
               fh_game_read_control(server, connection, control);
    }
    if (control->epoch != server->epoch) {
        return true; /* the level has changed again meanwhile */
    }
    if (connection->stage != FH_CONNECTION_LOADING) {
        return false;
    }
    fh_player_begin(server, connection);
    return true;
}

void fh_connection_offer_level(fh_server *server, fh_connection *connection, uint64_t level_held) {
    const fh_hosted_level *level = &server->level;
    connection->level_sent = level_held == level->hash ? level->size : 0;
    connection->revision_sent = 0;
    advance(server, connection, FH_CONNECTION_DOWNLOAD);
    fh_level_offer offer = {.epoch = server->epoch,
                            .hash = level->hash,
                            .size = level->size - connection->level_sent,
                            .tick_rate = server->def.tick_rate,
                            .snapshot_rate = server->def.snapshot_rate,
                            .start_tick = server->def.start_tick};
    fh_connection_tell(server, connection, &(fh_control){.kind = FH_CONTROL_LEVEL, .level = offer});
}

/* The rest of the level, and then each change. False if the connection has been sent everything. */
static bool next_piece(const fh_server *server, fh_connection *connection, fh_control *piece) {
    const fh_hosted_level *level = &server->level;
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

void fh_connection_send_world(fh_server *server, fh_connection *connection) {
    if (connection->stage != FH_CONNECTION_DOWNLOAD &&
        connection->revision_sent == fh_world_revision(server->level.world)) {
        return;
    }
    size_t backlog = fh_session_info(&connection->session).reliable_backlog_bytes;
    for (fh_control piece; backlog < FH_MAX_BACKLOG_BYTES; backlog += piece.size) {
        if (!next_piece(server, connection, &piece)) {
            if (connection->stage == FH_CONNECTION_DOWNLOAD &&
                fh_connection_tell(server, connection,
                                   &(fh_control){.kind = FH_CONTROL_COMPLETE})) {
                advance(server, connection, FH_CONNECTION_LOADING);
            }
            return;
        }
        if (!fh_connection_tell(server, connection, &piece)) {
            return;
        }
        if (piece.kind == FH_CONTROL_CHUNK) {
            connection->progressed_at = fh_server_seconds(server);
        }
    }
}
