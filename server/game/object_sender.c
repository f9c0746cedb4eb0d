/* Telling one player about objects. Each is sent, as a delta from what the player is known to have,
 * until an ack shows that the player has its present state; after that it costs nothing. */
#include "server/game/internal.h"
#include "shared/schema/registry.h"

#include <stdlib.h>
#include <string.h>

enum { REMEMBERED_DATAGRAMS = 128, ACK_BITS = 16, MAX_BITS = FH_MAX_PAYLOAD_BYTES * 8 - 1 };

/* An object stays in view a little beyond the distance at which it came into view. */
static const float view_margin = 1.1F;
/* Priority grows by this much a snapshot at the least and at the most. At 1 an update is due. */
static const float least_weight = 0.2F, most_weight = 4;

/* What one datagram said of an object. */
typedef struct telling {
    int32_t slot;
    uint32_t version, number; /* of the object's state, and among the tellings of it */
} telling;

typedef struct relevant_object {
    fh_object_id id;
    fh_fate fate;
    float priority;
    uint64_t since;  /* the first datagram that can tell of this fate */
    uint32_t number; /* of its last telling */

    uint64_t acked_sequence; /* 0 if there is no baseline */
    telling acked;
    fh_tick acked_tick;
    int32_t baseline[FH_MAX_RECORD_WORDS];
} relevant_object;

typedef struct sent_datagram {
    uint64_t sequence; /* 0 once its ack has come */
    fh_tick tick;
    fh_list tellings;
    fh_list words, ends; /* each telling's words, and where they end */
} sent_datagram;

struct fh_object_sender {
    fh_list relevant;
    uint16_t *places; /* by slot: the relevancy entry's index plus one, or 0 */
    bool has_endings; /* some relevancy entry may have another fate than FH_FATE_PRESENT */
    uint64_t sequence;
    sent_datagram sent[REMEMBERED_DATAGRAMS];
    fh_token_bucket bucket;
};

static fh_object_sender *sender_of(const fh_server *server, fh_match_pawn *server_pawn) {
    fh_extras *extras = fh_extras_of(server_pawn);
    if (extras && !extras->sender) {
        fh_object_sender *sender = calloc(1, sizeof *sender);
        if (sender && (sender->places = calloc((size_t)server->game->store.slot_count,
                                               sizeof *sender->places))) {
            extras->sender = sender;
        } else {
            free(sender);
        }
    }
    return extras ? extras->sender : NULL;
}

void fh_object_sender_destroy(fh_object_sender *sender) {
    if (!sender) {
        return;
    }
    for (int i = 0; i < REMEMBERED_DATAGRAMS; i++) {
        free(sender->sent[i].tellings.items);
        free(sender->sent[i].words.items);
        free(sender->sent[i].ends.items);
    }
    free(sender->relevant.items);
    free(sender->places);
    free(sender);
}

/* ---- Relevancy entries ---- */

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

void fh_object_sender_restart(fh_object_sender *sender) {
    while (sender->relevant.count > 0) {
        drop_entry(sender, sender->relevant.items);
    }
}

/* News of an object coming or going is ahead of any mere change. */
static relevant_object fresh_entry(const fh_object_sender *sender, fh_object_id id, fh_fate fate) {
    return (relevant_object){id, fate, .priority = 2 * most_weight, .since = sender->sequence + 1};
}

static relevant_object *begin_entry(fh_object_sender *sender, fh_object_id id) {
    int slot = fh_object_slot(id);
    relevant_object *entry = entry_in(sender, slot);
    relevant_object fresh = fresh_entry(sender, id, FH_FATE_PRESENT);
    if (entry) {
        *entry = fresh;
    } else if (fh_list_push(&sender->relevant, &fresh, NULL)) {
        sender->places[slot] = (uint16_t)sender->relevant.count;
    }
    return entry_in(sender, slot);
}

static const fh_aspect *aspect_for(const fh_entity *entity, const fh_match_pawn *server_pawn) {
    return entity->object.owner == server_pawn->id ? &entity->exact : &entity->shared;
}

static void end_entry(fh_object_sender *sender, relevant_object *entry, fh_fate fate) {
    *entry = fresh_entry(sender, entry->id, fate);
    sender->has_endings = true;
}

static void weigh(fh_game *game, relevant_object *entry, float weight) {
    entry->priority += weight;
    if (entry->priority >= 1) {
        game->due[game->due_count++] = (fh_due_object){entry->priority, fh_object_slot(entry->id)};
    }
}

static void look_at(const fh_server *server, const fh_match_pawn *server_pawn,
                    const fh_object_summary *summary, float distance) {
    fh_object_sender *sender = server_pawn->extras->sender;
    const fh_entity *entity = &server->game->store.slots[summary->slot];
    relevant_object *entry = entry_in(sender, summary->slot);
    bool is_present = entry && entry->fate == FH_FATE_PRESENT;
    bool is_same = is_present && entry->id == entity->object.id;
    if (distance > summary->reach * (is_same ? view_margin : 1)) {
        if (is_present) {
            end_entry(sender, entry,
                      is_same && !entity->removed ? FH_FATE_OUT_OF_VIEW : FH_FATE_FORGOTTEN);
        }
        return;
    }
    entry = is_same ? entry : begin_entry(sender, entity->object.id);
    if (entry && entity->removed) {
        end_entry(sender, entry, FH_FATE_REMOVED);
    } else if (entry && entry->acked.version != aspect_for(entity, server_pawn)->version) {
        float nearness = fh_clamp(server->def.near_distance / fh_max(distance, 0.01F), least_weight,
                                  most_weight);
        float priority = entity->object.type->priority;
        weigh(server->game, entry,
              nearness * (priority > 0 ? priority : 1) * (float)summary->snapshots);
    }
}

static void repeat_endings(fh_game *game, fh_object_sender *sender) {
    sender->has_endings = false;
    for (int i = 0; i < sender->relevant.count; i++) {
        relevant_object *entry = (relevant_object *)sender->relevant.items + i;
        if (entry->fate == FH_FATE_REMOVED &&
            game->store.slots[fh_object_slot(entry->id)].object.id != entry->id) {
            end_entry(sender, entry, FH_FATE_FORGOTTEN);
        }
        if (entry->fate != FH_FATE_PRESENT) {
            sender->has_endings = true;
            weigh(game, entry, most_weight);
        }
    }
}

static int most_urgent_first(const void *a, const void *b) {
    const fh_due_object *first = a, *second = b;
    if (first->priority != second->priority) {
        return first->priority > second->priority ? -1 : 1;
    }
    return first->slot - second->slot;
}

static void find_due(const fh_server *server, const fh_match_pawn *server_pawn,
                     fh_object_sender *sender) {
    fh_game *game = server->game;
    fh_point eye = fh_game_viewpoint(server, server_pawn);
    game->due_count = 0;
    for (int i = 0; i < game->store.summary_count; i++) {
        const fh_object_summary *summary = &game->store.summaries[i];
        bool is_at_hand = isinf(summary->reach) || summary->owner == server_pawn->id;
        float distance = is_at_hand ? 0 : fh_length(fh_between(eye, summary->position));
        if (distance <= summary->reach || sender->places[summary->slot]) {
            look_at(server, server_pawn, summary, distance);
        }
    }
    if (sender->has_endings) {
        repeat_endings(game, sender);
    }
    qsort(game->due, (size_t)game->due_count, sizeof *game->due, most_urgent_first);
}

/* ---- Sending ---- */

static int ticks_from(fh_tick from, fh_tick to) {
    return (int)fmin(fmax((double)fh_ticks_between(from, to), 0), FH_OLDEST_CHANGE - 1);
}

static int slot_bits_of(const fh_server *server) {
    return fh_bits_for((uint64_t)server->game->store.slot_count - 1);
}

static void write_update(const fh_server *server, const fh_match_pawn *server_pawn,
                         const relevant_object *entry, fh_stream *stream) {
    int slot = fh_object_slot(entry->id);
    const fh_entity *entity = &server->game->store.slots[slot];
    fh_aspect aspect = *aspect_for(entity, server_pawn);
    uint64_t age = server_pawn->extras->sender->sequence + 1 - entry->acked_sequence;
    bool has_baseline = entry->acked_sequence > 0 && age <= FH_OLDEST_BASELINE &&
                        entry->number - entry->acked.number < FH_MAX_OBJECT_SAMPLES;
    const fh_part *cause = fh_part_of(server->rules, entity->object.cause);
    fh_object_update update = {.slot = slot,
                               .fate = entry->fate,
                               .age = has_baseline ? (int)age : 0,
                               .id = entry->id,
                               .type = entity->type->index,
                               .owned = entity->object.owner == server_pawn->id,
                               .cause = cause->def ? cause->index + 1 : 0,
                               .occurrence = entity->object.occurrence,
                               .changed_ago = ticks_from(aspect.changed, server->tick),
                               .run = has_baseline && entry->acked_tick >= aspect.began
                                          ? 0
                                          : 1 + ticks_from(aspect.began, aspect.changed)};
    fh_code_flag(stream, true);
    fh_code_object_update(stream, &server->game->catalog, slot_bits_of(server), &update);
    if (entry->fate <= FH_FATE_REMOVED) {
        fh_code_delta(stream, update.owned ? &entity->type->exact : &entity->type->shared,
                      has_baseline ? entry->baseline : NULL, aspect.words);
    }
}

static void remember(const fh_server *server, const fh_match_pawn *server_pawn,
                     relevant_object *entry, sent_datagram *sent) {
    const fh_entity *entity = &server->game->store.slots[fh_object_slot(entry->id)];
    const fh_aspect *aspect = aspect_for(entity, server_pawn);
    telling told = {fh_object_slot(entry->id), aspect->version, ++entry->number};
    entry->priority = 0;
    if (!fh_list_add(&sent->words, aspect->words, entity->type->exact.layout.count, sizeof(int32_t),
                     NULL) ||
        !fh_list_push(&sent->ends, &sent->words.count, NULL) ||
        !fh_list_push(&sent->tellings, &told, NULL)) {
        sent->sequence = 0;
    }
}

static void send_due(fh_server *server, fh_match_pawn *server_pawn, fh_object_sender *sender) {
    fh_game *game = server->game;
    uint64_t sequence = sender->sequence + 1;
    sent_datagram *sent = &sender->sent[sequence % REMEMBERED_DATAGRAMS];
    sent->sequence = sequence;
    sent->tick = server->tick;
    sent->tellings.count = sent->words.count = sent->ends.count = 0;

    fh_datagram datagram;
    fh_stream *stream = fh_game_datagram(&datagram, FH_SUBJECT_OBJECTS);
    fh_code_objects_head(stream, &(fh_objects_head){server->epoch, (uint16_t)sequence,
                                                    (uint16_t)server->tick, slot_bits_of(server)});
    double room = fmin(8 * sender->bucket.tokens, MAX_BITS);
    for (int i = 0; i < game->due_count; i++) {
        relevant_object *entry = entry_in(sender, game->due[i].slot);
        fh_stream before = *stream;
        write_update(server, server_pawn, entry, stream);
        if (i > 0 && (double)fh_stream_bits_written(stream) > room) {
            *stream = before;
            break;
        }
        remember(server, server_pawn, entry, sent);
        game->stats.object_updates++;
    }
    fh_code_flag(stream, false);
    sender->sequence = sequence;
    size_t size = fh_session_send(fh_session_of(server_pawn), &datagram);
    game->stats.object_bytes += size;
    sender->bucket.tokens -= (double)size;
    server_pawn->extras->owed_bytes += (double)size;
}

void fh_object_sender_send(fh_server *server, fh_match_pawn *server_pawn) {
    fh_object_sender *sender = fh_session_of(server_pawn) ? sender_of(server, server_pawn) : NULL;
    if (!sender) {
        return;
    }
    fh_bucket_refill(&sender->bucket,
                     fh_byte_rate(server_pawn->player->throttle.allowance * FH_OBJECTS_SHARE),
                     fh_server_seconds(server));
    find_due(server, server_pawn, sender);
    if (server->game->due_count > 0 && sender->bucket.tokens > 0) {
        send_due(server, server_pawn, sender);
    }
}

/* ---- Acks ---- */

static void acknowledge(fh_object_sender *sender, uint64_t sequence) {
    sent_datagram *sent = &sender->sent[sequence % REMEMBERED_DATAGRAMS];
    if (sequence == 0 || sent->sequence != sequence) {
        return;
    }
    sent->sequence = 0;
    const int *ends = sent->ends.items;
    for (int i = 0; i < sent->tellings.count; i++) {
        telling told = ((const telling *)sent->tellings.items)[i];
        relevant_object *entry = entry_in(sender, told.slot);
        if (!entry || sequence < entry->since || sequence < entry->acked_sequence) {
            continue;
        }
        if (entry->fate != FH_FATE_PRESENT) {
            drop_entry(sender, entry);
            continue;
        }
        entry->acked_sequence = sequence;
        entry->acked = told;
        entry->acked_tick = sent->tick;
        for (int first = i > 0 ? ends[i - 1] : 0, at = first; at < ends[i]; at++) {
            entry->baseline[at - first] = ((const int32_t *)sent->words.items)[at];
        }
    }
}

bool fh_object_sender_read_ack(fh_match_pawn *server_pawn, fh_stream *stream) {
    fh_objects_ack ack = {0};
    fh_code_objects_ack(stream, &ack);
    fh_object_sender *sender = server_pawn->extras ? server_pawn->extras->sender : NULL;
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
