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

fh_extras *fh_extras_of(fh_actor *actor) {
    if (!actor->extras) {
        actor->extras = calloc(1, sizeof *actor->extras);
    }
    return actor->extras;
}

void fh_game_free_actor(fh_actor *actor) {
    fh_extras *extras = actor->extras;
    if (extras) {
        free(extras->hidden);
        free(extras->trail);
        free(extras->aims);
        fh_object_feed_destroy(extras->feed);
        fh_mailbox_free(&extras->mailbox);
        free(extras);
    }
}

fh_actor *fh_find_player(const fh_server *server, fh_pawn_id pawn, fh_error *error) {
    fh_actor *actor = fh_actor_find(server, pawn, error);
    if (actor && !actor->player) {
        fh_error_set(error, FH_ERROR_INVALID, "pawn %u has no player", pawn);
        return NULL;
    }
    return actor;
}

fh_connection *fh_connection_of(const fh_actor *actor) {
    fh_guest *guest = actor->player && !actor->removed ? actor->player->guest : NULL;
    return guest && guest->stage == FH_CONNECTION_PLAYING ? &guest->connection : NULL;
}

void fh_game_restart_player(fh_player *player) {
    const fh_extras *extras = player->actor->extras;
    if (extras && extras->feed) {
        fh_object_feed_restart(extras->feed);
    }
}

void fh_game_before_tick(fh_server *server) {
    for (int i = 0; server->game->catalog.messages.count > 0 && i < server->actor_count; i++) {
        fh_messages_deliver(server, server->actors[i]);
    }
    if (server->def.on_tick) {
        server->def.on_tick(server->def.user, server, server->tick);
    }
}

void fh_server_stop_rules(fh_server *server) {
    server->def.on_tick = NULL;
}

void fh_game_after_tick(fh_server *server) {
    for (int i = 0; server->game->catalog.aimed_count > 0 && i < server->actor_count; i++) {
        fh_trail_extend(server, server->actors[i]);
    }
}

/* Snapshots make way for the game's traffic, but a burst of it is spread out so that none is
 * skipped. */
static void pay_for_traffic(const fh_server *server, const fh_actor *actor) {
    if (actor->extras && actor->extras->owed_bytes >= 1) {
        fh_throttle *throttle = &actor->player->throttle;
        double most = throttle->allowance * (FH_OBJECTS_SHARE + FH_MESSAGES_SHARE) /
                      server->def.snapshot_rate;
        double paid = fmin(actor->extras->owed_bytes, most);
        actor->extras->owed_bytes -= paid;
        fh_throttle_spend(throttle, (size_t)paid);
    }
}

void fh_game_send(fh_server *server, bool frame_due) {
    fh_game *game = server->game;
    if (game->catalog.messages.count + game->catalog.objects.count == 0) {
        return;
    }
    if (frame_due) {
        fh_store_glance(server);
    }
    for (int i = 0; i < server->actor_count; i++) {
        if (game->catalog.messages.count > 0) {
            fh_messages_flush(server, server->actors[i]);
        }
        if (frame_due && game->catalog.objects.count > 0) {
            fh_object_feed_send(server, server->actors[i]);
        }
        if (frame_due) {
            pay_for_traffic(server, server->actors[i]);
        }
    }
    if (frame_due) {
        fh_store_sweep(&game->store);
    }
}

bool fh_game_read_datagram(fh_server *server, fh_guest *guest, fh_stream *stream) {
    fh_actor *actor = guest->has_played ? guest->player->actor : NULL;
    if (!actor) {
        return false;
    }
    switch (fh_read_subject(stream)) {
    case FH_SUBJECT_MESSAGE:
        return fh_messages_read_unreliable(server, actor, stream);
    case FH_SUBJECT_RECEIPT:
        return fh_object_feed_read_receipt(actor, stream);
    case FH_SUBJECT_AIMS:
        return fh_aims_read(server, actor, stream);
    default:
        return false;
    }
}

fh_game_stats fh_server_game_statistics(const fh_server *server) {
    fh_game_stats stats = server->game->stats;
    stats.objects = server->game->store.live_count;
    for (int i = 0; i < server->actor_count; i++) {
        stats.messages_waiting += fh_server_messages_waiting(server, server->actors[i]->id);
    }
    return stats;
}
