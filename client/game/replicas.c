/* The client's copies of the server's objects. */
#include "client/game/internal.h"
#include "shared/schema/rules.h"

#include <stdlib.h>
#include <string.h>

/* Times are ticks as the clocks count. */
typedef struct sample {
    uint64_t sequence;
    double time;
    double from; /* it is blended into from here, or from the sample before if that is later */
} sample;

struct fh_replica {
    fh_object object;
    const fh_record_type *type;
    bool shown, ending, at_rest;
    fh_object_news news; /* of its end */
    double appears, ends;
    fh_record_memory drawn;

    uint64_t count; /* of samples so far; the ring holds the last */
    sample samples[FH_MAX_OBJECT_SAMPLES];
    int32_t words[]; /* each sample's, as they were sent */
};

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

static fh_replica **all_of(const fh_client *client) {
    return client->play->replicas.all.items;
}

/* ---- Hearing ---- */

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

static fh_replica *begin(fh_client *client, fh_replica_slot *slot, const fh_object_update *update,
                         double time) {
    fh_client_game *play = client->play;
    const fh_record_type *type = &play->catalog.objects.items[update->type];
    fh_replica *replica =
        play->replicas.all.count < 2 * FH_OBJECT_SLOTS
            ? calloc(1, sizeof *replica + FH_MAX_OBJECT_SAMPLES * fh_delta_bytes(&type->exact))
            : NULL;
    if (!replica || !fh_list_add(&play->replicas.all, &replica, 1, sizeof(fh_replica *), NULL)) {
        free(replica);
        return NULL;
    }
    replica->object = (fh_object){update->id, type->def, &replica->drawn};
    if (update->owned) {
        replica->object.owner = client->match->pawn;
        replica->object.cause = fh_rules_event(client->rules, update->cause - 1);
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

static bool read_words(const fh_client *client, fh_stream *stream, fh_replica *replica,
                       const fh_object_update *update, uint64_t sequence, int32_t *words) {
    const fh_record_type *type = &client->play->catalog.objects.items[update->type];
    bool owned = update->owned;
    const int32_t *baseline = NULL;
    if (update->age > 0) {
        baseline = replica ? find_baseline(replica, sequence - (uint64_t)update->age) : NULL;
        if (!baseline) {
            return false;
        }
        type = replica->type;
        owned = replica->object.owner != 0;
    }
    fh_code_delta(stream, owned ? &type->exact : &type->shared, baseline, words);
    return !stream->failed;
}

static bool continues(const fh_replica *replica, const fh_object_update *update) {
    return replica && !replica->ending &&
           (update->age > 0 ||
            (replica->object.id == update->id && replica->type->index == update->type));
}

static bool read_update(fh_client *client, fh_stream *stream, int slot_bits, uint64_t sequence,
                        double now) {
    fh_object_update update = {0};
    fh_code_object_update(stream, &client->play->catalog, slot_bits, &update);
    fh_replica_slot *slot = stream->failed ? NULL : slot_at(&client->play->replicas, update.slot);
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
    if (!read_words(client, stream, replica, &update, sequence, words)) {
        return false;
    }
    if (update.fate == FH_FATE_REMOVED && slot->ended == update.id) {
        return true;
    }
    double time = now - update.changed_ago;
    replica = replica ? replica : begin(client, slot, &update, time);
    if (!replica) {
        return false;
    }
    /* A change that stands alone is shown as a jump. */
    double from = update.run == 1 ? time : time - update.run;
    add_sample(replica, (sample){sequence, time, update.run == 0 ? (double)-INFINITY : from},
               words);
    if (update.fate == FH_FATE_REMOVED) {
        slot->ended = update.id;
        end(replica, FH_OBJECT_REMOVED, time);
    }
    client->play->stats.object_updates++;
    return true;
}

/* One that has been overtaken is passed over. It gets no ack, so its news comes again. */
bool fh_replicas_read(fh_client *client, fh_stream *stream) {
    fh_replicas *replicas = &client->play->replicas;
    const fh_client_match *match = client->match;
    fh_objects_head head = {0};
    fh_code_objects_head(stream, &head);
    uint64_t sequence = replicas->sequence ? fh_widen(head.sequence, replicas->sequence)
                                           : head.sequence + (UINT64_C(1) << 32);
    if (stream->failed || client->stage != FH_CLIENT_STAGE_PLAY || match->pawn == 0 ||
        head.epoch != (match->offer.epoch & FH_NIBBLE_MASK) || sequence <= replicas->sequence) {
        return !stream->failed;
    }
    double now = fh_clock_reading(match, fh_widen(head.tick, match->newest_tick));
    while (fh_code_flag(stream, false)) {
        if (!read_update(client, stream, head.slot_bits, sequence, now)) {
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
    client->play->stats.object_bytes += stream->size;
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
static void draw(const fh_client *client, fh_replica *replica, double now) {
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
    fh_record_unpack(&client->play->catalog, replica->type, words, &replica->drawn);
}

static void show(fh_client *client, fh_replica *replica, fh_object_news news) {
    replica->shown = news == FH_OBJECT_APPEARED;
    client->play->stats.objects += replica->shown ? 1 : -1;
    if (client->def.on_object) {
        client->def.on_object(client->def.user, client, &replica->object, news);
    }
}

static void send_ack(fh_client *client) {
    fh_replicas *replicas = &client->play->replicas;
    fh_datagram datagram;
    fh_code_objects_ack(fh_game_datagram(&datagram, FH_SUBJECT_ACK),
                        &(fh_objects_ack){(uint16_t)replicas->sequence, replicas->earlier});
    fh_session_send(&client->session, &datagram);
    replicas->ack_due = false;
}

static void free_ended(fh_client *client, double now) {
    fh_replicas *replicas = &client->play->replicas;
    int kept = 0;
    for (int i = 0; i < replicas->all.count; i++) {
        fh_replica *replica = all_of(client)[i];
        if (!replica->ending || replica->ends > now) {
            all_of(client)[kept++] = replica;
            continue;
        }
        fh_replica_slot *slot =
            (fh_replica_slot *)replicas->slots.items + fh_object_slot(replica->object.id);
        slot->replica = slot->replica == replica ? NULL : slot->replica;
        free(replica);
    }
    replicas->all.count = kept;
}

void fh_replicas_update(fh_client *client) {
    if (client->play->replicas.ack_due) {
        send_ack(client);
    }
    if (!fh_is_running(client)) {
        return;
    }
    double now = client->clock.remote;
    for (int i = 0; i < client->play->replicas.all.count; i++) {
        fh_replica *replica = all_of(client)[i];
        if (!replica->shown && replica->appears > now) {
            continue;
        }
        if (!replica->at_rest) {
            draw(client, replica, now);
        }
        if (!replica->shown) {
            show(client, replica, FH_OBJECT_APPEARED);
        }
        if (replica->ending && replica->ends <= now) {
            show(client, replica, replica->news);
        }
    }
    free_ended(client, now);
}

void fh_replicas_clear(fh_client *client, bool tell) {
    fh_replicas *replicas = &client->play->replicas;
    for (int i = 0; tell && i < replicas->all.count; i++) {
        if (all_of(client)[i]->shown) {
            show(client, all_of(client)[i], FH_OBJECT_OUT_OF_VIEW);
        }
    }
    for (int i = 0; i < replicas->all.count; i++) {
        free(all_of(client)[i]);
    }
    free(replicas->all.items);
    free(replicas->slots.items);
    *replicas = (fh_replicas){0};
}

int fh_client_objects(const fh_client *client, const fh_object_type *type, fh_object *objects,
                      int capacity) {
    int count = 0;
    for (int i = 0; i < client->play->replicas.all.count && count < capacity; i++) {
        const fh_replica *replica = all_of(client)[i];
        if (replica->shown && (!type || replica->object.type == type)) {
            objects[count++] = replica->object;
        }
    }
    return count;
}

bool fh_client_object(const fh_client *client, fh_object_id id, fh_object *object) {
    const fh_list *slots = &client->play->replicas.slots;
    int slot = fh_object_slot(id);
    const fh_replica *newest = slot >= 0 && slot < slots->count
                                   ? ((const fh_replica_slot *)slots->items)[slot].replica
                                   : NULL;
    if (newest && newest->shown && newest->object.id == id) {
        *object = newest->object;
        return true;
    }
    /* The slot's next object may be waiting for the view to reach it. */
    for (int i = 0; newest && i < client->play->replicas.all.count; i++) {
        const fh_replica *replica = all_of(client)[i];
        if (replica->shown && replica->object.id == id) {
            *object = replica->object;
            return true;
        }
    }
    return false;
}
