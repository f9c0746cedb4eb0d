#include "server/replication/snapshots.h"

#include "shared/base/assert.h"

bool fh_snapshots_init(fh_snapshots *snapshots, fh_match *match, fh_thread_pool *pool) {
    const fh_server_def *def = &match->def;
    fh_arena *arena = &match->arena;
    size_t slots = (size_t)match->slot_count;
    snapshots->match = match;
    snapshots->pool = pool;
    snapshots->phase_count =
        def->max_players > FH_PLAYERS_BEFORE_PHASES
            ? fh_clamp_int(def->tick_rate / def->snapshot_rate, 1, FH_SNAPSHOT_PHASES)
            : 1;
    for (int i = 0; i < snapshots->phase_count; i++) {
        snapshots->phases[i].credit = i * def->tick_rate / snapshots->phase_count;
        if (!fh_baselines_init(&snapshots->phases[i].baselines, match, &snapshots->states)) {
            return false;
        }
    }
    snapshots->viewers = fh_arena_take(arena, slots, sizeof(fh_viewer));
    snapshots->is_due = fh_arena_take(arena, slots, sizeof(bool));
    snapshots->due_slots = fh_arena_take(arena, slots, sizeof(int));
    snapshots->builders = fh_arena_take(arena, (size_t)def->threads, sizeof(fh_snapshot_builder));
    return snapshots->viewers && snapshots->is_due && snapshots->due_slots && snapshots->builders &&
           fh_state_history_init(&snapshots->states, arena, match->slot_count,
                                 match->codecs.state.layout.count,
                                 fh_baseline_window(def->snapshot_rate));
}

void fh_snapshots_free(fh_snapshots *snapshots) {
    for (int i = 0; i < snapshots->phase_count; i++) {
        fh_body_history_free(&snapshots->phases[i].baselines.bodies);
    }
}

/* ---- Who is in which phase ---- */

static fh_snapshot_phase *phase_to_join(fh_snapshots *snapshots) {
    fh_snapshot_phase *least = snapshots->phases;
    bool is_large = least->player_count >= FH_PLAYERS_BEFORE_PHASES;
    for (int i = 1; is_large && i < snapshots->phase_count; i++) {
        fh_snapshot_phase *phase = &snapshots->phases[i];
        least = phase->player_count < least->player_count ? phase : least;
    }
    return least;
}

/* A player stays in its phase, since its client knows the snapshots by that phase's numbers. */
bool fh_snapshots_restart(fh_snapshots *snapshots, fh_player *player) {
    fh_viewer *viewer = fh_viewer_of(snapshots, player->pawn);
    if (!viewer->player) {
        fh_snapshot_phase *phase = phase_to_join(snapshots);
        viewer->player = player;
        viewer->baselines = &phase->baselines;
        viewer->turn = phase->turns_given++;
        phase->player_count++;
    }
    return fh_viewer_restart(viewer);
}

void fh_snapshots_forget(fh_snapshots *snapshots, const fh_match_pawn *pawn) {
    fh_viewer *viewer = fh_viewer_of(snapshots, pawn);
    for (int i = 0; i < snapshots->phase_count; i++) {
        snapshots->phases[i].player_count -= viewer->baselines == &snapshots->phases[i].baselines;
    }
    fh_viewer_free(viewer);
}

/* ---- When ---- */

void fh_snapshots_observe(fh_snapshots *snapshots) {
    for (int i = 0; i < snapshots->phase_count; i++) {
        fh_body_history_observe(&snapshots->phases[i].baselines.bodies, snapshots->match);
    }
}

/* However slow the match is, clients must not take the server for silent. */
static bool count_tick(fh_snapshot_phase *phase, const fh_match *match) {
    double now = fh_match_seconds(match);
    phase->credit += match->def.snapshot_rate;
    bool is_due = phase->credit >= match->def.tick_rate ||
                  (match->dilation > 0 && now - phase->due_at >= 1.0 / FH_MIN_SNAPSHOT_RATE);
    phase->credit %= match->def.tick_rate;
    phase->due_at = is_due ? now : phase->due_at;
    phase->is_due |= is_due;
    return is_due;
}

bool fh_snapshots_count_tick(fh_snapshots *snapshots) {
    for (int i = 1; i < snapshots->phase_count; i++) {
        (void)count_tick(&snapshots->phases[i], snapshots->match);
    }
    return count_tick(&snapshots->phases[0], snapshots->match);
}

/* The sequences between the snapshots of a player in a crowd, whose work grows with its square. It
 * is counted, not timed, so a match repeats. */
static uint64_t crowded_interval(const fh_snapshots *snapshots) {
    uint64_t rate = (uint64_t)snapshots->match->def.snapshot_rate, pairs = 0;
    for (int i = 0; i < snapshots->phase_count; i++) {
        pairs += snapshots->phases[i].relevant_pairs;
    }
    uint64_t interval = 1 + pairs * rate / FH_MAX_RELEVANT_PAIRS_A_SECOND;
    uint64_t longest = rate / FH_MIN_SNAPSHOT_RATE;
    return interval < longest ? interval : longest;
}

/* ---- One phase's snapshots ---- */

/* Players in a crowd take turns, so that each snapshot costs an equal share. */
static void choose_players(fh_snapshots *snapshots, fh_snapshot_phase *phase) {
    uint64_t interval = crowded_interval(snapshots);
    phase->relevant_pairs = 0;
    snapshots->has_predicted_remotes = false;
    for (int slot = 0; slot < snapshots->match->slot_count; slot++) {
        const fh_viewer *viewer = &snapshots->viewers[slot];
        bool is_due = viewer->baselines == &phase->baselines && viewer->player->session;
        if (is_due) {
            int seen = viewer->relevancy.pawns.count;
            phase->relevant_pairs += (uint64_t)seen;
            snapshots->has_predicted_remotes |= viewer->predicted_wanted > 0;
            is_due = seen <= FH_MAX_REMOTE_UPDATES ||
                     (phase->baselines.sequence + viewer->turn) % interval == 0;
        }
        snapshots->is_due[slot] = is_due;
    }
}

static void capture_pawns(void *user, int worker, int first, int end) {
    (void)worker;
    const fh_snapshots *snapshots = user;
    for (int i = first; i < end; i++) {
        snapshots->capture_ahead(snapshots, i, end);
        int slot = fh_slot_of(fh_match_pawn_at(snapshots->match, i)->sim.id);
        fh_baselines_capture(snapshots->baselines, i,
                             snapshots->is_due[slot] || snapshots->has_predicted_remotes);
    }
}

/* Neighbours see the same pawns, so going through them by place keeps those in the cache. */
static void order_players(fh_snapshots *snapshots) {
    snapshots->due_count = 0;
    for (int i = 0; i < snapshots->match->sim.pawns.count; i++) {
        int slot = snapshots->baselines->grid.sorted[i].slot;
        snapshots->due_slots[snapshots->due_count] = slot;
        snapshots->due_count += snapshots->is_due[slot];
    }
}

static void build_snapshots(void *user, int worker, int first, int end) {
    const fh_snapshots *snapshots = user;
    for (int i = first; i < end; i++) {
        snapshots->build_ahead(snapshots, i, end);
        fh_snapshot_build(&snapshots->builders[worker],
                          &snapshots->viewers[snapshots->due_slots[i]]);
    }
}

/* On the caller's thread, which alone has the socket. */
static void post_snapshots(const fh_snapshots *snapshots) {
    for (int slot = 0; slot < snapshots->match->slot_count; slot++) {
        fh_viewer *viewer = &snapshots->viewers[slot];
        if (snapshots->is_due[slot] && viewer->outgoing_size > 0) {
            fh_player *player = viewer->player;
            fh_session_post(player->session, &viewer->outgoing, viewer->outgoing_size);
            fh_session_meter(player->session, &player->counts.bytes_sent,
                             &player->counts.bytes_received);
            viewer->outgoing_size = 0;
        }
    }
}

static void send_phase(fh_snapshots *snapshots, fh_snapshot_phase *phase) {
    const fh_match *match = snapshots->match;
    fh_baselines *baselines = &phase->baselines;
    baselines->sequence++;
    snapshots->baselines = baselines;
    choose_players(snapshots, phase);
    fh_thread_pool_run(snapshots->pool, capture_pawns, snapshots, match->sim.pawns.count);
    fh_pawn_grid_sort(&baselines->grid, match->sim.pawns.count);
    fh_body_history_capture(&baselines->bodies, match, baselines->sequence);
    order_players(snapshots);
    fh_thread_pool_run(snapshots->pool, build_snapshots, snapshots, snapshots->due_count);
    post_snapshots(snapshots);
}

void fh_snapshots_send(fh_snapshots *snapshots) {
    FH_ASSERT(snapshots->match->sim.removed_count == 0);
    for (int i = 0; i < snapshots->phase_count; i++) {
        fh_snapshot_phase *phase = &snapshots->phases[i];
        if (!phase->is_due) {
            continue;
        }
        if (phase->player_count > 0) {
            send_phase(snapshots, phase);
        } else {
            phase->relevant_pairs = 0;
        }
        fh_body_history_reset_groups(&phase->baselines.bodies);
        phase->is_due = false;
    }
}
