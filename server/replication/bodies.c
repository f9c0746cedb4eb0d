#include "server/replication/bodies.h"

#include <stdlib.h>

/* Sleepers that the player has yet to acknowledge are predicted only so many at a time. */
enum { MOST_NEW_SLEEPERS = 12 };
/* Of the count before the other bodies' updates, at the most. */
enum { COUNT_BITS = 13 };

/* A body that is predicted counts as this much nearer, so that it does not come and go. */
static const float hysteresis = 2;
/* The reach of prediction grows by how far the pawn and the body may close in this time. */
static const float lookahead_seconds = 0.5F, longest_lookahead = 32;
/* Another's vehicle is guessed at badly, and jumps far between the clocks. So it is predicted only
 * if it is about to come this near. */
static const float driven_reach = 1;
/* A moving body is not extrapolated far, so it needs more updates than a far pawn does. */
static const float least_moving_weight = 0.5F;

typedef struct body_entry {
    fh_interest interest; /* its `since` is 0 while the player needs no news of it */
    bool is_in_view, is_acked_exactly;
} body_entry;

typedef struct fh_sent_bodies {
    uint64_t sequence;
    fh_body_ids predicted;
    int update_count;
    uint16_t updated[FH_MAX_PREDICTED_BODIES + FH_MAX_BODY_UPDATES]; /* twice the id, +1 if exact */
} fh_sent_bodies;

void fh_body_viewer_free(fh_body_viewer *viewer) {
    free(viewer->entries.items);
    free(viewer->sent);
    *viewer = (fh_body_viewer){0};
}

static body_entry *entry_of(const fh_body_viewer *viewer, fh_body_id body) {
    return (body_entry *)viewer->entries.items + body - 1;
}

static const fh_body_record *record_of(const fh_body_builder *builder, fh_body_id body) {
    return fh_body_record_of(&builder->baselines->bodies, body);
}

static const fh_sent_bodies *find_sent(const fh_body_viewer *viewer, const fh_baselines *baselines,
                                       uint64_t sequence) {
    const fh_sent_bodies *sent =
        viewer->sent ? &viewer->sent[fh_baseline_place(baselines, sequence)] : NULL;
    return sent && sequence > 0 && sent->sequence == sequence ? sent : NULL;
}

void fh_body_viewer_acknowledge(fh_body_viewer *viewer, const fh_baselines *baselines,
                                uint64_t sequence) {
    const fh_sent_bodies *sent = find_sent(viewer, baselines, sequence);
    for (int i = 0; sent && i < sent->update_count; i++) {
        body_entry *entry = entry_of(viewer, sent->updated[i] / 2);
        if (fh_interest_acknowledge(&entry->interest, sequence, 0)) {
            entry->is_acked_exactly = sent->updated[i] % 2;
        }
    }
}

/* ---- Ranking ---- */

static bool is_known(const body_entry *entry, const fh_body_record *record) {
    return entry->interest.acked >= record->changed &&
           (entry->is_acked_exactly || !fh_body_sleeps(&record->state));
}

static fh_vec3 velocity_of(const fh_body_record *record) {
    return fh_unpack_vec(record->state.velocity, FH_BODY_SPEED_UNITS);
}

/* The least gap between a body and a point within the lookahead, if both keep their courses. */
static float nearest_approach(const fh_body_record *record, fh_point point, fh_vec3 velocity) {
    fh_vec3 apart = fh_between(point, record->state.pose.position);
    fh_vec3 closing = fh_sub(velocity, velocity_of(record));
    float seconds = fh_dot(apart, closing) / fh_max(fh_dot(closing, closing), 1e-6F);
    return fh_length(fh_add_scaled(apart, closing, -fh_clamp(seconds, 0, lookahead_seconds))) -
           record->reach;
}

static void follow(fh_body_builder *builder, fh_body_id body, float distance, float elapsed) {
    const fh_baselines *baselines = builder->baselines;
    const fh_body_record *record = record_of(builder, body);
    body_entry *entry = entry_of(builder->viewer, body);
    bool is_in_view = record->exists && fh_is_in_view(distance, baselines->match->def.view_distance,
                                                      entry->is_in_view);
    if (is_in_view != entry->is_in_view) {
        /* The world itself tells of a removal. */
        *entry = (body_entry){fh_interest_begin(record->exists ? baselines->sequence : 0, 0),
                              is_in_view};
    }
    if (is_in_view ? is_known(entry, record) : !entry->interest.since || entry->interest.acked) {
        return;
    }
    float least = fh_body_sleeps(&record->state) ? FH_LEAST_WEIGHT : least_moving_weight;
    entry->interest.priority += elapsed * fh_weight_at(baselines->match, distance, least);
    if (fh_interest_is_due(&entry->interest)) {
        builder->due[builder->due_count++] = fh_rank_of(entry->interest.priority, body);
    }
}

static int by_rank(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static void rank(fh_body_builder *builder, float elapsed) {
    const fh_baselines *baselines = builder->baselines;
    const fh_body_viewer *viewer = builder->viewer;
    const fh_core_state *core = &builder->own->sim.state.core;
    const fh_sent_bodies *last = find_sent(viewer, baselines, viewer->sent_sequence);
    fh_point eye = fh_match_viewpoint(baselines->match, builder->own);
    fh_body_id base = fh_body_of_solid(core->base);
    base = base <= viewer->entries.count ? base : 0;
    fh_vec3 velocity = fh_unpack_vec(core->velocity, FH_SPEED_UNITS);
    velocity = base ? fh_add(velocity, velocity_of(record_of(builder, base))) : velocity;
    const float speed = fh_length(velocity), own_reach = base ? record_of(builder, base)->reach : 0;
    for (fh_body_id id = 1; id <= viewer->entries.count; id++) {
        const fh_body_record *record = record_of(builder, id);
        float distance =
            fh_max(fh_length(fh_between(eye, record->state.pose.position)) - record->reach, 0);
        follow(builder, id, distance, elapsed);
        if (core->watching || !entry_of(viewer, id)->is_in_view ||
            distance > FH_BODY_PREDICTION_REACH + hysteresis + longest_lookahead) {
            continue;
        }
        float lookahead =
            fh_min((speed + fh_length(velocity_of(record))) * lookahead_seconds, longest_lookahead);
        float handicap = last && fh_body_ids_hold(&last->predicted, id) ? 0 : hysteresis;
        bool passes_by = record->driver && id != base &&
                         nearest_approach(record, eye, velocity) + handicap >
                             own_reach + driven_reach + hysteresis;
        distance += handicap;
        if (!passes_by && distance <= FH_BODY_PREDICTION_REACH + hysteresis + lookahead) {
            builder->near[builder->near_count++] = fh_rank_of(id == base ? 0 : 1 + distance, id);
        }
    }
    if (builder->near_count > 1) {
        qsort(builder->near, (size_t)builder->near_count, sizeof *builder->near, by_rank);
    }
}

static bool past_update(void *user, uint64_t sequence, fh_body_id body, fh_body_update *update) {
    const fh_body_builder *builder = user;
    const fh_body_state *state = fh_body_history_at(&builder->baselines->bodies, sequence, body);
    *update = (fh_body_update){{body, {*state}}, FH_BODY_EXACT, .coarse = fh_coarsen_body(state)};
    return true;
}

fh_bodies_past fh_body_builder_begin(fh_body_builder *builder, uint64_t baseline, float elapsed) {
    const fh_baselines *baselines = builder->baselines;
    fh_body_viewer *viewer = builder->viewer;
    int count = baselines->bodies.records.count;
    if (count > 0 && !viewer->sent) {
        viewer->sent = calloc((size_t)baselines->window, sizeof *viewer->sent);
    }
    while (viewer->sent && viewer->entries.count < count &&
           fh_list_push(&viewer->entries, &(body_entry){0}, NULL)) {
    }
    builder->near_count = builder->due_count = 0;
    builder->out->are_present = count > 0 && viewer->entries.count == count;
    if (builder->out->are_present) {
        rank(builder, elapsed);
    }
    /* A snapshot with no bodies in it has predicted none. */
    static const fh_body_ids none;
    const fh_sent_bodies *sent = find_sent(viewer, baselines, baseline);
    const fh_body_ids *before = sent ? &sent->predicted : &none;
    return (fh_bodies_past){baseline ? before : NULL, past_update, NULL, builder};
}

/* ---- Choosing ---- */

static fh_body_update update_of(const fh_body_builder *builder, fh_body_id body,
                                fh_body_news news) {
    const fh_baselines *baselines = builder->baselines;
    const body_entry *entry = entry_of(builder->viewer, body);
    const fh_body_state *state = &record_of(builder, body)->state;
    uint64_t age = baselines->sequence - entry->interest.acked;
    bool has_baseline = entry->interest.acked && age < (uint64_t)baselines->window &&
                        (news == FH_BODY_COARSE || entry->is_acked_exactly) &&
                        fh_body_history_at(&baselines->bodies, entry->interest.acked, body);
    fh_body_update update = {{body, {*state}}, news, has_baseline ? (uint8_t)age : 0};
    if (news == FH_BODY_COARSE) {
        update.coarse = fh_coarsen_body(state);
    }
    return update;
}

static bool needs_no_update(const fh_body_builder *builder, fh_body_id body) {
    const fh_body_record *record = record_of(builder, body);
    return fh_body_sleeps(&record->state) && is_known(entry_of(builder->viewer, body), record);
}

static void choose(fh_body_builder *builder, fh_body_id body) {
    builder->is_chosen[body] = true;
    builder->out->predicted[builder->out->predicted_count++] =
        (fh_saved_body){body, {record_of(builder, body)->state}};
}

/* Returns how many it took, which is none unless there is room for all. */
static int choose_group(fh_body_builder *builder, fh_body_id first, int room) {
    int size = 0;
    for (fh_body_id id = first; id && size <= room; id = record_of(builder, id)->next) {
        const body_entry *entry = entry_of(builder->viewer, id);
        size += entry->is_in_view ? 1 : record_of(builder, id)->exists * (room + 1);
    }
    for (fh_body_id id = first; id && size <= room; id = record_of(builder, id)->next) {
        if (record_of(builder, id)->exists) {
            choose(builder, id);
        }
    }
    return size <= room ? size : 0;
}

/* Whether the player, from the snapshot before this, can repeat what became of a body. */
static bool can_replay(const fh_body_builder *builder, fh_body_id body) {
    const fh_baselines *baselines = builder->baselines;
    const fh_sent_bodies *last = find_sent(builder->viewer, baselines, baselines->sequence - 1);
    fh_body_id first = record_of(builder, body)->parent ? record_of(builder, body)->parent : body;
    const fh_body_record *group = record_of(builder, first);
    bool can =
        last && !group->is_disturbed && (!group->pawn || group->pawn == builder->own->sim.id);
    for (fh_body_id id = first; id && can; id = record_of(builder, id)->next) {
        can = record_of(builder, id)->exists && fh_body_ids_hold(&last->predicted, id);
    }
    return can;
}

static int by_id(const void *a, const void *b) {
    return ((const fh_saved_body *)a)->id - ((const fh_saved_body *)b)->id;
}

void fh_body_builder_choose(fh_body_builder *builder, int most_awake) {
    fh_snapshot_bodies *out = builder->out;
    int awake_room = most_awake,
        new_room = most_awake < MOST_NEW_SLEEPERS ? most_awake : MOST_NEW_SLEEPERS;
    out->predicted_count = out->update_count = 0;
    out->disturbed = 0;
    for (int i = 0; i < builder->near_count; i++) {
        fh_body_id id = fh_index_of_rank(builder->near[i]);
        const fh_body_record *record = record_of(builder, id);
        if (!builder->is_chosen[id] && (record->parent || !fh_body_sleeps(&record->state))) {
            awake_room -= choose_group(builder, record->parent ? record->parent : id, awake_room);
        }
    }
    for (int i = 0; i < builder->near_count && out->predicted_count < FH_MAX_PREDICTED_BODIES;
         i++) {
        fh_body_id id = fh_index_of_rank(builder->near[i]);
        const fh_body_record *record = record_of(builder, id);
        if (!record->parent && fh_body_sleeps(&record->state) &&
            (needs_no_update(builder, id) || new_room-- > 0)) {
            choose(builder, id);
        }
    }
    qsort(out->predicted, (size_t)out->predicted_count, sizeof *out->predicted, by_id);
    for (int i = 0; i < out->predicted_count; i++) {
        fh_body_id id = out->predicted[i].id;
        builder->is_chosen[id] = false;
        out->disturbed |= (uint64_t)!can_replay(builder, id) << i;
        if (!needs_no_update(builder, id)) {
            out->updates[out->update_count++] = update_of(builder, id, FH_BODY_EXACT);
        }
    }
    out->predicted_update_count = out->update_count;
}

static int bits_of(const fh_bodies_context *context, fh_body_update *update) {
    fh_stream measure = fh_stream_writer(NULL, 0);
    fh_code_body_update(&measure, context, update);
    return (int)fh_stream_bits_written(&measure);
}

int fh_body_builder_add_others(fh_body_builder *builder, const fh_bodies_context *context,
                               int room) {
    fh_snapshot_bodies *out = builder->out;
    if (builder->due_count == 0) {
        return out->are_present;
    }
    const fh_saved_bodies predicted = {out->predicted, out->predicted_count};
    fh_body_update *others = out->updates + out->predicted_update_count;
    int count = 0, bits = COUNT_BITS;
    int id_bits = 2 * fh_bits_for((uint64_t)builder->viewer->entries.count) - 1;
    qsort(builder->due, (size_t)builder->due_count, sizeof *builder->due, by_rank);
    for (int i = builder->due_count - 1; i >= 0 && count < FH_MAX_BODY_UPDATES; i--) {
        fh_body_id id = fh_index_of_rank(builder->due[i]);
        if (fh_saved_body_find(predicted, id)) {
            continue;
        }
        fh_body_news news =
            fh_body_sleeps(&record_of(builder, id)->state) ? FH_BODY_EXACT : FH_BODY_COARSE;
        others[count] = update_of(
            builder, id, entry_of(builder->viewer, id)->is_in_view ? news : FH_BODY_OUT_OF_VIEW);
        int more = id_bits + bits_of(context, &others[count]);
        if (bits + more > room) {
            break;
        }
        bits += more;
        count++;
    }
    qsort(others, (size_t)count, sizeof *others, by_id);
    out->update_count = out->predicted_update_count + count;
    fh_stream measure = fh_stream_writer(NULL, 0);
    fh_code_other_bodies(&measure, context, out);
    return (int)fh_stream_bits_written(&measure);
}

void fh_body_builder_end(fh_body_builder *builder, const fh_bodies_context *context,
                         fh_player_counts *counts) {
    fh_snapshot_bodies *out = builder->out;
    fh_body_viewer *viewer = builder->viewer;
    if (!out->are_present) {
        return;
    }
    fh_sent_bodies *sent = &viewer->sent[fh_baseline_place(builder->baselines, context->sequence)];
    viewer->sent_sequence = sent->sequence = context->sequence;
    sent->predicted = fh_predicted_body_ids(out);
    sent->update_count = out->update_count;
    for (int i = 0; i < out->update_count; i++) {
        fh_body_update *update = &out->updates[i];
        bool is_exact = update->news == FH_BODY_EXACT;
        sent->updated[i] = (uint16_t)(2 * update->saved.id + is_exact);
        fh_interest_sent(&entry_of(viewer, update->saved.id)->interest);
        if (update->news != FH_BODY_OUT_OF_VIEW) {
            *(is_exact ? &counts->exact_bodies : &counts->coarse_bodies) += 1;
            *(is_exact ? &counts->exact_body_bits : &counts->coarse_body_bits) +=
                (uint64_t)bits_of(context, update);
        }
    }
}
