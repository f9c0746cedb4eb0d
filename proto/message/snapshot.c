#include "proto/message/snapshot.h"

#include "proto/message/control.h"
#include "shared/schema/registry.h"

#include <string.h>

enum { AGE_BITS = 8, CALM_BITS = 8, MAX_TICKS_APART = 1 << 20 };

_Static_assert(FH_MAX_EXTERNAL_TICKS <= 1 << CALM_BITS, "a recent disturbance can be placed");

#define ANY_NUMBER                                                                                 \
    { .min = INT32_MIN, .max = INT32_MAX, .bits = 32 }
#define FLAG                                                                                       \
    { .max = 1, .bits = 1 }
#define ANY_VECTOR ANY_NUMBER, ANY_NUMBER, ANY_NUMBER

static const fh_word external_words[] = {ANY_NUMBER, ANY_NUMBER, FLAG,       FLAG,
                                         ANY_VECTOR, ANY_NUMBER, ANY_VECTOR, ANY_VECTOR,
                                         ANY_NUMBER, FLAG,       ANY_NUMBER, ANY_NUMBER};
_Static_assert(FH_COUNT(external_words) * sizeof(int32_t) == sizeof(fh_external_tick),
               "every word of fh_external_tick has a range");
static const fh_delta_code external_code = {
    {external_words, FH_COUNT(external_words)}, 2, {5, 9, 13}};

void fh_code_snapshot_head(fh_stream *stream, fh_snapshot *snapshot) {
    snapshot->epoch = (uint8_t)fh_code_bits(stream, snapshot->epoch, FH_NIBBLE_BITS);
    snapshot->low_sequence = (uint16_t)fh_code_bits(stream, snapshot->low_sequence, 16);
    snapshot->age = (uint8_t)fh_code_bits(stream, snapshot->age, AGE_BITS);
}

static fh_pawn_id code_pawn(fh_stream *stream, fh_pawn_id pawn) {
    uint32_t low = fh_code_bits(stream, pawn, FH_SLOT_BITS);
    int reuses = fh_code_count(stream, (int)(pawn >> FH_SLOT_BITS), INT32_MAX >> FH_SLOT_BITS);
    fh_stream_require(stream, low != 0);
    return (uint32_t)reuses << FH_SLOT_BITS | low;
}

static void code_sequence_and_tick(fh_stream *stream, const fh_snapshot_summary *baseline,
                                   fh_snapshot *snapshot) {
    if (baseline) {
        int ticks = (int)(snapshot->tick - baseline->tick);
        int changes = (int)(snapshot->revision - baseline->revision);
        int skipped = (int)(baseline->serial + snapshot->age - snapshot->serial);
        snapshot->sequence = baseline->sequence + snapshot->age;
        snapshot->serial = baseline->serial + snapshot->age -
                           (uint64_t)fh_code_count(stream, skipped, snapshot->age - 1);
        snapshot->tick = baseline->tick + (fh_tick)fh_code_count(stream, ticks, MAX_TICKS_APART);
        snapshot->revision =
            baseline->revision + (uint32_t)fh_code_count(stream, changes, INT32_MAX);
        snapshot->pawn = baseline->pawn;
    } else {
        snapshot->sequence = fh_code_wide(stream, snapshot->sequence);
        snapshot->serial = fh_code_wide(stream, snapshot->serial);
        snapshot->tick = fh_code_wide(stream, snapshot->tick);
        snapshot->revision = (uint32_t)fh_code_wide(stream, snapshot->revision);
        snapshot->pawn = code_pawn(stream, snapshot->pawn);
    }
    snapshot->interval_ticks = fh_code_count(stream, snapshot->interval_ticks, FH_MAX_TICK_RATE);
    snapshot->dilation = fh_code_dilation(stream, snapshot->dilation);
    fh_stream_require(stream, (uint16_t)snapshot->sequence == snapshot->low_sequence &&
                                  snapshot->sequence > 0 &&
                                  snapshot->sequence < 2 * FH_MAX_START_TICK &&
                                  snapshot->tick < 2 * FH_MAX_START_TICK);
}

static fh_tick code_tick_near(fh_stream *stream, fh_tick tick, fh_tick near) {
    return near + (fh_tick)fh_code_signed(stream, (int32_t)fh_ticks_between(near, tick));
}

static void code_ack(fh_stream *stream, fh_tick tick, fh_input_ack *ack) {
    ack->any = fh_code_flag(stream, ack->any);
    if (!ack->any) {
        return;
    }
    ack->generation = (uint8_t)fh_code_bits(stream, ack->generation, FH_NIBBLE_BITS);
    ack->has_newest = fh_code_flag(stream, ack->has_newest);
    if (ack->has_newest) {
        ack->newest = code_tick_near(stream, ack->newest, tick);
        ack->echo = code_tick_near(stream, ack->echo, ack->newest);
        ack->echo_held = fh_code_count(stream, ack->echo_held, INT32_MAX);
    }
    ack->has_sample = fh_code_flag(stream, ack->has_sample);
    if (ack->has_sample) {
        ack->sample = code_tick_near(stream, ack->sample, tick);
        ack->sample_early = fh_code_signed(stream, ack->sample_early);
    }
}

static void code_event_data(fh_stream *stream, const fh_codecs *codecs, fh_step_event *event) {
    if (stream->reading) {
        memset(event->data, 0, sizeof event->data);
    }
    if (event->type < codecs->event_types && codecs->events[event->type].layout.count > 0) {
        fh_code_delta(stream, &codecs->events[event->type], NULL, event->data);
    }
}

void fh_code_event(fh_stream *stream, const fh_codecs *codecs, fh_tick now, fh_timed_event *timed) {
    int type_bits = fh_bits_for((uint64_t)codecs->event_types - 1);
    int ago = fh_code_count(stream, (int)(now - 1 - timed->tick), FH_MAX_EXTERNAL_TICKS);
    timed->tick = now - 1 - (fh_tick)ago;
    timed->event.type = (uint8_t)fh_code_bits(stream, timed->event.type, type_bits);
    timed->event.occurrence = (uint8_t)fh_code_bits(stream, timed->event.occurrence, 8);
    timed->event.value = fh_code_signed(stream, timed->event.value);
    fh_stream_require(stream, timed->event.type < codecs->event_types && (fh_tick)ago < now);
    code_event_data(stream, codecs, &timed->event);
}

static void code_events(fh_stream *stream, const fh_codecs *codecs, fh_snapshot *snapshot,
                        fh_event_span *span) {
    span->count = fh_code_count(stream, span->count, FH_MAX_PAWN_EVENTS);
    if (stream->reading) {
        fh_stream_require(stream, snapshot->event_count + span->count <= FH_MAX_SNAPSHOT_EVENTS);
        *span = (fh_event_span){snapshot->event_count, stream->failed ? 0 : span->count};
        snapshot->event_count += span->count;
    }
    bool may_be_of_objects = codecs->stepping && span == &snapshot->own_events;
    for (int i = 0; i < span->count; i++) {
        fh_timed_event *timed = &snapshot->events[span->first + i];
        fh_code_event(stream, codecs, snapshot->tick, timed);
        bool has_key = may_be_of_objects && fh_code_flag(stream, timed->object != 0);
        uint32_t key =
            has_key ? fh_code_bits(stream, timed->object >> FH_KEY_BITS, FH_KEY_BITS) : 0;
        timed->object = fh_id_of_key((int32_t)key);
    }
}

static void code_orders(fh_stream *stream, const fh_codecs *codecs, fh_tick from,
                        fh_external_window *externals) {
    externals->order_count = fh_code_count(stream, externals->order_count, FH_MAX_EXTERNAL_ORDERS);
    /* Those that come in numbers, such as a shotgun's wounds, are much alike. */
    int32_t last[sizeof(fh_packed_order) / sizeof(int32_t)] = {0};
    for (int i = 0; i < externals->order_count; i++) {
        fh_scheduled_order *order = &externals->orders[i];
        from += (fh_tick)fh_code_count(stream, (int)(order->tick - from), MAX_TICKS_APART);
        order->tick = from;
        int32_t words[sizeof order->order / sizeof(int32_t)];
        memcpy(words, &order->order, sizeof words);
        bool is_alike = i > 0 && fh_code_flag(stream, words[0] == last[0]);
        fh_code_delta(stream, &codecs->order, is_alike ? last : NULL, words);
        memcpy(last, words, sizeof words);
        memcpy(&order->order, words, sizeof words);
    }
}

static void code_externals(fh_stream *stream, const fh_codecs *codecs, fh_tick tick,
                           fh_external_window *externals) {
    externals->count = fh_code_count(stream, externals->count, FH_MAX_EXTERNAL_TICKS);
    fh_stream_require(stream, (fh_tick)externals->count <= tick);
    const int32_t *last_external = NULL;
    const int32_t *last_command = NULL;
    for (int i = 0; i < externals->count; i++) {
        fh_code_delta(stream, &external_code, last_external, externals->ticks[i].words);
        last_external = externals->ticks[i].words;
        if (externals->ticks[i].substituted) {
            fh_code_delta(stream, &codecs->command, last_command, externals->commands[i].words);
            last_command = externals->commands[i].words;
        }
    }
    code_orders(stream, codecs, tick - (fh_tick)externals->count, externals);
}

fh_bodies_context fh_bodies_context_of(const fh_snapshot_past *past, const fh_snapshot *snapshot) {
    return (fh_bodies_context){&past->bodies, snapshot->sequence, snapshot->age, snapshot->pawn,
                               snapshot->state.core.position};
}

static void code_own_bodies(fh_stream *stream, const fh_snapshot_past *past,
                            fh_snapshot *snapshot) {
    fh_bodies_context context = fh_bodies_context_of(past, snapshot);
    fh_external_window *externals = &snapshot->externals;
    fh_code_predicted_bodies(stream, &context, &snapshot->bodies);
    externals->has_bodies =
        snapshot->bodies.are_present && fh_code_flag(stream, externals->has_bodies);
    for (int i = 0; externals->has_bodies && i < externals->count && !stream->failed; i++) {
        fh_code_body_input(stream, &context, &snapshot->bodies,
                           i > 0 ? &externals->bodies[i - 1] : NULL, &externals->bodies[i]);
    }
}

static void code_changes(fh_stream *stream, const fh_snapshot_summary *baseline,
                         fh_snapshot *snapshot) {
    fh_repeated_changes *changes = &snapshot->changes;
    changes->after = baseline ? baseline->revision : snapshot->revision;
    changes->count = changes->after == snapshot->revision
                         ? 0
                         : fh_code_count(stream, changes->count, FH_MAX_SNAPSHOT_CHANGES);
    for (int i = 0, at = 0; i < changes->count; i++) {
        changes->sizes[i] =
            fh_code_count(stream, changes->sizes[i], FH_MAX_SNAPSHOT_CHANGE_BYTES - at);
        for (int end = at + changes->sizes[i]; at < end; at++) {
            changes->bytes[at] = (uint8_t)fh_code_bits(stream, changes->bytes[at], 8);
        }
    }
}

/* Whole, since most live too briefly to be in a baseline, and since their size is then certain. */
void fh_code_stepped(fh_stream *stream, const fh_rules *rules, fh_stepped_state *state) {
    if (stream->reading) {
        *state = (fh_stepped_state){0};
    }
    int type_bits = fh_bits_for((uint64_t)rules->kind_count[FH_KIND_OBJECT] - 1);
    state->type = (int32_t)fh_code_bits(stream, (uint32_t)state->type, type_bits);
    state->key = (int32_t)fh_code_bits(stream, (uint32_t)state->key, FH_KEY_BITS);
    state->events = (int32_t)fh_code_bits(stream, (uint32_t)state->events, 8);
    fh_layout layout = fh_stepped_layout(rules, state->type);
    for (int i = 0; i < layout.count; i++) {
        uint32_t least = (uint32_t)layout.words[i].min;
        uint32_t above =
            fh_code_bits(stream, (uint32_t)state->words[i] - least, layout.words[i].bits);
        state->words[i] = (int32_t)(least + above);
    }
    fh_stream_require(stream, !stream->reading || fh_stepped_is_valid(rules, state));
}

static void code_own_objects(fh_stream *stream, const fh_rules *rules, fh_snapshot *snapshot) {
    fh_stepped_set *objects = &snapshot->objects;
    objects->count = fh_code_count(stream, objects->count, FH_MAX_PREDICTED_OBJECTS);
    for (int i = 0; i < objects->count; i++) {
        fh_code_stepped(stream, rules, &objects->items[i]);
        fh_stream_require(stream, objects->items[i].key != 0);
    }
    fh_tick calm = snapshot->tick - snapshot->disturbed_until;
    bool is_recent =
        fh_code_flag(stream, snapshot->disturbed_until > 0 && calm < FH_MAX_EXTERNAL_TICKS);
    calm = is_recent ? fh_code_bits(stream, (uint32_t)calm, CALM_BITS) : FH_MAX_EXTERNAL_TICKS;
    snapshot->disturbed_until = snapshot->tick > calm ? snapshot->tick - calm : 0;
}

static void code_exact(fh_stream *stream, const fh_snapshot_past *past, bool in_baseline,
                       fh_pawn_id pawn, fh_state *state) {
    const int32_t *baseline = NULL;
    if (in_baseline) {
        baseline = past->baseline ? past->exact(past->user, past->baseline->sequence, pawn) : NULL;
        fh_stream_require(stream, baseline != NULL);
    }
    fh_code_delta(stream, &past->codecs->state, baseline, state->words);
}

void fh_code_snapshot_own(fh_stream *stream, const fh_snapshot_past *past, fh_snapshot *snapshot) {
    if (stream->reading) {
        snapshot->event_count = 0;
    }
    code_sequence_and_tick(stream, past->baseline, snapshot);
    code_ack(stream, snapshot->tick, &snapshot->ack);
    code_exact(stream, past, past->baseline != NULL, snapshot->pawn, &snapshot->state);
    code_events(stream, past->codecs, snapshot, &snapshot->own_events);
    code_externals(stream, past->codecs, snapshot->tick, &snapshot->externals);
    code_changes(stream, past->baseline, snapshot);
    if (past->codecs->stepping) {
        code_own_objects(stream, past->codecs->stepping, snapshot);
    }
    code_own_bodies(stream, past, snapshot);
}

void fh_code_predicted_remotes(fh_stream *stream, const fh_snapshot_past *past,
                               fh_snapshot *snapshot) {
    snapshot->predicted_count =
        fh_code_count(stream, snapshot->predicted_count, FH_MAX_PREDICTED_REMOTES);
    if (snapshot->predicted_count > 0) {
        snapshot->are_remotes_redacted = fh_code_flag(stream, snapshot->are_remotes_redacted);
    }
    for (int i = 0; i < snapshot->predicted_count; i++) {
        fh_predicted_remote *remote = &snapshot->predicted_remotes[i];
        remote->pawn = code_pawn(stream, remote->pawn);
        remote->in_baseline = fh_code_flag(stream, remote->in_baseline);
        code_exact(stream, past, remote->in_baseline, remote->pawn, &remote->state);
        fh_code_delta(stream, &past->codecs->command, NULL, remote->command.words);
        remote->coming_count = fh_code_count(stream, remote->coming_count, FH_MAX_COMING_COMMANDS);
        if (remote->coming_count > 0) {
            fh_code_series(stream, &past->codecs->command, remote->command.words, remote->coming,
                           remote->coming_count);
        }
    }
}

void fh_code_gone(fh_stream *stream, fh_snapshot *snapshot) {
    snapshot->gone_count = fh_code_count(stream, snapshot->gone_count, FH_MAX_GONE);
    for (int i = 0; i < snapshot->gone_count; i++) {
        snapshot->gone[i] = (uint16_t)fh_code_bits(stream, snapshot->gone[i], FH_SLOT_BITS);
        fh_stream_require(stream, snapshot->gone[i] < FH_MAX_PAWNS);
    }
}

/* How far the list of remote updates has come. */
typedef struct update_cursor {
    int next_listed; /* the first place in the baseline whose slot is `next_slot` or above */
    int next_slot;
    int unlisted_age; /* the last that was spelled out */
} update_cursor;

enum { NEXT_LISTED, UNLISTED /* larger codes skip some of the baseline's */ };

static void code_unlisted(fh_stream *stream, update_cursor *at, fh_remote_update *update) {
    int skipped =
        fh_code_count(stream, update->slot - at->next_slot, FH_MAX_PAWNS - 1 - at->next_slot);
    update->slot = (uint16_t)(at->next_slot + skipped);
    int64_t age = (int64_t)at->unlisted_age +
                  fh_code_signed(stream, update->predictor.age - at->unlisted_age);
    fh_stream_require(stream, age >= 0 && age <= UINT8_MAX);
    at->unlisted_age = update->predictor.age = (uint8_t)age;
    update->named = age == 0 && fh_code_flag(stream, update->named);
    if (update->named) {
        fh_code_text(stream, update->name, FH_MAX_PLAYER_NAME_BYTES);
    }
}

/* Its slot and its age. Both take one bit for the pawn that comes next in the baseline. */
static void code_identity(fh_stream *stream, const fh_snapshot_summary *baseline, uint8_t age,
                          update_cursor *at, fh_remote_update *update) {
    int count = baseline->slot_count;
    int place = at->next_listed;
    while (!stream->reading && place < count && baseline->updated[place].slot < update->slot) {
        place++;
    }
    bool listed = place < count && baseline->updated[place].slot == update->slot &&
                  update->predictor.age == age;
    int code = place == at->next_listed ? NEXT_LISTED : UNLISTED + place - at->next_listed;
    code = fh_code_count(stream, listed ? code : UNLISTED, FH_MAX_REMOTE_UPDATES);
    place = at->next_listed + (code == NEXT_LISTED ? 0 : code - UNLISTED);
    if (code == UNLISTED) {
        code_unlisted(stream, at, update);
    } else if (place < count) {
        update->slot = baseline->updated[place].slot;
        update->predictor.age = age;
        update->named = false;
    } else {
        stream->failed = true;
    }
    while (place < count && baseline->updated[place].slot <= update->slot) {
        place++;
    }
    at->next_listed = place;
    at->next_slot = update->slot + 1;
}

void fh_code_remote_updates(fh_stream *stream, const fh_snapshot_past *past,
                            fh_snapshot *snapshot) {
    static const fh_snapshot_summary none;
    const fh_snapshot_summary *baseline = past->baseline ? past->baseline : &none;
    int listed = baseline->slot_count;
    int64_t count = (int64_t)listed + fh_code_signed(stream, snapshot->update_count - listed);
    fh_stream_require(stream, count >= 0 && count <= FH_MAX_REMOTE_UPDATES);
    snapshot->update_count = stream->failed ? 0 : (int)count;
    update_cursor at = {.unlisted_age = snapshot->age};
    for (int i = 0; i < snapshot->update_count; i++) {
        fh_remote_update *update = &snapshot->updates[i];
        code_identity(stream, baseline, snapshot->age, &at, update);
        if (stream->reading && !stream->failed && update->predictor.age > 0) {
            fh_stream_require(stream, past->predictor(past->user, snapshot->sequence, update->slot,
                                                      &update->predictor));
        }
        if (stream->failed) {
            return;
        }
        fh_code_coarse(stream, past->codecs, &update->predictor, update->coarse);
        fh_stream_require(stream, !stream->reading ||
                                      fh_slot_of(fh_coarse_pawn(past->codecs, update->coarse)) ==
                                          update->slot);
    }
}

void fh_code_remote_events(fh_stream *stream, const fh_codecs *codecs, fh_snapshot *snapshot) {
    int count = snapshot->update_count;
    for (int i = 0; stream->reading && i < count; i++) {
        snapshot->updates[i].events = (fh_event_span){0};
    }
    for (int at = 0; at < count && !stream->failed; at++) {
        int next = at;
        while (!stream->reading && next < count && snapshot->updates[next].events.count == 0) {
            next++;
        }
        if (!fh_code_flag(stream, next < count)) {
            return;
        }
        at += fh_code_count(stream, next - at, count - 1 - at);
        code_events(stream, codecs, snapshot, &snapshot->updates[at].events);
    }
}

void fh_code_snapshot_others(fh_stream *stream, const fh_snapshot_past *past,
                             fh_snapshot *snapshot) {
    fh_code_predicted_remotes(stream, past, snapshot);
    fh_code_gone(stream, snapshot);
    fh_code_remote_updates(stream, past, snapshot);
    fh_code_remote_events(stream, past->codecs, snapshot);
    fh_bodies_context context = fh_bodies_context_of(past, snapshot);
    fh_code_other_bodies(stream, &context, &snapshot->bodies);
}

void fh_snapshot_summarise(const fh_snapshot *snapshot, fh_snapshot_summary *summary) {
    summary->sequence = snapshot->sequence;
    summary->tick = snapshot->tick;
    summary->serial = snapshot->serial;
    summary->revision = snapshot->revision;
    summary->pawn = snapshot->pawn;
    summary->slot_count = snapshot->update_count;
    for (int i = 0; i < snapshot->update_count; i++) {
        const fh_remote_update *update = &snapshot->updates[i];
        summary->updated[i] = (struct fh_updated_slot){update->slot, update->predictor.age};
    }
    summary->predicted_count = snapshot->predicted_count;
    for (int i = 0; i < snapshot->predicted_count; i++) {
        summary->predicted_remotes[i] = snapshot->predicted_remotes[i].pawn;
    }
}

int fh_summary_slot(const fh_snapshot_summary *summary, int slot) {
    int low = 0;
    for (int high = summary->slot_count; low < high;) {
        int middle = (low + high) / 2;
        if (summary->updated[middle].slot < slot) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < summary->slot_count && summary->updated[low].slot == slot ? low : -1;
}

int fh_summary_predicted_remote(const fh_snapshot_summary *summary, fh_pawn_id pawn) {
    for (int i = 0; i < summary->predicted_count; i++) {
        if (summary->predicted_remotes[i] == pawn) {
            return i;
        }
    }
    return -1;
}
