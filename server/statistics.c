#include "server/inspect.h"
#include "server/server.h"
#include "shared/base/hash.h"

fh_server_stats fh_server_statistics(const fh_server *server) {
    const fh_match *match = &server->match;
    fh_server_stats stats = match->stats;
    stats.time_scale = fh_time_scale(match->dilation);
    stats.players = match->player_count;
    stats.pawns = match->player_count + match->npc_count;
    for (int i = 0; i < match->sim.pawns.count; i++) {
        const fh_player *player = fh_match_pawn_at(match, i)->player;
        if (player) {
            fh_player_counts_add(&stats.counts, &player->counts);
        }
    }
    fh_host_info host = {0};
    server->listener.transport.host_info(server->listener.host, &host);
    stats.malformed += host.datagrams_dropped;
    stats.half_open = host.half_open;
    stats.turned_away = host.turned_away;
    return stats;
}

bool fh_server_player(const fh_server *server, fh_pawn_id pawn, fh_player_stats *stats) {
    const fh_player *player = fh_player_find(&server->match, pawn, NULL);
    if (player) {
        *stats =
            (fh_player_stats){.connected = player->connection && player->connection->has_played,
                              .origin = player->origin,
                              .rtt_ms = player->throttle.rtt * 1000,
                              .jitter_ms = player->throttle.jitter * 1000,
                              .loss = player->throttle.loss,
                              .buffered_inputs = fh_input_buffer_waiting(&player->inputs),
                              .bytes_a_second = (int)player->throttle.allowance,
                              .counts = player->counts};
    }
    return player != NULL;
}

int fh_server_messages_waiting(const fh_server *server, fh_pawn_id pawn) {
    const fh_player *player = fh_player_find(&server->match, pawn, NULL);
    return player ? player->messages.waiting.count : 0;
}

fh_game_stats fh_server_game_statistics(const fh_server *server) {
    const fh_sim *sim = &server->match.sim;
    fh_game_stats stats = server->match.game_stats;
    stats.objects = server->objects.live_count;
    for (int i = 0; i < sim->pawns.count; i++) {
        stats.messages_waiting += fh_server_messages_waiting(server, fh_sim_pawn_at(sim, i)->id);
    }
    return stats;
}

uint64_t fh_server_hash(const fh_server *server) {
    const fh_match *match = &server->match;
    uint64_t hash = fh_hash_add(FH_HASH_START, match->tick);
    for (int i = 0; i < match->sim.pawns.count; i++) {
        const fh_sim_pawn *pawn = fh_sim_pawn_at(&match->sim, i);
        if (!pawn->is_removed) {
            hash = fh_hash_add(fh_hash_add(hash, pawn->id),
                               fh_words_hash(match->codecs.state.layout, pawn->state.words));
        }
    }
    return fh_body_set_hash(&match->sim.bodies, hash);
}

const fh_body_set *fh_server_bodies(const fh_server *server) {
    return &server->match.sim.bodies;
}
