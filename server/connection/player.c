#include "server/connection/player.h"

#include "shared/base/report.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>

fh_player *fh_player_create(fh_match *match, const char *name) {
    fh_player *player = calloc(1, sizeof *player);
    if (player && fh_input_buffer_init(&player->inputs, match) &&
        fh_external_history_init(&player->externals, match->rules, match->def.tick_rate) &&
        (fh_world_body_slots(match->level.world) == 0 ||
         fh_external_history_expect_bodies(&player->externals)) &&
        (player->pawn = fh_match_add(match, name, player, fh_match_next_spawn(match), NULL))) {
        return player;
    }
    fh_player_destroy(match, player);
    return NULL;
}

void fh_player_destroy(fh_match *match, fh_player *player) {
    if (player) {
        fh_player_counts_add(&match->stats.counts, &player->counts);
        fh_input_buffer_free(&player->inputs);
        fh_external_history_free(&player->externals);
        fh_reliable_channel_free(&player->messages);
        free(player);
    }
}

fh_player *fh_player_find(const fh_match *match, fh_pawn_id id, fh_error *error) {
    const fh_match_pawn *pawn = fh_match_find(match, id, error);
    if (pawn && !pawn->player) {
        fh_error_set(error, FH_ERROR_INVALID, "pawn %u has no player", id);
    }
    return pawn ? pawn->player : NULL;
}

fh_player *fh_player_with_ticket(const fh_match *match, const fh_ticket *ticket) {
    for (int i = 0; i < match->sim.pawns.count; i++) {
        fh_player *player = fh_match_pawn_at(match, i)->player;
        if (player && !player->is_leaving &&
            sodium_memcmp(&player->ticket, ticket, sizeof *ticket) == 0) {
            return player;
        }
    }
    return NULL;
}

void fh_player_announce(const fh_match *match, const fh_player *player, fh_presence presence,
                        fh_reason reason) {
    static const char *const verbs[] = {"joined", "dropped", "is back", "left"};
    const fh_match_pawn *pawn = player->pawn;
    char why[256] = "";
    if (reason != FH_REASON_NONE) {
        (void)snprintf(why, sizeof why, ": %s (%s)", fh_reason_text(reason),
                       fh_reason_name(reason));
    }
    /* The name comes last, so that it cannot pass for any other part of the line. */
    fh_log(match->def.logger, FH_LOG_INFO, "player %u at %s:%d %s%s; name \"%s\"", pawn->sim.id,
           player->origin.host, player->origin.port, verbs[presence], why, pawn->name);
    fh_player_notice notice = {presence, pawn->sim.id, pawn->name, reason, match->server};
    if (match->def.on_player) {
        match->def.on_player(match->def.user, &notice);
    }
    if (match->game.server_player) {
        match->game.server_player(match->game_state, &notice);
    }
}

void fh_player_leave(fh_match *match, fh_player *player, fh_reason reason) {
    if (!player->is_leaving) {
        player->is_leaving = true;
        fh_player_announce(match, player, FH_PLAYER_LEFT, reason);
        fh_match_remove(match, player->pawn);
    }
}

void fh_player_counts_add(fh_player_counts *sum, const fh_player_counts *counts) {
    sum->ticks += counts->ticks;
    sum->missed_inputs += counts->missed_inputs;
    sum->inputs += counts->inputs;
    sum->input_wait_ticks += counts->input_wait_ticks;
    sum->late_inputs += counts->late_inputs;
    sum->early_inputs += counts->early_inputs;
    sum->presses_applied += counts->presses_applied;
    sum->presses_skipped += counts->presses_skipped;
    sum->snapshots += counts->snapshots;
    sum->remote_updates += counts->remote_updates;
    sum->remote_update_bits += counts->remote_update_bits;
    sum->exact_bodies += counts->exact_bodies;
    sum->exact_body_bits += counts->exact_body_bits;
    sum->coarse_bodies += counts->coarse_bodies;
    sum->coarse_body_bits += counts->coarse_body_bits;
    sum->bytes_sent += counts->bytes_sent;
    sum->bytes_received += counts->bytes_received;
}
