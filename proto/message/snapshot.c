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

void fh_code_snapshot_head(fh_stream *stream, fh_snapshot *snapshot) {
    snapshot->epoch = (uint8_t)fh_code_bits(stream, snapshot->epoch, FH_NIBBLE_BITS);
    snapshot->low_frame = (uint16_t)fh_code_bits(stream, snapshot->low_frame, 16);
    snapshot->age = (uint8_t)fh_code_bits(stream, snapshot->age, AGE_BITS);
}

static fh_pawn_id code_pawn(fh_stream *stream, fh_pawn_id pawn) {
    uint32_t low = fh_code_bits(stream, pawn, FH_SLOT_BITS);
    int reuses = fh_code_count(stream, (int)(pawn >> FH_SLOT_BITS), INT32_MAX >> FH_SLOT_BITS);
    fh_stream_require(stream, low != 0);
    return (uint32_t)reuses << FH_SLOT_BITS | low;
}

static void code_moment(fh_stream *stream, const fh_snapshot_summary *baseline,
                        fh_snapshot *snapshot) {
    if (baseline) {
        int ticks = (int)(snapshot->tick - baseline->tick);
        int changes = (int)(snapshot->revision - baseline->revision);
        int skipped = (int)(baseline->serial + snapshot->age - snapshot->serial);
        snapshot->frame = baseline->frame + snapshot->age;
        snapshot->serial = baseline->serial + snapshot->age -
                           (uint64_t)fh_code_count(stream, skipped, snapshot->age - 1);
        snapshot->tick = baseline->tick + (fh_tick)fh_code_count(stream, ticks, MAX_TICKS_APART);
        snapshot->revision =
            baseline->revision + (uint32_t)fh_code_count(stream, changes, INT32_MAX);
        snapshot->pawn = baseline->pawn;
    } else {
        snapshot->frame = fh_code_wide(stream, snapshot->frame);
        snapshot->serial = fh_code_wide(stream, snapshot->serial);
        snapshot->tick = fh_code_wide(stream, snapshot->tick);
        snapshot->revision = (uint32_t)fh_code_wide(stream, snapshot->revision);
        snapshot->pawn = code_pawn(stream, snapshot->pawn);
    }
    snapshot->interval_ticks = fh_code_count(stream, snapshot->interval_ticks, FH_MAX_TICK_RATE);
    fh_stream_require(stream, (uint16_t)snapshot->frame == snapshot->low_frame &&
                                  snapshot->frame > 0 && snapshot->frame < 2 * FH_MAX_START_TICK &&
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
        receipt->echo = code_tick_near(stream, receipt->echo, receipt->newest);
        receipt->echo_held = fh_code_count(stream, receipt->echo_held, INT32_MAX);
    }
    receipt->has_sample = fh_code_flag(stream, receipt->has_sample);
    if (receipt->has_sample) {
        receipt->sample = code_tick_near(stream, receipt->sample, tick);
        receipt->sample_early = fh_code_signed(stream, receipt->sample_early);
    }
}

static void code_events(fh_stream *stream, const fh_codecs *codecs, fh_snapshot *snapshot,
                        fh_event_span *span) {
    span->count = fh_code_count(stream, span->count, FH_MAX_PAWN_EVENTS);
    if (stream->reading) {
        fh_stream_require(stream, snapshot->event_count + span->count <= FH_MAX_SNAPSHOT_EVENTS);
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
        fh_stream_require(stream,
                          timed->event.type < codecs->event_types && (fh_tick)ago < snapshot->tick);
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
    fh_stream_require(stream, (fh_tick)feed->count <= tick);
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
        fh_stream_require(stream, baseline != NULL);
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
    code_events(stream, past->codecs, snapshot, &snapshot->own_events);
    code_feed(stream, past->codecs, snapshot->tick, &snapshot->feed);
}

void fh_code_companions(fh_stream *stream, const fh_snapshot_past *past, fh_snapshot *snapshot) {
    snapshot->companion_count = fh_code_count(stream, snapshot->companion_count, FH_MAX_COMPANIONS);
    for (int i = 0; i < snapshot->companion_count; i++) {
        fh_companion *companion = &snapshot->companions[i];
        companion->pawn = code_pawn(stream, companion->pawn);
        companion->in_baseline = fh_code_flag(stream, companion->in_baseline);
        code_exact(stream, past, companion->in_baseline, companion->pawn, &companion->state);
        fh_code_delta(stream, &past->codecs->command, NULL, companion->command.words);
    }
}

void fh_code_gone(fh_stream *stream, fh_snapshot *snapshot) {
    snapshot->gone_count = fh_code_count(stream, snapshot->gone_count, FH_MAX_GONE);
    for (int i = 0; i < snapshot->gone_count; i++) {
        snapshot->gone[i] = (uint16_t)fh_code_bits(stream, snapshot->gone[i], FH_SLOT_BITS);
        fh_stream_require(stream, snapshot->gone[i] < FH_MAX_PAWNS);
    }
}

/* How far the list of sightings has come. */
typedef struct roll {
    int next_listed; /* the first place in the baseline whose slot is `next_slot` or above */
    int next_slot;
    int unlisted_age; /* the last that was spelled out */
} roll;

enum { NEXT_LISTED, UNLISTED /* larger codes skip some of the baseline's */ };

static void code_unlisted(fh_stream *stream, roll *at, fh_sighting *sighting) {
    int skipped =
        fh_code_count(stream, sighting->slot - at->next_slot, FH_MAX_PAWNS - 1 - at->next_slot);
    sighting->slot = (uint16_t)(at->next_slot + skipped);
    int64_t age =
        (int64_t)at->unlisted_age + fh_code_signed(stream, sighting->trend.age - at->unlisted_age);
    fh_stream_require(stream, age >= 0 && age <= UINT8_MAX);
    at->unlisted_age = sighting->trend.age = (uint8_t)age;
    sighting->named = age == 0 && fh_code_flag(stream, sighting->named);
    if (sighting->named) {
        fh_code_text(stream, sighting->name, FH_MAX_PLAYER_NAME_BYTES);
    }
}

/* Its slot and its age. Both take one bit for the pawn that comes next in the baseline. */
static void code_identity(fh_stream *stream, const fh_snapshot_summary *baseline, uint8_t age,
                          roll *at, fh_sighting *sighting) {
    int count = baseline->slot_count;
    int place = at->next_listed;
    while (!stream->reading && place < count && baseline->sighted[place].slot < sighting->slot) {
        place++;
    }
    bool listed = place < count && baseline->sighted[place].slot == sighting->slot &&
                  sighting->trend.age == age;
    int code = place == at->next_listed ? NEXT_LISTED : UNLISTED + place - at->next_listed;
    code = fh_code_count(stream, listed ? code : UNLISTED, FH_MAX_SIGHTINGS);
    place = at->next_listed + (code == NEXT_LISTED ? 0 : code - UNLISTED);
    if (code == UNLISTED) {
        code_unlisted(stream, at, sighting);
    } else if (place < count) {
        sighting->slot = baseline->sighted[place].slot;
        sighting->trend.age = age;
        sighting->named = false;
    } else {
        stream->failed = true;
    }
    while (place < count && baseline->sighted[place].slot <= sighting->slot) {
        place++;
    }
    at->next_listed = place;
    at->next_slot = sighting->slot + 1;
}

void fh_code_sightings(fh_stream *stream, const fh_snapshot_past *past, fh_snapshot *snapshot) {
    static const fh_snapshot_summary none;
    const fh_snapshot_summary *baseline = past->baseline ? past->baseline : &none;
    int listed = baseline->slot_count;
    int64_t count = (int64_t)listed + fh_code_signed(stream, snapshot->sighting_count - listed);
    fh_stream_require(stream, count >= 0 && count <= FH_MAX_SIGHTINGS);
    snapshot->sighting_count = stream->failed ? 0 : (int)count;
    roll at = {.unlisted_age = snapshot->age};
    for (int i = 0; i < snapshot->sighting_count; i++) {
        fh_sighting *sighting = &snapshot->sightings[i];
        code_identity(stream, baseline, snapshot->age, &at, sighting);
        if (stream->reading && !stream->failed && sighting->trend.age > 0) {
            fh_stream_require(
                stream, past->trend(past->user, snapshot->frame, sighting->slot, &sighting->trend));
        }
        if (stream->failed) {
            return;
        }
        fh_code_coarse(stream, past->codecs, &sighting->trend, sighting->coarse);
        fh_stream_require(stream, fh_slot_of(fh_coarse_pawn(past->codecs, sighting->coarse)) ==
                                      sighting->slot);
    }
}

void fh_code_sighted_events(fh_stream *stream, const fh_codecs *codecs, fh_snapshot *snapshot) {
    int count = snapshot->sighting_count;
    for (int i = 0; stream->reading && i < count; i++) {
        snapshot->sightings[i].events = (fh_event_span){0};
    }
    for (int at = 0; at < count && !stream->failed; at++) {
        int next = at;
        while (!stream->reading && next < count && snapshot->sightings[next].events.count == 0) {
            next++;
        }
        if (!fh_code_flag(stream, next < count)) {
            return;
        }
        at += fh_code_count(stream, next - at, count - 1 - at);
        code_events(stream, codecs, snapshot, &snapshot->sightings[at].events);
    }
}

void fh_code_snapshot_others(fh_stream *stream, const fh_snapshot_past *past,
                             fh_snapshot *snapshot) {
    fh_code_companions(stream, past, snapshot);
    fh_code_gone(stream, snapshot);
    fh_code_sightings(stream, past, snapshot);
    fh_code_sighted_events(stream, past->codecs, snapshot);
}

void fh_snapshot_summarise(const fh_snapshot *snapshot, fh_snapshot_summary *summary) {
    summary->frame = snapshot->frame;
    summary->tick = snapshot->tick;
    summary->serial = snapshot->serial;
    summary->revision = snapshot->revision;
    summary->pawn = snapshot->pawn;
    summary->slot_count = snapshot->sighting_count;
    for (int i = 0; i < snapshot->sighting_count; i++) {
        const fh_sighting *sighting = &snapshot->sightings[i];
        summary->sighted[i] = (struct fh_sighted){sighting->slot, sighting->trend.age};
    }
    summary->companion_count = snapshot->companion_count;
    for (int i = 0; i < snapshot->companion_count; i++) {
        summary->companions[i] = snapshot->companions[i].pawn;
    }
}

int fh_summary_slot(const fh_snapshot_summary *summary, int slot) {
    int low = 0;
    for (int high = summary->slot_count; low < high;) {
        int middle = (low + high) / 2;
        if (summary->sighted[middle].slot < slot) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < summary->slot_count && summary->sighted[low].slot == slot ? low : -1;
}

int fh_summary_companion(const fh_snapshot_summary *summary, fh_pawn_id pawn) {
    for (int i = 0; i < summary->companion_count; i++) {
        if (summary->companions[i] == pawn) {
            return i;
        }
    }
    return -1;
}
