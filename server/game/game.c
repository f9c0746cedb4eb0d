#include "server/game/internal.h"

#include "shared/base/report.h"

#include <stdlib.h>

bool fh_game_create(fh_server *server, fh_error *error) {
    server->game = fh_arena_take(&server->arena, 1, sizeof *server->game);
    if (!server->game) {
        return fh_fail_memory(error);
    }
    return fh_catalog_init(&server->game->catalog, server->rules, error) &&
           (server->game->catalog.objects.count == 0 || fh_store_create(server) ||
            fh_fail_memory(error));
}

void fh_game_destroy(fh_server *server) {
    if (server->game) {
        fh_catalog_free(&server->game->catalog);
    }
}

fh_extras *fh_extras_of(fh_match_pawn *server_pawn) {
    if (!server_pawn->extras) {
        server_pawn->extras = calloc(1, sizeof *server_pawn->extras);
    }
    return server_pawn->extras;
}

void fh_game_free_pawn(fh_match_pawn *server_pawn) {
    fh_extras *extras = server_pawn->extras;
    if (extras) {
        free(extras->hidden);
        free(extras->rewind_history);
        free(extras->aims);
        fh_object_sender_destroy(extras->sender);
        fh_reliable_channel_free(&extras->channel);
        free(extras);
    }
}

fh_match_pawn *fh_find_player(const fh_server *server, fh_pawn_id pawn, fh_error *error) {
    fh_match_pawn *server_pawn = fh_match_pawn_find(server, pawn, error);
    if (server_pawn && !server_pawn->player) {
        fh_error_set(error, FH_ERROR_INVALID, "pawn %u has no player", pawn);
        return NULL;
    }
    return server_pawn;
}

fh_session *fh_session_of(const fh_match_pawn *server_pawn) {
    fh_connection *connection =
        server_pawn->player && !server_pawn->removed ? server_pawn->player->connection : NULL;
    return connection && connection->stage == FH_CONNECTION_PLAYING ? &connection->session : NULL;
}

void fh_game_restart_player(fh_player *player) {
    const fh_extras *extras = player->server_pawn->extras;
    if (extras && extras->sender) {
        fh_object_sender_restart(extras->sender);
    }
}

void fh_game_before_tick(fh_server *server) {
    for (int i = 0; server->game->catalog.messages.count > 0 && i < server->pawn_count; i++) {
        fh_messages_deliver(server, server->server_pawns[i]);
    }
    if (server->def.on_tick) {
        server->def.on_tick(server->def.user, server, server->tick);
    }
}

void fh_server_stop_rules(fh_server *server) {
    server->def.on_tick = NULL;
}

void fh_game_after_tick(fh_server *server) {
    for (int i = 0; server->game->catalog.aimed_count > 0 && i < server->pawn_count; i++) {
        fh_rewind_history_extend(server, server->server_pawns[i]);
    }
}

/* Snapshots make way for the game's traffic, but a burst of it is spread out so that none is
 * skipped. */
static void pay_for_traffic(const fh_server *server, const fh_match_pawn *server_pawn) {
    if (server_pawn->extras && server_pawn->extras->owed_bytes >= 1) {
        fh_throttle *throttle = &server_pawn->player->throttle;
        double most = throttle->allowance * (FH_OBJECTS_SHARE + FH_MESSAGES_SHARE) /
                      server->def.snapshot_rate;
        double paid = fmin(server_pawn->extras->owed_bytes, most);
        server_pawn->extras->owed_bytes -= paid;
        fh_throttle_spend(throttle, (size_t)paid);
    }
}

void fh_game_send(fh_server *server, bool snapshot_due) {
    fh_game *game = server->game;
    if (game->catalog.messages.count + game->catalog.objects.count == 0) {
        return;
    }
    if (snapshot_due) {
        fh_store_summarise(server);
    }
    for (int i = 0; i < server->pawn_count; i++) {
        if (game->catalog.messages.count > 0) {
            fh_messages_flush(server, server->server_pawns[i]);
        }
        if (snapshot_due && game->catalog.objects.count > 0) {
            fh_object_sender_send(server, server->server_pawns[i]);
        }
        if (snapshot_due) {
            pay_for_traffic(server, server->server_pawns[i]);
        }
    }
    if (snapshot_due) {
        fh_store_sweep(&game->store);
    }
}

bool fh_game_read_datagram(fh_server *server, fh_connection *connection, fh_stream *stream) {
    fh_match_pawn *server_pawn = connection->has_played ? connection->player->server_pawn : NULL;
    if (!server_pawn) {
        return false;
    }
    switch (fh_read_subject(stream)) {
    case FH_SUBJECT_MESSAGE:
        return fh_messages_read_unreliable(server, server_pawn, stream);
    case FH_SUBJECT_ACK:
        return fh_object_sender_read_ack(server_pawn, stream);
    case FH_SUBJECT_AIMS:
        return fh_aims_read(server, server_pawn, stream);
    default:
        return false;
    }
}

fh_game_stats fh_server_game_statistics(const fh_server *server) {
    fh_game_stats stats = server->game->stats;
    stats.objects = server->game->store.live_count;
    for (int i = 0; i < server->pawn_count; i++) {
        stats.messages_waiting += fh_server_messages_waiting(server, server->server_pawns[i]->id);
    }
    return stats;
}
