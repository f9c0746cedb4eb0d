#include "server/internal.h"

#include "shared/base/hash.h"

void fh_add_counts(fh_player_counts *sum, const fh_player_counts *counts) {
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
    sum->bytes_sent += counts->bytes_sent;
    sum->bytes_received += counts->bytes_received;
}

fh_server_stats fh_server_statistics(const fh_server *server) {
    fh_server_stats stats = server->stats;
    stats.players = server->player_count;
    stats.pawns = server->player_count + server->npc_count;
    for (int i = 0; i < server->pawn_count; i++) {
        if (server->server_pawns[i]->player) {
            fh_add_counts(&stats.counts, &server->server_pawns[i]->player->counts);
        }
    }
    fh_host_info host = {0};
    server->transport.host_info(server->host, &host);
    stats.malformed += host.datagrams_dropped;
    stats.half_open = host.half_open;
    stats.turned_away = host.turned_away;
    return stats;
}

bool fh_server_player(const fh_server *server, fh_pawn_id pawn, fh_player_stats *stats) {
    const fh_match_pawn *server_pawn = fh_match_pawn_find(server, pawn, NULL);
    const fh_player *player = server_pawn ? server_pawn->player : NULL;
    if (player) {
        *stats = (fh_player_stats){
            .connected = player->connection && player->connection->has_played,
            .origin = player->origin,
            .rtt_ms = player->throttle.rtt * 1000,
            .jitter_ms = player->throttle.jitter * 1000,
            .loss = player->throttle.loss,
            .buffered_inputs = fh_input_buffer_waiting(&player->input_buffer, server->tick),
            .bytes_a_second = (int)player->throttle.allowance,
            .counts = player->counts};
    }
    return player != NULL;
}

uint64_t fh_server_hash(const fh_server *server) {
    uint64_t hash = fh_hash_add(FH_HASH_START, server->tick);
    for (int i = 0; i < server->pawn_count; i++) {
        const fh_match_pawn *server_pawn = server->server_pawns[i];
        if (!server_pawn->removed) {
            hash =
                fh_hash_add(fh_hash_add(hash, server_pawn->id),
                            fh_words_hash(server->codecs.state.layout, server_pawn->state.words));
        }
    }
    return hash;
}
