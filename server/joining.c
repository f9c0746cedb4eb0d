#include "server/internal.h"

#include "server/game/hooks.h"

static void advance(const fh_server *server, fh_guest *guest, fh_connection_stage stage) {
    guest->stage = stage;
    guest->progressed_at = fh_server_seconds(server);
}

bool fh_guest_read_control(fh_server *server, fh_guest *guest, const fh_control *control) {
    if (guest->stage < FH_CONNECTION_DOWNLOAD) {
        return fh_stranger_read_control(server, guest, control);
    }
    if (control->kind != FH_CONTROL_READY) {
        return control->kind == FH_CONTROL_GAME && fh_game_read_control(server, guest, control);
    }
    if (control->epoch != server->epoch) {
        return true; /* the level has changed again meanwhile */
    }
    if (guest->stage != FH_CONNECTION_LOADING) {
        return false;
    }
    fh_player_begin(server, guest);
    return true;
}

void fh_guest_offer_level(fh_server *server, fh_guest *guest, uint64_t level_held) {
    const fh_hosted_level *level = &server->level;
    guest->level_sent = level_held == level->hash ? level->size : 0;
    guest->revision_sent = 0;
    advance(server, guest, FH_CONNECTION_DOWNLOAD);
    fh_level_offer offer = {.epoch = server->epoch,
                            .hash = level->hash,
                            .size = level->size - guest->level_sent,
                            .tick_rate = server->def.tick_rate,
                            .snapshot_rate = server->def.snapshot_rate,
                            .start_tick = server->def.start_tick};
    fh_guest_tell(server, guest, &(fh_control){.kind = FH_CONTROL_LEVEL, .level = offer});
}

/* The rest of the level, and then each change. False if the guest has been sent everything. */
static bool next_piece(const fh_server *server, fh_guest *guest, fh_control *piece) {
    const fh_hosted_level *level = &server->level;
    size_t left = level->size - guest->level_sent;
    if (left > 0) {
        *piece = (fh_control){.kind = FH_CONTROL_CHUNK,
                              .bytes = level->bytes + guest->level_sent,
                              .size = left < FH_LEVEL_CHUNK_BYTES ? left : FH_LEVEL_CHUNK_BYTES};
        guest->level_sent += piece->size;
        return true;
    }
    uint32_t revision = 0;
    *piece = (fh_control){.kind = FH_CONTROL_CHANGE};
    piece->bytes =
        fh_world_next_change(level->world, guest->revision_sent, &revision, &piece->size);
    guest->revision_sent = piece->bytes ? revision : guest->revision_sent;
    return piece->bytes != NULL;
}

void fh_guest_send_world(fh_server *server, fh_guest *guest) {
    if (guest->stage != FH_CONNECTION_DOWNLOAD &&
        guest->revision_sent == fh_world_revision(server->level.world)) {
        return;
    }
    size_t backlog = fh_connection_info(&guest->connection).reliable_backlog_bytes;
    for (fh_control piece; backlog < FH_MAX_BACKLOG_BYTES; backlog += piece.size) {
        if (!next_piece(server, guest, &piece)) {
            if (guest->stage == FH_CONNECTION_DOWNLOAD &&
                fh_guest_tell(server, guest, &(fh_control){.kind = FH_CONTROL_COMPLETE})) {
                advance(server, guest, FH_CONNECTION_LOADING);
            }
            return;
        }
        if (!fh_guest_tell(server, guest, &piece)) {
            return;
        }
        if (piece.kind == FH_CONTROL_CHUNK) {
            guest->progressed_at = fh_server_seconds(server);
        }
    }
}
