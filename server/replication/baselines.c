#include "server/replication/baselines.h"

#include "server/replication/interest.h"

bool fh_baselines_init(fh_baselines *baselines, fh_match *match, const fh_state_history *states) {
    fh_arena *arena = &match->arena;
    int window = fh_baseline_window(match->def.snapshot_rate);
    size_t slots = (size_t)match->slot_count, kept = slots * (size_t)window;
    *baselines = (fh_baselines){match, match->def.start_tick, window, states};
    baselines->bodies.window = window;
    baselines->exact = fh_arena_take(arena, kept, sizeof *baselines->exact);
    baselines->coarse = fh_arena_take(arena, kept, fh_delta_bytes(&match->codecs.coarse));
    baselines->moves = fh_arena_take(arena, kept, sizeof *baselines->moves);
    baselines->summaries = fh_arena_take(arena, slots, sizeof(fh_slot_summary));
    return baselines->exact && baselines->coarse && baselines->moves && baselines->summaries &&
           fh_pawn_grid_init(&baselines->grid, arena, match->slot_count,
                             match->def.view_distance * FH_VIEW_MARGIN);
}

bool fh_has_only_moved(const fh_baselines *baselines, int slot, uint64_t from, uint64_t to) {
    size_t rest = fh_delta_bytes(&baselines->match->codecs.coarse) - sizeof *baselines->moves;
    return memcmp(fh_baseline_coarse(baselines, from, slot) + FH_MOVING_WORDS,
                  fh_baseline_coarse(baselines, to, slot) + FH_MOVING_WORDS, rest) == 0;
}

void fh_baselines_capture(const fh_baselines *baselines, int index, bool is_exact) {
    const fh_match *match = baselines->match;
    const fh_match_pawn *pawn = fh_match_pawn_at(match, index);
    const fh_state *state = &pawn->sim.state;
    int slot = fh_slot_of(pawn->sim.id);
    int32_t *coarse = fh_baseline_coarse(baselines, baselines->sequence, slot);
    fh_coarsen(&match->codecs, pawn->sim.id, state, coarse);
    if (match->def.share_view_pitch) {
        fh_coarse_set_view_pitch(&match->codecs, &pawn->sim.command, coarse);
    }
    memcpy(fh_baseline_move(baselines, baselines->sequence, slot), coarse,
           sizeof *baselines->moves);
    baselines->exact[fh_baseline_index(baselines, baselines->sequence, slot)] =
        is_exact ? fh_state_history_add(baselines->states, slot, state) : 0;
    bool has_only_moved =
        fh_has_only_moved(baselines, slot, baselines->sequence - 1, baselines->sequence);
    fh_slot_summary *summary = &baselines->summaries[slot];
    *summary = (fh_slot_summary){state->core.watching ? 0 : pawn->sim.id, pawn->shared_events_until,
                                 has_only_moved ? summary->only_moved_since : baselines->sequence};
    baselines->grid.added[index] = (fh_grid_entry){state->core.position, slot};
}
