#include "client/interpolation/replicas.h"

#include "shared/base/assert.h"
#include "shared/schema/rules.h"

#include <stdlib.h>
#include <string.h>

/* Times are ticks as the clocks count. */
typedef struct sample {
    uint64_t sequence;
    double time;
    double from; /* it is blended into from here, or from the sample before if that is later */
} sample;

typedef struct fh_replica {
    fh_object object;
    const fh_record_type *type;
    bool shown, ending, at_rest;
    fh_object_news news; /* of its end */
    double appears, ends;
    fh_tick events_until; /* those before this have been passed on */
    fh_record_memory drawn;

    uint64_t count; /* of samples so far; the ring holds the last */
    sample samples[FH_MAX_OBJECT_SAMPLES];
    int32_t words[]; /* each sample's, as they were sent */
} fh_replica;

typedef struct fh_replica_slot {
    fh_replica *replica; /* NULL once it has been drawn to its end */
    fh_object_id ended;  /* so that the repeats of a removal do not bring it back */
} fh_replica_slot;

static sample *sample_at(fh_replica *replica, uint64_t number) {
    return &replica->samples[number % FH_MAX_OBJECT_SAMPLES];
}

static int32_t *words_at(fh_replica *replica, uint64_t number) {
    return replica->words +
           number % FH_MAX_OBJECT_SAMPLES * (uint64_t)replica->type->exact.layout.count;
}

static uint64_t oldest_of(const fh_replica *replica) {
    return replica->count > FH_MAX_OBJECT_SAMPLES ? replica->count - FH_MAX_OBJECT_SAMPLES : 0;
}

static fh_replica **all_of(const fh_replicas *replicas) {
    return replicas->all.items;
}

/* ---- Receiving ---- */

static fh_replica_slot *slot_at(fh_replicas *replicas, int slot) {
    while (replicas->slots.count <= slot) {
        if (!fh_list_push(&replicas->slots, &(fh_replica_slot){0}, NULL)) {
            return NULL;
        }
    }
    return (fh_replica_slot *)replicas->slots.items + slot;
}

static void end(fh_replica *replica, fh_object_news news, double time) {
    if (replica && !replica->ending) {
        replica->ending = true;
        replica->news = news;
        replica->ends = fmax(time, replica->appears);
    }
}

static fh_replica *begin(fh_replicas *replicas, fh_replica_slot *slot,
                         const fh_object_update *update, double time) {
    const fh_record_type *type = &replicas->catalog->objects.items[update->type];
    fh_replica *replica =
        replicas->all.count < 2 * FH_OBJECT_SLOTS
            ? calloc(1, sizeof *replica + FH_MAX_OBJECT_SAMPLES * fh_delta_bytes(&type->exact))
            : NULL;
    if (!replica || !fh_list_add(&replicas->all, &replica, 1, sizeof(fh_replica *), NULL)) {
        free(replica);
        return NULL;
    }
    replica->object = (fh_object){update->id, type->def, &replica->drawn};
    if (update->owned) {
        replica->object.owner = replicas->pawn;
        replica->object.cause = fh_rules_event(replicas->def->rules, update->cause - 1);
        replica->object.occurrence = update->occurrence;
    }
    replica->type = type;
    end(slot->replica, FH_OBJECT_REMOVED, time);
    /* One that comes back into view is never drawn twice at once. */
    replica->appears = slot->replica ? fmax(time, slot->replica->ends) : time;
    return slot->replica = replica;
}

static const int32_t *find_baseline(fh_replica *replica, uint64_t sequence) {
    for (uint64_t number = replica->count; number-- > oldest_of(replica);) {
        if (sample_at(replica, number)->sequence == sequence) {
            return words_at(replica, number);
        }
    }
    return NULL;
}

static void add_sample(fh_replica *replica, sample added, const int32_t *words) {
    if (replica->count > 0) {
        added.time = fmax(added.time, sample_at(replica, replica->count - 1)->time);
    }
    *sample_at(replica, replica->count) = added;
    memcpy(words_at(replica, replica->count++), words, fh_delta_bytes(&replica->type->exact));
    replica->at_rest = false;
}

/* The datagram that is being read. */
typedef struct arrival {
    fh_stream *stream;
    const fh_codecs *codecs;
    int slot_bits;
    uint64_t sequence;
    fh_tick tick;
    double time;
} arrival;

static bool read_words(const fh_replicas *replicas, const arrival *in, fh_replica *replica,
                       const fh_object_update *update, int32_t *words, fh_object_past *past) {
    const fh_record_type *type = &replicas->catalog->objects.items[update->type];
    bool owned = update->owned;
    const int32_t *baseline = NULL;
    if (update->age > 0) {
        baseline = replica ? find_baseline(replica, in->sequence - (uint64_t)update->age) : NULL;
        if (!baseline) {
            return false;
        }
        type = replica->type;
        owned = replica->object.owner != 0;
    }
    const fh_delta_code *code = owned ? &type->exact : &type->shared;
    fh_code_delta(in->stream, code, baseline, words);
    if (type->has_step) {
        fh_code_object_past(in->stream, in->codecs, code, words, in->tick, past);
    }
    return !in->stream->failed;
}

static void pass_on_events(const fh_replicas *replicas, fh_replica *replica, fh_object_past *past,
                           fh_tick tick) {
    for (int i = 0; i < past->event_count; i++) {
        if (past->events[i].tick >= replica->events_until) {
            past->events[i].object = replica->object.id;
            replicas->on_event(replicas->client, replica->object.owner, &past->events[i]);
        }
    }
    replica->events_until = tick;
}

static bool continues(const fh_replica *replica, const fh_object_update *update) {
    return replica && !replica->ending &&
           (update->age > 0 ||
            (replica->object.id == update->id && replica->type->index == update->type));
}

static bool read_update(fh_replicas *replicas, const arrival *in) {
    const double now = in->time;
    fh_object_update update = {0};
    fh_code_object_update(in->stream, replicas->catalog, in->slot_bits, &update);
    fh_replica_slot *slot = in->stream->failed ? NULL : slot_at(replicas, update.slot);
    if (!slot) {
        return false;
    }
    if (update.fate > FH_FATE_REMOVED) {
        end(slot->replica,
            update.fate == FH_FATE_OUT_OF_VIEW ? FH_OBJECT_OUT_OF_VIEW : FH_OBJECT_REMOVED, now);
        return true;
    }
    fh_replica *replica = continues(slot->replica, &update) ? slot->replica : NULL;
    int32_t words[FH_MAX_RECORD_WORDS];
    fh_object_past past = {0};
    if (!read_words(replicas, in, replica, &update, words, &past)) {
        return false;
    }
    if (update.fate == FH_FATE_REMOVED && slot->ended == update.id) {
        return true;
    }
    double time = now - update.changed_ago;
    double born = past.born_ago > 0 ? now - (past.born_ago - 1) : time;
    replica = replica ? replica : begin(replicas, slot, &update, born);
    if (!replica) {
        return false;
    }
    if (replica->count == 0 && born < time) {
        add_sample(replica, (sample){.time = born, .from = born}, past.birth);
    }
    pass_on_events(replicas, replica, &past, in->tick);
    /* A change that stands alone is shown as a jump. */
    double from = update.run == 1 ? time : time - update.run;
    add_sample(replica, (sample){in->sequence, time, update.run == 0 ? (double)-INFINITY : from},
               words);
    if (update.fate == FH_FATE_REMOVED) {
        slot->ended = update.id;
        end(replica, FH_OBJECT_REMOVED, time);
    }
    replicas->stats->object_updates++;
    return true;
}

/* One that has been overtaken is passed over. It gets no ack, so its news comes again. */
bool fh_replicas_read(fh_replicas *replicas, const fh_replication *replication, fh_stream *stream) {
    fh_objects_head head = {0};
    fh_code_objects_head(stream, &head);
    uint64_t sequence = replicas->sequence ? fh_widen(head.sequence, replicas->sequence)
                                           : head.sequence + (UINT64_C(1) << 32);
    if (stream->failed || !replication || replication->pawn == 0 ||
        head.epoch != (replication->offer.epoch & FH_NIBBLE_MASK) ||
        sequence <= replicas->sequence) {
        return !stream->failed;
    }
    arrival in = {stream, replication->codecs, head.slot_bits, sequence,
                  fh_widen(head.tick, replication->newest_tick)};
    in.time = (double)fh_ticks_between(replication->offer.start_tick, in.tick);
    replicas->pawn = replication->pawn;
    while (fh_code_flag(stream, false)) {
        if (!read_update(replicas, &in)) {
            return false;
        }
    }
    if (!fh_stream_ended(stream)) {
        return false;
    }
    uint64_t gap = sequence - replicas->sequence;
    replicas->earlier = (uint16_t)(gap > 16 ? 0 : (2U * replicas->earlier + 1) << (gap - 1));
    replicas->sequence = sequence;
    replicas->ack_due = true;
    replicas->stats->object_bytes += stream->size;
    return true;
}

/* ---- Drawing ---- */

static void exact_words(fh_replica *replica, uint64_t number, int32_t *words) {
    if (replica->object.owner) {
        memcpy(words, words_at(replica, number), fh_delta_bytes(&replica->type->exact));
    } else {
        fh_record_refine(replica->type, words_at(replica, number), words);
    }
}

/* Past its newest sample an object waits: a guess could show a pickup or a score that never was. */
static void draw(const fh_replicas *replicas, fh_replica *replica, double now) {
    FH_ASSERT(replica->count > 0);
    uint64_t from = replica->count - 1;
    while (from > oldest_of(replica) && sample_at(replica, from)->time > now) {
        from--;
    }
    int32_t words[FH_MAX_RECORD_WORDS], next_words[FH_MAX_RECORD_WORDS];
    exact_words(replica, from, words);
    replica->at_rest = from == replica->count - 1;
    const sample *next = sample_at(replica, from + 1);
    double start = fmax(next->from, sample_at(replica, from)->time);
    if (!replica->at_rest && now > start) {
        exact_words(replica, from + 1, next_words);
        fh_words_blend(replica->type->exact.layout, words, next_words,
                       (float)((now - start) / (next->time - start)), words);
    }
    fh_record_unpack(replicas->catalog, replica->type, words, &replica->drawn);
}

void fh_replicas_tell(fh_replicas *replicas, const fh_object *object, fh_object_news news) {
    replicas->stats->objects += news == FH_OBJECT_APPEARED ? 1 : -1;
    if (replicas->def->on_object) {
        replicas->def->on_object(replicas->def->user, replicas->client, object, news);
    }
    const fh_game *game = fh_rules_game(replicas->def->rules);
    if (game->client_object) {
        game->client_object(replicas->game_state, replicas->client, object, news);
    }
}

static void show(fh_replicas *replicas, fh_replica *replica, fh_object_news news) {
    replica->shown = news == FH_OBJECT_APPEARED;
    fh_replicas_tell(replicas, &replica->object, news);
}

void fh_replicas_send_ack(fh_replicas *replicas, fh_session *session) {
    if (replicas->ack_due) {
        fh_datagram datagram;
        fh_code_objects_ack(fh_game_datagram(&datagram, FH_SUBJECT_ACK),
                            &(fh_objects_ack){(uint16_t)replicas->sequence, replicas->earlier});
        fh_session_send(session, &datagram);
        replicas->ack_due = false;
    }
}

static void free_ended(fh_replicas *replicas, double now) {
    int kept = 0;
    for (int i = 0; i < replicas->all.count; i++) {
        fh_replica *replica = all_of(replicas)[i];
        if (!replica->ending || replica->ends > now) {
            all_of(replicas)[kept++] = replica;
            continue;
        }
        fh_replica_slot *slot =
            (fh_replica_slot *)replicas->slots.items + fh_object_slot(replica->object.id);
        slot->replica = slot->replica == replica ? NULL : slot->replica;
        free(replica);
    }
    replicas->all.count = kept;
}

void fh_replicas_advance(fh_replicas *replicas, double now) {
    for (int i = 0; i < replicas->all.count; i++) {
        fh_replica *replica = all_of(replicas)[i];
        if (!replica->shown && replica->appears > now) {
            continue;
        }
        if (!replica->at_rest) {
            draw(replicas, replica, now);
        }
        if (!replica->shown) {
            show(replicas, replica, FH_OBJECT_APPEARED);
        }
        if (replica->ending && replica->ends <= now) {
            show(replicas, replica, replica->news);
        }
    }
    free_ended(replicas, now);
}

void fh_replicas_clear(fh_replicas *replicas, bool notify) {
    for (int i = 0; notify && i < replicas->all.count; i++) {
        if (all_of(replicas)[i]->shown) {
            show(replicas, all_of(replicas)[i], FH_OBJECT_OUT_OF_VIEW);
        }
    }
    for (int i = 0; i < replicas->all.count; i++) {
        free(all_of(replicas)[i]);
    }
    free(replicas->all.items);
    free(replicas->slots.items);
    *replicas = (fh_replicas){replicas->def,    replicas->catalog,    replicas->stats,
                              replicas->client, replicas->game_state, replicas->on_event};
}

int fh_replicas_list(const fh_replicas *replicas, const fh_object_type *type, fh_object *objects,
                     int capacity) {
    int count = 0;
    for (int i = 0; i < replicas->all.count && count < capacity; i++) {
        const fh_replica *replica = all_of(replicas)[i];
        if (replica->shown && (!type || replica->object.type == type)) {
            objects[count++] = replica->object;
        }
    }
    return count;
}

bool fh_replicas_find(const fh_replicas *replicas, fh_object_id id, fh_object *object) {
    const fh_list *slots = &replicas->slots;
    int slot = fh_object_slot(id);
    const fh_replica *newest = slot >= 0 && slot < slots->count
                                   ? ((const fh_replica_slot *)slots->items)[slot].replica
                                   : NULL;
    if (newest && newest->shown && newest->object.id == id) {
        *object = newest->object;
        return true;
    }
    /* The slot's next object may be waiting for the view to reach it. */
    for (int i = 0; newest && i < replicas->all.count; i++) {
        const fh_replica *replica = all_of(replicas)[i];
        if (replica->shown && replica->object.id == id) {
            *object = replica->object;
            return true;
        }
    }
    return false;
}
