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
    baselines->summaries = fh_arena_take(arena, slots, sizeof(fh_slot_summary));
    return baselines->exact && baselines->coarse && baselines->summaries &&
           fh_pawn_grid_init(&baselines->grid, arena, match->slot_count,
                             match->def.view_distance * FH_VIEW_MARGIN);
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
    baselines->exact[fh_baseline_index(baselines, baselines->sequence, slot)] =
        is_exact ? fh_state_history_add(baselines->states, slot, state) : 0;
    const int32_t *last = fh_baseline_coarse(baselines, baselines->sequence - 1, slot);
    bool has_only_moved =
        memcmp(coarse + FH_MOVING_WORDS, last + FH_MOVING_WORDS,
               fh_delta_bytes(&match->codecs.coarse) - FH_MOVING_WORDS * sizeof *coarse) == 0;
    fh_slot_summary *summary = &baselines->summaries[slot];
    *summary = (fh_slot_summary){state->core.watching ? 0 : pawn->sim.id, pawn->shared_events_until,
                                 has_only_moved ? summary->only_moved_since : baselines->sequence};
    baselines->grid.added[index] = (fh_grid_entry){state->core.position, slot};
}
