#include "proto/message/snapshot.h"

#include "proto/message/control.h"

#include <string.h>

enum { AGE_BITS = 8, MAX_TICKS_APART = 1 << 20 };

#define ANY_NUMBER                                                                                 \
    { .min = INT32_MIN, .max = INT32_MAX, .bits = 32 }
#define FLAG                                                                                       \
    { .max = 1, .bits = 1 }

static const fh_word fed_words[] = {ANY_NUMBER, ANY_NUMBER, FLAG,      FLAG,
                                    ANY_NUMBER, ANY_NUMBER, ANY_NUMBER};
static const fh_delta_code fed_code = {{fed_words, FH_COUNT(fed_words)}, 2, {5, 9, 13}};

static void require(fh_stream *stream, bool condition) {
    stream->failed |= !condition;
}

void fh_code_snapshot_head(fh_stream *stream, fh_snapshot *snapshot) {
    snapshot->epoch = (uint8_t)fh_code_bits(stream, snapshot->epoch, FH_NIBBLE_BITS);
    snapshot->low_frame = (uint16_t)fh_code_bits(stream, snapshot->low_frame, 16);
    snapshot->age = (uint8_t)fh_code_bits(stream, snapshot->age, AGE_BITS);
}

static fh_pawn_id code_pawn(fh_stream *stream, fh_pawn_id pawn) {
    uint32_t low = fh_code_bits(stream, pawn, FH_SLOT_BITS);
    int reuses = fh_code_count(stream, (int)(pawn >> FH_SLOT_BITS), INT32_MAX >> FH_SLOT_BITS);
    require(stream, low != 0);
    return (uint32_t)reuses << FH_SLOT_BITS | low;
}

static void code_moment(fh_stream *stream, const fh_snapshot_summary *baseline,
                        fh_snapshot *snapshot) {
    if (baseline) {
        int ticks = (int)(snapshot->tick - baseline->tick);
        int changes = (int)(snapshot->revision - baseline->revision);
        snapshot->frame = baseline->frame + snapshot->age;
        snapshot->tick = baseline->tick + (fh_tick)fh_code_count(stream, ticks, MAX_TICKS_APART);
        snapshot->revision =
            baseline->revision + (uint32_t)fh_code_count(stream, changes, INT32_MAX);
        snapshot->pawn = baseline->pawn;
    } else {
        snapshot->frame = fh_code_wide(stream, snapshot->frame);
        snapshot->tick = fh_code_wide(stream, snapshot->tick);
        snapshot->revision = (uint32_t)fh_code_wide(stream, snapshot->revision);
        snapshot->pawn = code_pawn(stream, snapshot->pawn);
    }
    snapshot->interval_ticks = fh_code_count(stream, snapshot->interval_ticks, FH_MAX_TICK_RATE);
    require(stream, (uint16_t)snapshot->frame == snapshot->low_frame && snapshot->frame > 0 &&
                        snapshot->frame < 2 * FH_MAX_START_TICK &&
                        snapshot->tick < 2 * FH_MAX_START_TICK);
}

static fh_tick code_tick_near(fh_stream *stream, fh_tick tick, fh_tick near) {
    return near + (fh_tick)fh_code_signed(stream, (int32_t)fh_ticks_between(near, tick));
}

static void code_receipt(fh_stream *stream, fh_tick tick, fh_receipt *receipt) {
    receipt->any = fh_code_flag(stream, receipt->any);
    if (!receipt->any) {
        return;
    }
    receipt->generation = (uint8_t)fh_code_bits(stream, receipt->generation, FH_NIBBLE_BITS);
    receipt->has_newest = fh_code_flag(stream, receipt->has_newest);
    if (receipt->has_newest) {
        receipt->newest = code_tick_near(stream, receipt->newest, tick);
        receipt->newest_held = fh_code_count(stream, receipt->newest_held, INT32_MAX);
    }
    receipt->has_sample = fh_code_flag(stream, receipt->has_sample);
    if (receipt->has_sample) {
        receipt->sample = code_tick_near(stream, receipt->sample, tick);
        receipt->sample_early = fh_code_signed(stream, receipt->sample_early);
    }
}

void fh_code_events(fh_stream *stream, const fh_codecs *codecs, fh_snapshot *snapshot,
                    fh_event_span *span) {
    span->count = fh_code_count(stream, span->count, FH_MAX_PAWN_EVENTS);
    if (stream->reading) {
        require(stream, snapshot->event_count + span->count <= FH_MAX_SNAPSHOT_EVENTS);
        *span = (fh_event_span){snapshot->event_count, stream->failed ? 0 : span->count};
        snapshot->event_count += span->count;
    }
    int type_bits = fh_bits_for((uint64_t)codecs->event_types - 1);
    for (int i = 0; i < span->count; i++) {
        fh_timed_event *timed = &snapshot->events[span->first + i];
        int ago = fh_code_count(stream, (int)(snapshot->tick - 1 - timed->tick), FH_MAX_FEED_TICKS);
        timed->tick = snapshot->tick - 1 - (fh_tick)ago;
        timed->event.type = (uint8_t)fh_code_bits(stream, timed->event.type, type_bits);
        timed->event.occurrence = (uint8_t)fh_code_bits(stream, timed->event.occurrence, 8);
        timed->event.value = fh_code_signed(stream, timed->event.value);
        require(stream, timed->event.type < codecs->event_types && (fh_tick)ago < snapshot->tick);
    }
}

static void code_orders(fh_stream *stream, const fh_codecs *codecs, fh_tick from, fh_feed *feed) {
    feed->order_count = fh_code_count(stream, feed->order_count, FH_MAX_FEED_ORDERS);
    for (int i = 0; i < feed->order_count; i++) {
        fh_scheduled_order *order = &feed->orders[i];
        from += (fh_tick)fh_code_count(stream, (int)(order->tick - from), MAX_TICKS_APART);
        order->tick = from;
        int32_t words[sizeof order->order / sizeof(int32_t)];
        memcpy(words, &order->order, sizeof words);
        fh_code_delta(stream, &codecs->order, NULL, words);
        memcpy(&order->order, words, sizeof words);
    }
}

static void code_feed(fh_stream *stream, const fh_codecs *codecs, fh_tick tick, fh_feed *feed) {
    feed->count = fh_code_count(stream, feed->count, FH_MAX_FEED_TICKS);
    require(stream, (fh_tick)feed->count <= tick);
    const int32_t *last_fed = NULL;
    const int32_t *last_command = NULL;
    for (int i = 0; i < feed->count; i++) {
        fh_code_delta(stream, &fed_code, last_fed, feed->ticks[i].words);
        last_fed = feed->ticks[i].words;
        if (feed->ticks[i].substituted) {
            fh_code_delta(stream, &codecs->command, last_command, feed->commands[i].words);
            last_command = feed->commands[i].words;
        }
    }
    code_orders(stream, codecs, tick - (fh_tick)feed->count, feed);
}

static void code_exact(fh_stream *stream, const fh_snapshot_past *past, bool in_baseline,
                       fh_pawn_id pawn, fh_state *state) {
    const int32_t *baseline = NULL;
    if (in_baseline) {
        baseline = past->baseline ? past->exact(past->user, past->baseline->frame, pawn) : NULL;
        require(stream, baseline != NULL);
    }
    fh_code_delta(stream, &past->codecs->state, baseline, state->words);
}

void fh_code_snapshot_own(fh_stream *stream, const fh_snapshot_past *past, fh_snapshot *snapshot) {
    if (stream->reading) {
        snapshot->event_count = 0;
    }
    code_moment(stream, past->baseline, snapshot);
    code_receipt(stream, snapshot->tick, &snapshot->receipt);
    code_exact(stream, past, past->baseline != NULL, snapshot->pawn, &snapshot->state);
    fh_code_events(stream, past->codecs, snapshot, &snapshot->own_events);
    code_feed(stream, past->codecs, snapshot->tick, &snapshot->feed);
}

void fh_code_companion(fh_stream *stream, const fh_snapshot_past *past, fh_companion *companion) {
    companion->pawn = code_pawn(stream, companion->pawn);
    companion->in_baseline = fh_code_flag(stream, companion->in_baseline);
    code_exact(stream, past, companion->in_baseline, companion->pawn, &companion->state);
    fh_code_delta(stream, &past->codecs->command, NULL, companion->command.words);
}

static uint16_t code_slot(fh_stream *stream, uint16_t slot) {
    slot = (uint16_t)fh_code_bits(stream, slot, FH_SLOT_BITS);
    require(stream, slot < FH_MAX_PAWNS);
    return slot;
}

static void code_sighted(fh_stream *stream, const fh_snapshot_past *past, fh_snapshot *snapshot,
                         fh_sighting *sighting) {
    const int32_t *baseline = NULL;
    if (sighting->age > 0) {
        baseline = past->coarse(past->user, snapshot->frame - sighting->age, sighting->slot);
        require(stream, baseline != NULL);
    }
    fh_code_delta(stream, &past->codecs->coarse, baseline, sighting->coarse);
    require(stream, fh_slot_of(fh_coarse_pawn(past->codecs, sighting->coarse)) == sighting->slot);
    fh_code_events(stream, past->codecs, snapshot, &sighting->events);
}

static void code_unlisted(fh_stream *stream, const fh_snapshot_past *past, fh_snapshot *snapshot,
                          fh_sighting *sighting) {
    sighting->slot = code_slot(stream, sighting->slot);
    sighting->age = (uint8_t)fh_code_bits(stream, sighting->age, AGE_BITS);
    sighting->named = sighting->age == 0 && fh_code_flag(stream, sighting->named);
    if (sighting->named) {
        fh_code_text(stream, sighting->name, FH_MAX_PLAYER_NAME_BYTES);
    }
    code_sighted(stream, past, snapshot, sighting);
}

static bool is_listed(const fh_snapshot *snapshot, const fh_sighting *sighting) {
    return snapshot->age > 0 && sighting->age == snapshot->age;
}

void fh_code_sighting(fh_stream *stream, const fh_snapshot_past *past, fh_snapshot *snapshot,
                      fh_sighting *sighting) {
    (is_listed(snapshot, sighting) ? code_sighted : code_unlisted)(stream, past, snapshot,
                                                                   sighting);
}

/* A pawn that the baseline held costs one bit to name. Returns how many of those there are. */
static int code_listed(fh_stream *stream, const fh_snapshot_past *past, fh_snapshot *snapshot) {
    int count = 0;
    for (int i = 0; past->baseline && i < past->baseline->slot_count; i++) {
        fh_sighting *sighting = &snapshot->sightings[count];
        uint16_t slot = past->baseline->slots[i];
        if (fh_code_flag(stream, count < snapshot->sighting_count && sighting->slot == slot &&
                                     is_listed(snapshot, sighting))) {
            sighting->slot = slot;
            sighting->age = snapshot->age;
            sighting->named = false;
            code_sighted(stream, past, snapshot, sighting);
            count++;
        }
    }
    return count;
}

void fh_code_snapshot_others(fh_stream *stream, const fh_snapshot_past *past,
                             fh_snapshot *snapshot) {
    snapshot->companion_count = fh_code_count(stream, snapshot->companion_count, FH_MAX_COMPANIONS);
    for (int i = 0; i < snapshot->companion_count; i++) {
        fh_code_companion(stream, past, &snapshot->companions[i]);
    }
    snapshot->gone_count = fh_code_count(stream, snapshot->gone_count, FH_MAX_GONE);
    for (int i = 0; i < snapshot->gone_count; i++) {
        snapshot->gone[i] = code_slot(stream, snapshot->gone[i]);
    }
    int listed = code_listed(stream, past, snapshot);
    snapshot->sighting_count = listed + fh_code_count(stream, snapshot->sighting_count - listed,
                                                      FH_MAX_SIGHTINGS - listed);
    for (int i = listed; i < snapshot->sighting_count; i++) {
        code_unlisted(stream, past, snapshot, &snapshot->sightings[i]);
    }
}

void fh_snapshot_summarise(const fh_snapshot *snapshot, fh_snapshot_summary *summary) {
    summary->frame = snapshot->frame;
    summary->tick = snapshot->tick;
    summary->revision = snapshot->revision;
    summary->pawn = snapshot->pawn;
    summary->slot_count = snapshot->sighting_count;
    for (int i = 0; i < snapshot->sighting_count; i++) {
        summary->slots[i] = snapshot->sightings[i].slot;
    }
    summary->companion_count = snapshot->companion_count;
    for (int i = 0; i < snapshot->companion_count; i++) {
        summary->companions[i] = snapshot->companions[i].pawn;
    }
}

int fh_summary_companion(const fh_snapshot_summary *summary, fh_pawn_id pawn) {
    for (int i = 0; i < summary->companion_count; i++) {
        if (summary->companions[i] == pawn) {
            return i;
        }
    }
    return -1;
}
