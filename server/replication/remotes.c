#include "server/replication/remotes.h"

#include "shared/base/prefetch.h"

#include <string.h>

enum { EVENTS_AN_UPDATE = 16 };

/* A pawn becomes a predicted remote within the first distance, and stays one within the second. */
static const float prediction_reach = 8, prediction_exit = 10;

static int bits_in(const fh_stream *stream) {
    return (int)fh_stream_bits_written(stream);
}

/* Ranks the pawns that are near enough by their distance, and returns how many there are. */
static int rank_candidates(fh_snapshot_builder *builder) {
    const fh_viewer *viewer = builder->viewer;
    const fh_sent_snapshot *last = fh_viewer_sent(viewer, viewer->sent_sequence);
    const fh_relevant_pawn *relevant = viewer->relevancy.pawns.items;
    int count = 0;
    for (int i = 0; viewer->predicted_wanted > 0 && i < viewer->relevancy.pawns.count; i++) {
        if (!relevant[i].leaving && relevant[i].distance <= prediction_exit &&
            (relevant[i].distance <= prediction_reach ||
             (last && fh_summary_predicted_remote(&last->summary, relevant[i].pawn) >= 0))) {
            builder->ranks[count++] = fh_rank_of(relevant[i].distance, relevant[i].slot);
        }
    }
    return count;
}

static void describe_predicted(const fh_match *match, const fh_match_pawn *pawn,
                               fh_predicted_remote *remote) {
    remote->pawn = pawn->sim.id;
    remote->state = pawn->sim.state;
    remote->command = pawn->sim.command;
    remote->coming_count =
        pawn->player
            ? fh_input_buffer_peek(&pawn->player->inputs, remote->coming, FH_MAX_COMING_COMMANDS)
            : 0;
    if (!match->def.reveal_state) {
        const fh_redaction *redaction = &match->codecs.redaction;
        fh_redact_state(redaction, &remote->state);
        fh_redact_command(redaction, &remote->command);
        for (int i = 0; i < remote->coming_count; i++) {
            fh_redact_command(redaction, &remote->coming[i]);
        }
    }
}

void fh_write_predicted_remotes(fh_snapshot_builder *builder, fh_stream *stream, int limit) {
    const fh_match *match = builder->baselines->match;
    fh_snapshot *snapshot = &builder->snapshot;
    const fh_snapshot_summary *baseline = builder->past.baseline;
    int candidates = rank_candidates(builder);
    int wanted = builder->viewer->predicted_wanted;
    snapshot->predicted_count = candidates < wanted ? candidates : wanted;
    for (int i = 0; i < snapshot->predicted_count; i++) {
        uint64_t nearest = fh_select_rank(builder->ranks + i, candidates - i, 0);
        fh_predicted_remote *remote = &snapshot->predicted_remotes[i];
        describe_predicted(match, match->slots[fh_index_of_rank(nearest)], remote);
        remote->in_baseline =
            baseline && fh_summary_predicted_remote(baseline, remote->pawn) >= 0 &&
            fh_baseline_has_exact(builder->baselines, baseline->sequence, fh_slot_of(remote->pawn));
    }
    snapshot->are_remotes_redacted = !match->def.reveal_state;
    for (fh_stream start = *stream;; snapshot->predicted_count--, *stream = start) {
        fh_code_predicted_remotes(stream, &builder->past, snapshot);
        if (bits_in(stream) <= limit || snapshot->predicted_count == 0) {
            return;
        }
    }
}

/* Lists those that are gone, and returns how many of the rest are due. */
static int find_due(fh_snapshot_builder *builder) {
    fh_snapshot *snapshot = &builder->snapshot;
    const fh_list *all = &builder->viewer->relevancy.pawns;
    fh_relevant_pawn *relevant = all->items;
    int count = 0;
    snapshot->gone_count = 0;
    for (int i = 0; i < all->count; i++) {
        builder->due[count] = &relevant[i];
        count += !relevant[i].leaving && fh_interest_is_due(&relevant[i].interest);
        if (relevant[i].leaving && snapshot->gone_count < FH_MAX_GONE) {
            snapshot->gone[snapshot->gone_count++] = relevant[i].slot;
        }
    }
    return count;
}

/* The most urgent `count` of those that are due, in order of their slots. */
static void choose(fh_snapshot_builder *builder, int due, int count) {
    uint64_t least = 0;
    if (count > 0 && count < due) {
        for (int i = 0; i < due; i++) {
            builder->ranks[i] = fh_rank_of(builder->due[i]->interest.priority, i);
        }
        least = fh_select_rank(builder->ranks, due, due - count);
    }
    for (int i = 0, chosen = 0; chosen < count; i++) {
        builder->chosen[chosen] = builder->due[i];
        chosen += fh_rank_of(builder->due[i]->interest.priority, i) >= least;
    }
}

/* Points the update at the states that it is coded from. */
static void choose_baseline(const fh_baselines *baselines, const fh_relevant_pawn *entry,
                            fh_remote_update *update) {
    int slot = entry->slot;
    uint64_t now = baselines->sequence, acked = entry->interest.acked;
    if (!acked || now - acked >= (uint64_t)baselines->window) {
        update->coarse = fh_baseline_coarse(baselines, now, slot);
        update->predictor = (fh_delta_predictor){0};
        return;
    }
    uint8_t age = (uint8_t)(now - acked);
    uint8_t gap = fh_usable_gap(age, entry->acked_age, baselines->window);
    if (baselines->summaries[slot].only_moved_since <= acked - gap) {
        FH_ASSERT(fh_has_only_moved(baselines, slot, acked, now));
        update->coarse = fh_baseline_move(baselines, now, slot);
        update->predictor =
            (fh_delta_predictor){age, gap, fh_baseline_move(baselines, acked, slot),
                                 fh_baseline_move(baselines, acked - gap, slot), true};
        fh_prefetch_line(update->predictor.older);
        fh_prefetch_line(update->coarse);
        return;
    }
    update->coarse = fh_baseline_coarse(baselines, now, slot);
    update->predictor = (fh_delta_predictor){age, gap, fh_baseline_coarse(baselines, acked, slot),
                                             fh_baseline_coarse(baselines, acked - gap, slot)};
    size_t bytes = fh_delta_bytes(&baselines->match->codecs.coarse);
    fh_prefetch(update->coarse, bytes);
    fh_prefetch(update->predictor.baseline, bytes);
    fh_prefetch(update->predictor.older, bytes);
}

static void describe(fh_snapshot_builder *builder, const fh_relevant_pawn *entry, int events,
                     fh_remote_update *update) {
    const fh_baselines *baselines = builder->baselines;
    const fh_match *match = baselines->match;
    int slot = entry->slot;
    update->slot = entry->slot;
    choose_baseline(baselines, entry, update);
    update->named = !entry->interest.acked;
    if (update->named) {
        memcpy(update->name, match->slots[slot]->name, sizeof update->name);
    }
    update->events = (fh_event_span){0};
    if (baselines->summaries[slot].events_until > entry->interest.events_from) {
        update->events =
            fh_match_recall_events(match, match->slots[slot], entry->interest.events_from, events,
                                   false, &builder->snapshot);
    }
}

/* Returns the bits that they took without their events. */
static int try_updates(fh_snapshot_builder *builder, fh_stream *stream, int due, int count,
                       int events) {
    fh_snapshot *snapshot = &builder->snapshot;
    choose(builder, due, count);
    snapshot->event_count = snapshot->own_events.count;
    snapshot->update_count = count;
    for (int i = 0; i < count; i++) {
        describe(builder, builder->chosen[i], events, &snapshot->updates[i]);
    }
    int start = bits_in(stream);
    fh_code_remote_updates(stream, &builder->past, snapshot);
    int bits = bits_in(stream) - start;
    fh_code_remote_events(stream, builder->past.codecs, snapshot);
    return bits;
}

/* How many are likely to fit, with a little to spare since a second try costs as much again. */
static int likely_to_fit(const fh_viewer *viewer, int room, int most) {
    int count = (int)(0.92F * (float)room / fh_max(viewer->bits_an_update, 1));
    count = count < 1 ? 1 : count;
    return count < most ? count : most;
}

void fh_write_remote_updates(fh_snapshot_builder *builder, fh_stream *stream, int limit,
                             int hard_limit) {
    fh_viewer *viewer = builder->viewer;
    int due = find_due(builder);
    fh_code_gone(stream, &builder->snapshot);
    const fh_stream start = *stream;
    int room = limit - bits_in(&start);
    int count =
        likely_to_fit(viewer, room, due < FH_MAX_REMOTE_UPDATES ? due : FH_MAX_REMOTE_UPDATES);
    int events = EVENTS_AN_UPDATE;
    int bits = try_updates(builder, stream, due, count, events);
    while (count > 0) {
        viewer->bits_an_update = (float)(bits_in(stream) - bits_in(&start)) / (float)count;
        if (bits_in(stream) <= (count == 1 ? hard_limit : limit)) {
            viewer->player->counts.remote_updates += (uint64_t)count;
            viewer->player->counts.remote_update_bits += (uint64_t)bits;
            break;
        }
        if (count == 1 && events > 1) {
            events /= 2; /* or one pawn's large events would hold up every update */
        } else {
            count = likely_to_fit(viewer, room, count - 1);
        }
        *stream = start;
        bits = try_updates(builder, stream, due, count, events);
    }
    for (int i = 0; i < count; i++) {
        fh_interest_sent(&builder->chosen[i]->interest);
        builder->chosen[i]->told = true;
    }
}
