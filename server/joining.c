#include "server/internal.h"

#include "proto/session/fingerprint.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

static void advance(const fh_server *server, fh_guest *guest, fh_stage stage) {
    guest->stage = stage;
    guest->progressed_at = fh_server_seconds(server);
}

/* If it fails, the guest is gone. */
static bool tell(fh_server *server, fh_guest *guest, fh_control control) {
    bool sent = fh_connection_send_control(&guest->connection, &control);
    if (!sent) {
        fh_guest_dismiss(server, guest, FH_REASON_TIMED_OUT);
    }
    return sent;
}

static void refuse_fingerprint(fh_server *server, fh_guest *guest, fh_reason reason) {
    fh_byte_writer manifest = {0};
    fh_manifest_write(&manifest, &server->fingerprint, server->rules);
    if (!manifest.failed) {
        fh_control control = {.kind = FH_CONTROL_MANIFEST,
                              .bytes = manifest.bytes.items,
                              .size = (size_t)manifest.bytes.count};
        fh_connection_send_control(&guest->connection, &control);
    }
    free(manifest.bytes.items);
    fh_guest_dismiss(server, guest, reason);
}

static bool is_full(const fh_server *server) {
    int taken = server->player_count;
    for (int i = 0; i < server->guest_capacity; i++) {
        taken += server->guests[i].stage >= FH_STAGE_DOWNLOAD && !server->guests[i].player;
    }
    return taken >= server->def.max_players;
}

/* The ticket may be of a player, or of a guest that fell silent before it had a pawn. */
static void dismiss_ticket_holder(fh_server *server, const fh_ticket *ticket) {
    for (int i = 0; i < server->guest_capacity; i++) {
        fh_guest *other = &server->guests[i];
        if (other->stage >= FH_STAGE_DOWNLOAD &&
            sodium_memcmp(&other->ticket, ticket, sizeof *ticket) == 0) {
            fh_guest_dismiss(server, other, FH_REASON_REPLACED);
        }
    }
}

static void admit(fh_server *server, fh_guest *guest, const fh_control *control) {
    fh_reason reason = fh_fingerprint_compare(&server->fingerprint, &control->fingerprint);
    if (reason != FH_REASON_NONE) {
        refuse_fingerprint(server, guest, reason);
        return;
    }
    dismiss_ticket_holder(server, &guest->ticket);
    guest->player = fh_player_with_ticket(server, &guest->ticket);
    if (guest->player) {
        guest->player->guest = guest;
    } else if (is_full(server)) {
        fh_guest_dismiss(server, guest, FH_REASON_FULL);
        return;
    } else {
        randombytes_buf(&guest->ticket, sizeof guest->ticket);
    }
    fh_guest_offer_level(server, guest, control->level_held);
}

bool fh_guest_read_control(fh_server *server, fh_guest *guest, const fh_control *control) {
    if (control->kind == FH_CONTROL_HELLO && guest->stage == FH_STAGE_HELLO) {
        if (control->protocol != FH_PROTOCOL_VERSION) {
            fh_guest_dismiss(server, guest, FH_REASON_PROTOCOL);
        } else if (tell(server, guest, (fh_control){.kind = FH_CONTROL_CHALLENGE})) {
            advance(server, guest, FH_STAGE_PROOF);
        }
    } else if (control->kind == FH_CONTROL_PROOF && guest->stage == FH_STAGE_PROOF) {
        guest->ticket = control->ticket;
        memcpy(guest->name, control->name, sizeof guest->name);
        advance(server, guest, FH_STAGE_FINGERPRINT);
    } else if (control->kind == FH_CONTROL_FINGERPRINT && guest->stage == FH_STAGE_FINGERPRINT) {
        admit(server, guest, control);
    } else if (control->kind == FH_CONTROL_READY && guest->stage >= FH_STAGE_DOWNLOAD) {
        if (control->epoch != server->epoch) {
            return true; /* the level has changed again meanwhile */
        }
        if (guest->stage != FH_STAGE_LOADING) {
            return false;
        }
        fh_player_begin(server, guest);
    } else {
        return false;
    }
    return true;
}

void fh_guest_offer_level(fh_server *server, fh_guest *guest, uint64_t level_held) {
    const fh_hosted_level *level = &server->level;
    guest->level_sent = level_held == level->hash ? level->size : 0;
    guest->revision_sent = 0;
    advance(server, guest, FH_STAGE_DOWNLOAD);
    fh_level_offer offer = {.epoch = server->epoch,
                            .hash = level->hash,
                            .size = level->size - guest->level_sent,
                            .tick_rate = server->def.tick_rate,
                            .snapshot_rate = server->def.snapshot_rate,
                            .start_tick = server->def.start_tick,
                            .ticket = guest->ticket};
    tell(server, guest, (fh_control){.kind = FH_CONTROL_LEVEL, .level = offer});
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
    if (guest->stage != FH_STAGE_DOWNLOAD &&
        guest->revision_sent == fh_world_revision(server->level.world)) {
        return;
    }
    size_t backlog = fh_connection_info(&guest->connection).reliable_backlog_bytes;
    for (fh_control piece; backlog < FH_MAX_BACKLOG_BYTES; backlog += piece.size) {
        if (!next_piece(server, guest, &piece)) {
            if (guest->stage == FH_STAGE_DOWNLOAD &&
                tell(server, guest, (fh_control){.kind = FH_CONTROL_COMPLETE})) {
                advance(server, guest, FH_STAGE_LOADING);
            }
            return;
        }
        if (!tell(server, guest, piece)) {
            return;
        }
        if (piece.kind == FH_CONTROL_CHUNK) {
            guest->progressed_at = fh_server_seconds(server);
        }
    }
}
