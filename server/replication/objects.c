#include "server/replication/objects.h"

#include "proto/game/wire.h"
#include "server/replication/interest.h"
#include "shared/math/round.h"
#include "shared/schema/registry.h"

#include <stdlib.h>
#include <string.h>

enum { REMEMBERED_DATAGRAMS = 128, ACK_BITS = 16, MAX_BITS = FH_MAX_PAYLOAD_BYTES * 8 - 1 };

/* An object that has not changed for a second is considered only once in this many snapshots. */
enum { RESTING_SNAPSHOTS = 4 };

enum { MOST_TURNS = 32 }; /* in a round */

/* Those that are due are put in order this many at a time, since most may not fit. */
enum { SORTED_AT_ONCE = 48 };

/* What every player needs of an object to tell whether it is in view, packed close together. */
typedef struct fh_object_summary {
    fh_point position;
    float reach; /* INFINITY if it is nowhere */
    fh_pawn_id owner;
    uint16_t slot, snapshots; /* since it was last considered */
    bool is_predicted;
} fh_object_summary;

/* What one datagram said of an object. */
typedef struct sent_update {
    int32_t slot;
    uint32_t version, number;   /* of the object's state, and among the updates of it */
    int first_word, word_count; /* among the datagram's */
} sent_update;

typedef struct relevant_object {
    fh_object_id id;
    fh_fate fate;
    fh_interest interest;
    uint32_t number; /* of its last update */
    sent_update acked;
    int32_t baseline[FH_MAX_RECORD_WORDS];
} relevant_object;

typedef struct sent_datagram {
    uint64_t sequence; /* 0 once its ack has come */
    fh_tick tick;
    fh_list updates, words;
} sent_datagram;

typedef struct fh_object_sender {
    fh_player *player;
    fh_list relevant;
    bool has_endings; /* some entry may have another fate than FH_FATE_PRESENT */
    uint64_t sequence;
    sent_datagram sent[REMEMBERED_DATAGRAMS];
    fh_token_bucket bucket;
    uint16_t places[]; /* by object slot: the entry's index plus one, or 0 */
} fh_object_sender;

bool fh_object_replication_init(fh_object_replication *replication, fh_object_store *store) {
    fh_arena *arena = &store->match->arena;
    *replication = (fh_object_replication){store};
    replication->senders =
        fh_arena_take(arena, (size_t)store->match->slot_count, sizeof(fh_object_sender *));
    replication->summaries =
        fh_arena_take(arena, (size_t)store->slot_count, sizeof(fh_object_summary));
    replication->due = fh_arena_take(arena, (size_t)store->slot_count, sizeof(uint64_t));
    return replication->senders && replication->summaries && replication->due;
}

static fh_object_sender **sender_of(const fh_object_replication *replication,
                                    const fh_match_pawn *pawn) {
    return &replication->senders[fh_slot_of(pawn->sim.id)];
}

void fh_object_replication_forget(fh_object_replication *replication, const fh_match_pawn *pawn) {
    fh_object_sender *sender = *sender_of(replication, pawn);
    if (!sender) {
        return;
    }
    for (int i = 0; i < REMEMBERED_DATAGRAMS; i++) {
        free(sender->sent[i].updates.items);
        free(sender->sent[i].words.items);
    }
    free(sender->relevant.items);
    free(sender);
    *sender_of(replication, pawn) = NULL;
}

/* ---- What is relevant to one player ---- */

static relevant_object *entry_in(const fh_object_sender *sender, int slot) {
    return sender->places[slot]
               ? (relevant_object *)sender->relevant.items + sender->places[slot] - 1
               : NULL;
}

static void drop_entry(fh_object_sender *sender, relevant_object *entry) {
    const relevant_object *last =
        (relevant_object *)sender->relevant.items + --sender->relevant.count;
    sender->places[fh_object_slot(last->id)] = sender->places[fh_object_slot(entry->id)];
    sender->places[fh_object_slot(entry->id)] = 0;
    *entry = *last;
}

void fh_object_replication_restart(fh_object_replication *replication, const fh_player *player) {
    fh_object_sender *sender = *sender_of(replication, player->pawn);
    while (sender && sender->relevant.count > 0) {
        drop_entry(sender, sender->relevant.items);
    }
}

static void summarise(fh_object_replication *replication) {
    const fh_object_store *store = replication->store;
    const fh_match *match = store->match;
    replication->summary_count = 0;
    for (int i = 0; i < store->listed_count; i++) {
        uint16_t slot = store->listed[i];
        const fh_stored_object *stored = &store->slots[slot];
        bool rests =
            !stored->removed && stored->exact.changed + (fh_tick)match->def.tick_rate < match->tick;
        if (rests && (replication->round + slot) % RESTING_SNAPSHOTS != 0) {
            continue;
        }
        fh_object_summary summary = {.reach = INFINITY,
                                     stored->object.owner,
                                     slot,
                                     rests ? RESTING_SNAPSHOTS : 1,
                                     stored->is_predicted};
        if (stored->type->place >= 0) {
            const int32_t *at = &stored->exact.words[stored->type->place];
            float reach = stored->object.type->view_distance;
            summary.position = (fh_point){at[0], at[1], at[2]};
            summary.reach = reach > 0 ? reach : match->def.view_distance;
        }
        replication->summaries[replication->summary_count++] = summary;
    }
}

static void take_turns_until(fh_object_replication *replication, int end) {
    while (replication->turns_taken < end && replication->turns_taken < replication->turn_count) {
        replication->turns |= UINT64_C(1) << replication->turns_taken++;
    }
}

bool fh_object_replication_prepare(fh_object_replication *replication, bool begins_round) {
    const fh_match *match = replication->store->match;
    replication->turns = 0;
    if (begins_round) {
        /* Every player has had a turn since the last round began, unless the server is behind. */
        bool is_whole = replication->turns_taken == replication->turn_count;
        fh_object_store_sweep(replication->store,
                              is_whole ? replication->round_tick : replication->last_round_tick);
        replication->last_round_tick = replication->round_tick;
        take_turns_until(replication, MOST_TURNS);
        replication->round++;
        replication->round_tick = match->tick;
        replication->turns_taken = 0;
        replication->turn_count =
            fh_clamp_int(match->def.tick_rate / match->def.snapshot_rate, 1, MOST_TURNS);
    }
    take_turns_until(replication,
                     1 + (int)fmin((double)(match->tick - replication->round_tick), MOST_TURNS));
    if (replication->turns) {
        summarise(replication);
    }
    return replication->turns != 0;
}

static relevant_object *begin_entry(fh_object_sender *sender, fh_object_id id) {
    int slot = fh_object_slot(id);
    relevant_object *entry = entry_in(sender, slot);
    relevant_object fresh = {id, FH_FATE_PRESENT, fh_interest_begin(sender->sequence + 1, 0)};
    if (entry) {
        *entry = fresh;
    } else if (fh_list_push(&sender->relevant, &fresh, NULL)) {
        sender->places[slot] = (uint16_t)sender->relevant.count;
    }
    return entry_in(sender, slot);
}

static const fh_object_state *state_for(const fh_stored_object *stored,
                                        const fh_object_sender *sender) {
    return stored->object.owner == sender->player->pawn->sim.id ? &stored->exact : &stored->shared;
}

static void end_entry(fh_object_sender *sender, relevant_object *entry, fh_fate fate) {
    *entry = (relevant_object){
        entry->id, fate, fh_interest_begin(sender->sequence + 1, entry->interest.events_from)};
    sender->has_endings = true;
}

/* So that of two equally urgent ones, the lower slot ranks higher. It is its own inverse. */
static int flip(int slot) {
    return FH_OBJECT_SLOTS - 1 - slot;
}

static void gain_priority(fh_object_replication *replication, relevant_object *entry,
                          float weight) {
    entry->interest.priority += weight;
    if (fh_interest_is_due(&entry->interest)) {
        replication->due[replication->due_count++] =
            fh_rank_of(entry->interest.priority, flip(fh_object_slot(entry->id)));
    }
}

static void consider(fh_object_replication *replication, fh_object_sender *sender,
                     const fh_object_summary *summary, float distance) {
    const fh_stored_object *stored = &replication->store->slots[summary->slot];
    relevant_object *entry = entry_in(sender, summary->slot);
    bool is_present = entry && entry->fate == FH_FATE_PRESENT;
    bool is_same = is_present && entry->id == stored->object.id;
    if (!fh_is_in_view(distance, summary->reach, is_same)) {
        if (is_present) {
            end_entry(sender, entry,
                      is_same && !stored->removed ? FH_FATE_OUT_OF_VIEW : FH_FATE_FORGOTTEN);
        }
        return;
    }
    entry = is_same ? entry : begin_entry(sender, stored->object.id);
    if (entry && stored->removed) {
        end_entry(sender, entry, FH_FATE_REMOVED);
    } else if (entry && entry->acked.version != state_for(stored, sender)->version) {
        float nearness = fh_weight_at(replication->store->match, distance, FH_LEAST_WEIGHT);
        float priority = stored->object.type->priority;
        gain_priority(replication, entry,
                      nearness * (priority > 0 ? priority : 1) * (float)summary->snapshots);
    }
}

static void repeat_endings(fh_object_replication *replication, fh_object_sender *sender) {
    sender->has_endings = false;
    for (int i = 0; i < sender->relevant.count; i++) {
        relevant_object *entry = (relevant_object *)sender->relevant.items + i;
        if (entry->fate == FH_FATE_REMOVED &&
            replication->store->slots[fh_object_slot(entry->id)].object.id != entry->id) {
            end_entry(sender, entry, FH_FATE_FORGOTTEN);
        }
        if (entry->fate != FH_FATE_PRESENT) {
            sender->has_endings = true;
            gain_priority(replication, entry, FH_MOST_WEIGHT);
        }
    }
}

static void find_due(fh_object_replication *replication, fh_object_sender *sender) {
    const fh_match_pawn *own = sender->player->pawn;
    fh_point eye = fh_match_viewpoint(replication->store->match, own);
    replication->due_count = 0;
    for (int i = 0; i < replication->summary_count; i++) {
        const fh_object_summary *summary = &replication->summaries[i];
        bool is_always_relevant = isinf(summary->reach) || summary->owner == own->sim.id;
        float distance = is_always_relevant ? 0 : fh_length(fh_between(eye, summary->position));
        if (summary->is_predicted && summary->owner == own->sim.id) {
            distance = INFINITY;
        }
        if (distance <= summary->reach || sender->places[summary->slot]) {
            consider(replication, sender, summary, distance);
        }
    }
    if (sender->has_endings) {
        repeat_endings(replication, sender);
    }
}

/* ---- Sending ---- */

static int ticks_from(fh_tick from, fh_tick to) {
    return (int)fmin(fmax((double)fh_ticks_between(from, to), 0), FH_OLDEST_CHANGE - 1);
}

static int slot_bits_of(const fh_object_store *store) {
    return fh_bits_for((uint64_t)store->slot_count - 1);
}

/* Its birth, for a player who has yet to acknowledge any of it, so that a rocket is drawn from the
 * muzzle; and its events. After a second neither is worth showing. */
static void write_past(const fh_match *match, const fh_stored_object *stored,
                       const relevant_object *entry, bool owned, const int32_t *words,
                       fh_stream *stream) {
    fh_tick second = (fh_tick)match->def.tick_rate, from = entry->interest.events_from;
    fh_object_past past;
    past.born_ago = past.event_count = 0;
    if (from == 0 && match->tick - stored->born <= second) {
        past.born_ago = 1 + (int)(match->tick - stored->born);
        memcpy(past.birth, stored->birth, sizeof past.birth);
        if (!owned) {
            fh_record_coarsen(stored->type, stored->birth, past.birth);
        }
    }
    uint32_t count = stored->event_count;
    for (uint32_t i = count > FH_MAX_OBJECT_EVENTS ? count - FH_MAX_OBJECT_EVENTS : 0; i < count;
         i++) {
        const fh_timed_event *timed = &stored->events[i % FH_MAX_OBJECT_EVENTS];
        if (timed->tick >= from && match->tick - timed->tick <= second &&
            (owned || !fh_rules_event(match->rules, timed->event.type)->owner_only)) {
            past.events[past.event_count++] = *timed;
        }
    }
    fh_code_object_past(stream, &match->codecs,
                        owned ? &stored->type->exact : &stored->type->shared, words, match->tick,
                        &past);
}

static void write_update(const fh_object_store *store, const fh_object_sender *sender,
                         const relevant_object *entry, fh_stream *stream) {
    const fh_match *match = store->match;
    int slot = fh_object_slot(entry->id);
    const fh_stored_object *stored = &store->slots[slot];
    fh_object_state state = *state_for(stored, sender);
    uint64_t age = sender->sequence + 1 - entry->interest.acked;
    bool has_baseline = entry->interest.acked > 0 && age <= FH_OLDEST_BASELINE &&
                        entry->number - entry->acked.number < FH_MAX_OBJECT_SAMPLES;
    const fh_part *cause = fh_part_of(match->rules, stored->object.cause);
    fh_object_update update = {.slot = slot,
                               .fate = entry->fate,
                               .age = has_baseline ? (int)age : 0,
                               .id = entry->id,
                               .type = stored->type->index,
                               .owned = state_for(stored, sender) == &stored->exact,
                               .cause = cause->def ? cause->index + 1 : 0,
                               .occurrence = stored->object.occurrence,
                               .changed_ago = ticks_from(state.changed, match->tick),
                               .run = has_baseline && entry->interest.events_from >= state.began
                                          ? 0
                                          : 1 + ticks_from(state.began, state.changed)};
    fh_code_flag(stream, true);
    fh_code_object_update(stream, &match->catalog, slot_bits_of(store), &update);
    if (entry->fate <= FH_FATE_REMOVED) {
        fh_code_delta(stream, update.owned ? &stored->type->exact : &stored->type->shared,
                      has_baseline ? entry->baseline : NULL, state.words);
    }
    if (entry->fate <= FH_FATE_REMOVED && stored->type->has_step) {
        write_past(match, stored, entry, update.owned, state.words, stream);
    }
}

static void remember(const fh_object_store *store, const fh_object_sender *sender,
                     relevant_object *entry, sent_datagram *sent) {
    const fh_stored_object *stored = &store->slots[fh_object_slot(entry->id)];
    const fh_object_state *state = state_for(stored, sender);
    sent_update update = {fh_object_slot(entry->id), state->version, ++entry->number,
                          sent->words.count, stored->type->exact.layout.count};
    fh_interest_sent(&entry->interest);
    if (!fh_list_add(&sent->words, state->words, update.word_count, sizeof(int32_t), NULL) ||
        !fh_list_push(&sent->updates, &update, NULL)) {
        sent->sequence = 0;
    }
}

static void send_due(fh_object_replication *replication, fh_object_sender *sender) {
    const fh_object_store *store = replication->store;
    fh_match *match = store->match;
    uint64_t sequence = sender->sequence + 1;
    sent_datagram *sent = &sender->sent[sequence % REMEMBERED_DATAGRAMS];
    sent->sequence = sequence;
    sent->tick = match->tick;
    sent->updates.count = sent->words.count = 0;

    fh_datagram datagram;
    fh_stream *stream = fh_game_datagram(&datagram, FH_SUBJECT_OBJECTS);
    fh_code_objects_head(stream, &(fh_objects_head){match->epoch, (uint16_t)sequence,
                                                    (uint16_t)match->tick, slot_bits_of(store)});
    double room = fmin(8 * sender->bucket.tokens, MAX_BITS);
    for (int i = 0; i < replication->due_count; i++) {
        int left = replication->due_count - i;
        if (i % SORTED_AT_ONCE == 0) {
            fh_sort_highest_ranks(replication->due, left,
                                  left < SORTED_AT_ONCE ? left : SORTED_AT_ONCE);
        }
        relevant_object *entry =
            entry_in(sender, flip(fh_index_of_rank(replication->due[left - 1])));
        fh_stream before = *stream;
        write_update(store, sender, entry, stream);
        if (i > 0 && (double)fh_stream_bits_written(stream) > room) {
            *stream = before;
            break;
        }
        remember(store, sender, entry, sent);
        match->game_stats.object_updates++;
    }
    fh_code_flag(stream, false);
    sender->sequence = sequence;
    size_t size = fh_session_send(sender->player->session, &datagram);
    match->game_stats.object_bytes += size;
    sender->bucket.tokens -= (double)size;
    sender->player->owed_bytes += (double)size;
}

void fh_object_replication_send(fh_object_replication *replication, fh_player *player) {
    const fh_object_store *store = replication->store;
    fh_object_sender **held = sender_of(replication, player->pawn);
    int turn = fh_slot_of(player->pawn->sim.id) % replication->turn_count;
    if (!player->session || store->slot_count == 0 || !(replication->turns >> turn & 1)) {
        return;
    }
    if (!*held) {
        *held = calloc(1, sizeof **held + (size_t)store->slot_count * sizeof(uint16_t));
    }
    fh_object_sender *sender = *held;
    if (!sender) {
        return;
    }
    sender->player = player;
    double room = fh_bucket_refill(&sender->bucket,
                                   fh_byte_rate(player->throttle.allowance * FH_OBJECTS_SHARE),
                                   fh_match_seconds(store->match));
    find_due(replication, sender);
    if (replication->due_count > 0 && room > 0) {
        send_due(replication, sender);
    }
}

/* ---- Acks ---- */

static void acknowledge(fh_object_sender *sender, uint64_t sequence) {
    sent_datagram *sent = &sender->sent[sequence % REMEMBERED_DATAGRAMS];
    if (sequence == 0 || sent->sequence != sequence) {
        return;
    }
    sent->sequence = 0;
    for (int i = 0; i < sent->updates.count; i++) {
        sent_update update = ((const sent_update *)sent->updates.items)[i];
        relevant_object *entry = entry_in(sender, update.slot);
        if (!entry || !fh_interest_acknowledge(&entry->interest, sequence, sent->tick)) {
            continue;
        }
        if (entry->fate != FH_FATE_PRESENT) {
            drop_entry(sender, entry);
            continue;
        }
        entry->acked = update;
        for (int at = 0; at < update.word_count; at++) {
            entry->baseline[at] = ((const int32_t *)sent->words.items)[update.first_word + at];
        }
    }
}

bool fh_object_replication_read_ack(fh_object_replication *replication, const fh_player *player,
                                    fh_stream *stream) {
    fh_objects_ack ack = {0};
    fh_code_objects_ack(stream, &ack);
    fh_object_sender *sender = *sender_of(replication, player->pawn);
    if (!sender || !fh_stream_ended(stream)) {
        return false;
    }
    uint64_t newest = fh_widen(ack.newest, sender->sequence);
    acknowledge(sender, newest);
    for (unsigned age = 1; age <= ACK_BITS; age++) {
        if (ack.earlier >> (age - 1) & 1) {
            acknowledge(sender, newest - age);
        }
    }
    return true;
}
