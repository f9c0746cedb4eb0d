/* Each stage follows pointers that the stage before it has fetched. */
#include "server/prefetch.h"

#include "shared/base/prefetch.h"

enum { USUAL_RELEVANT_PAWNS = 48 };

static void fetch_player(const fh_player *player) {
    fh_prefetch(player, player ? offsetof(fh_player, inputs.held) + FH_CACHE_LINE : 0);
}

static void fetch_inputs(const fh_input_buffer *buffer, fh_tick from, fh_tick to) {
    for (fh_tick tick = from; tick < to; tick++) {
        fh_prefetch(fh_input_slot_at(buffer, tick), buffer->slot_bytes);
    }
}

static void fetch_externals(const fh_external_history *history, fh_tick from, fh_tick to) {
    size_t mask = (size_t)history->size - 1, words = (size_t)history->words;
    for (fh_tick tick = from; tick < to && tick - from <= mask; tick++) {
        fh_prefetch_line(&history->ticks[tick & mask]);
    }
    fh_prefetch(&history->commands[((to - 1) & mask) * words], words * sizeof(int32_t));
}

static void fetch_pawn(const fh_match *match, const fh_match_pawn *pawn) {
    fh_prefetch(&pawn->sim, offsetof(fh_sim_pawn, state) + fh_delta_bytes(&match->codecs.state));
    fh_prefetch_line(&pawn->schedule.count);
    fetch_player(pawn->player);
}

void fh_prefetch_for_steps(void *server, int at, int end) {
    const fh_match *match = &((const fh_server *)server)->match;
    if (at + 3 < end) {
        fh_prefetch_line(&fh_match_pawn_at(match, at + 3)->player);
    }
    if (at + 2 < end) {
        const fh_match_pawn *pawn = fh_match_pawn_at(match, at + 2);
        fetch_pawn(match, pawn);
        fh_prefetch(&pawn->sim.command,
                    offsetof(fh_sim_pawn, external.bodies.near) - offsetof(fh_sim_pawn, command));
        fh_prefetch_line(&pawn->sim.external.has_target);
        fh_prefetch_line(&pawn->sim.result.event_count);
    }
    const fh_match_pawn *next = at + 1 < end ? fh_match_pawn_at(match, at + 1) : NULL;
    if (next && next->player) {
        fetch_inputs(&next->player->inputs, match->tick, match->tick + 1);
        fetch_externals(&next->player->externals, match->tick, match->tick + 1);
    } else if (next) {
        fh_accumulator_prefetch(next->input, match->rules, match->def.tick_rate, match->tick);
    }
}

static void fetch_core(const fh_match_pawn *pawn) {
    fh_prefetch(&pawn->sim, offsetof(fh_sim_pawn, state) + sizeof(fh_core_state));
}

void fh_prefetch_for_capture(const fh_snapshots *snapshots, int at, int end) {
    const fh_match *match = snapshots->match;
    if (at + 4 < end) {
        const fh_match_pawn *pawn = fh_match_pawn_at(match, at + 4);
        fetch_core(pawn);
        fh_prefetch_line(&pawn->shared_events_until);
    }
    if (at + 2 < end) {
        const fh_match_pawn *pawn = fh_match_pawn_at(match, at + 2);
        int slot = fh_slot_of(pawn->sim.id);
        fh_prefetch_line(
            fh_baseline_move(snapshots->baselines, snapshots->baselines->sequence, slot));
        if (snapshots->is_due[slot] || snapshots->has_predicted_remotes) {
            fh_prefetch(&pawn->sim.state, fh_delta_bytes(&match->codecs.state));
            fh_state_history_prefetch(&snapshots->states, slot, 0);
        }
    }
}

static void fetch_rings(const fh_snapshots *snapshots, int slot) {
    const fh_baselines *baselines = snapshots->baselines;
    const fh_viewer *viewer = &snapshots->viewers[slot];
    const fh_list *relevant = &viewer->relevancy.pawns;
    size_t usual =
        (size_t)(relevant->count < USUAL_RELEVANT_PAWNS ? relevant->count : USUAL_RELEVANT_PAWNS);
    size_t sent_bytes =
        offsetof(fh_sent_snapshot, summary.updated) + usual * sizeof(struct fh_updated_slot);
    const uint64_t sequences[] = {viewer->acked_sequence, baselines->sequence};
    for (int i = 0; i < FH_COUNT(sequences); i++) {
        fh_state_history_prefetch(&snapshots->states, slot,
                                  fh_baseline_exact(baselines, sequences[i], slot));
        fh_prefetch(&viewer->sent[fh_baseline_place(baselines, sequences[i])], sent_bytes);
    }
    fh_prefetch(relevant->items, usual * sizeof(fh_relevant_pawn));
    fh_prefetch(viewer->player->session, sizeof(fh_session));
    fh_prefetch(viewer->outgoing.bytes, sent_bytes);
    fetch_externals(&viewer->player->externals, viewer->acked_tick, baselines->match->tick);
}

void fh_prefetch_for_snapshots(const fh_snapshots *snapshots, int at, int end) {
    const int *next = snapshots->due_slots + at;
    if (at + 3 < end) {
        fh_prefetch(&snapshots->viewers[next[3]], offsetof(fh_viewer, outgoing));
    }
    if (at + 2 < end) {
        const fh_match_pawn *pawn = snapshots->match->slots[next[2]];
        fetch_core(pawn);
        fh_prefetch_line(&pawn->schedule.count);
        const fh_viewer *viewer = &snapshots->viewers[next[2]];
        const fh_baselines *baselines = snapshots->baselines;
        fetch_player(viewer->player);
        fh_prefetch_line(
            &baselines->exact[fh_baseline_index(baselines, viewer->acked_sequence, next[2])]);
        fh_prefetch_line(
            &baselines->exact[fh_baseline_index(baselines, baselines->sequence, next[2])]);
    }
    if (at + 1 < end) {
        fetch_rings(snapshots, next[1]);
    }
}

static void fetch_input_rings(const fh_server *server, const fh_player *player) {
    const fh_input_buffer *buffer = &player->inputs;
    const fh_viewer *viewer = fh_viewer_of(&server->snapshots, player->pawn);
    fetch_inputs(buffer, buffer->run_to, buffer->run_to + 1);
    fetch_inputs(buffer, buffer->baseline, buffer->baseline + 3);
    size_t next = fh_baseline_place(viewer->baselines, viewer->acked_sequence + 1);
    fh_prefetch(&viewer->sent[next], offsetof(fh_sent_snapshot, summary.updated));
}

static const fh_player *sender_of(const fh_server *server, const fh_net_event *datagram) {
    return server->listener.connections[datagram->peer].player;
}

void fh_prefetch_for_datagrams(const fh_server *server, int at) {
    const fh_net_event *next = server->batch.datagrams + at;
    int left = server->batch.count - at;
    const fh_player *player = left > 4 ? sender_of(server, &next[4]) : NULL;
    fetch_player(player);
    if (left > 3 && (player = sender_of(server, &next[3]))) {
        fh_prefetch_line(&player->pawn->sim.id);
    }
    if (left > 2 && (player = sender_of(server, &next[2]))) {
        fh_prefetch(fh_viewer_of(&server->snapshots, player->pawn), offsetof(fh_viewer, outgoing));
    }
    if (left > 1 && (player = sender_of(server, &next[1])) && player->session) {
        fetch_input_rings(server, player);
    }
}

void fh_prefetch_for_game_input(const fh_match *match, fh_pawn_id pawn) {
    const int slot = fh_slot_of(pawn);
    if (slot < 0 || slot + 2 >= match->slot_count) {
        return;
    }
    const fh_match_pawn *next = match->slots[slot + 1], *later = match->slots[slot + 2];
    if (later) {
        fh_prefetch_line(&later->sim.id);
        fh_prefetch_line(&later->input);
    }
    if (next && next->input) {
        fh_accumulator_prefetch(next->input, match->rules, match->def.tick_rate, match->tick);
    }
}
