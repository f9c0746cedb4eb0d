/* Telling one player about objects. Each is sent, as a delta from what the player is known to have,
 * until a receipt shows that the player has its present state; after that it costs nothing. */
#include "server/game/internal.h"
#include "shared/mover/registry.h"

#include <stdlib.h>
#include <string.h>

enum { REMEMBERED_DATAGRAMS = 128, RECEIPT_BITS = 16, MAX_BITS = FH_MAX_PAYLOAD_BYTES * 8 - 1 };

/* An object stays in view a little beyond the distance at which it came into view. */
static const float view_margin = 1.1F;
/* Priority grows by this much a frame at the least and at the most. At 1 an update is due. */
static const float least_weight = 0.2F, most_weight = 4;

/* What one datagram said of an object. */
typedef struct telling {
    int32_t slot;
    uint32_t version, number; /* of the object's state, and among the tellings of it */
} telling;

typedef struct object_watch {
    fh_object_id id;
    fh_fate fate;
    float priority;
    uint64_t since;  /* the first datagram that can tell of this fate */
    uint32_t number; /* of its last telling */

    uint64_t acked_sequence; /* 0 if there is no baseline */
    telling acked;
    fh_tick acked_tick;
    int32_t baseline[FH_MAX_RECORD_WORDS];
} object_watch;

typedef struct sent_datagram {
    uint64_t sequence; /* 0 once its receipt has come */
    fh_tick tick;
    fh_list tellings;
    fh_list words, ends; /* each telling's words, and where they end */
} sent_datagram;

struct fh_object_feed {
    fh_list watches;
    uint16_t *places; /* by slot: the watch's index plus one, or 0 */
    bool has_endings; /* some watch may have another fate than FH_FATE_PRESENT */
    uint64_t sequence;
    sent_datagram sent[REMEMBERED_DATAGRAMS];
    fh_purse purse;
};

static fh_object_feed *feed_of(const fh_server *server, fh_actor *actor) {
    fh_extras *extras = fh_extras_of(actor);
    if (extras && !extras->feed) {
        fh_object_feed *feed = calloc(1, sizeof *feed);
        if (feed &&
            (feed->places = calloc((size_t)server->game->store.slot_count, sizeof *feed->places))) {
            extras->feed = feed;
        } else {
            free(feed);
        }
    }
    return extras ? extras->feed : NULL;
}

void fh_object_feed_destroy(fh_object_feed *feed) {
    if (!feed) {
        return;
    }
    for (int i = 0; i < REMEMBERED_DATAGRAMS; i++) {
        free(feed->sent[i].tellings.items);
        free(feed->sent[i].words.items);
        free(feed->sent[i].ends.items);
    }
    free(feed->watches.items);
    free(feed->places);
    free(feed);
}

/* ---- Watches ---- */

static object_watch *watch_in(const fh_object_feed *feed, int slot) {
    return feed->places[slot] ? (object_watch *)feed->watches.items + feed->places[slot] - 1 : NULL;
}

static void drop_watch(fh_object_feed *feed, object_watch *watch) {
    const object_watch *last = (object_watch *)feed->watches.items + --feed->watches.count;
    feed->places[fh_object_slot(last->id)] = feed->places[fh_object_slot(watch->id)];
    feed->places[fh_object_slot(watch->id)] = 0;
    *watch = *last;
}

void fh_object_feed_restart(fh_object_feed *feed) {
    while (feed->watches.count > 0) {
        drop_watch(feed, feed->watches.items);
    }
}

/* News of an object coming or going is ahead of any mere change. */
static object_watch fresh_watch(const fh_object_feed *feed, fh_object_id id, fh_fate fate) {
    return (object_watch){id, fate, .priority = 2 * most_weight, .since = feed->sequence + 1};
}

static object_watch *begin_watch(fh_object_feed *feed, fh_object_id id) {
    int slot = fh_object_slot(id);
    object_watch *watch = watch_in(feed, slot);
    object_watch fresh = fresh_watch(feed, id, FH_FATE_PRESENT);
    if (watch) {
        *watch = fresh;
    } else if (fh_list_push(&feed->watches, &fresh, NULL)) {
        feed->places[slot] = (uint16_t)feed->watches.count;
    }
    return watch_in(feed, slot);
}

static const fh_aspect *aspect_for(const fh_entity *entity, const fh_actor *actor) {
    return entity->object.owner == actor->id ? &entity->exact : &entity->shared;
}

static void end_watch(fh_object_feed *feed, object_watch *watch, fh_fate fate) {
    *watch = fresh_watch(feed, watch->id, fate);
    feed->has_endings = true;
}

static void weigh(fh_game *game, object_watch *watch, float weight) {
    watch->priority += weight;
    if (watch->priority >= 1) {
        game->due[game->due_count++] = (fh_due_object){watch->priority, fh_object_slot(watch->id)};
    }
}

static void look_at(const fh_server *server, const fh_actor *actor, const fh_glance *glance,
                    float distance) {
    fh_object_feed *feed = actor->extras->feed;
    const fh_entity *entity = &server->game->store.slots[glance->slot];
    object_watch *watch = watch_in(feed, glance->slot);
    bool is_present = watch && watch->fate == FH_FATE_PRESENT;
    bool is_same = is_present && watch->id == entity->object.id;
    if (distance > glance->reach * (is_same ? view_margin : 1)) {
        if (is_present) {
            end_watch(feed, watch,
                      is_same && !entity->removed ? FH_FATE_OUT_OF_VIEW : FH_FATE_FORGOTTEN);
        }
        return;
    }
    watch = is_same ? watch : begin_watch(feed, entity->object.id);
    if (watch && entity->removed) {
        end_watch(feed, watch, FH_FATE_REMOVED);
    } else if (watch && watch->acked.version != aspect_for(entity, actor)->version) {
        float nearness = fh_clamp(server->def.near_distance / fh_max(distance, 0.01F), least_weight,
                                  most_weight);
        float priority = entity->object.type->priority;
        weigh(server->game, watch,
              nearness * (priority > 0 ? priority : 1) * (float)glance->frames);
    }
}

static void repeat_endings(fh_game *game, fh_object_feed *feed) {
    feed->has_endings = false;
    for (int i = 0; i < feed->watches.count; i++) {
        object_watch *watch = (object_watch *)feed->watches.items + i;
        if (watch->fate == FH_FATE_REMOVED &&
            game->store.slots[fh_object_slot(watch->id)].object.id != watch->id) {
            end_watch(feed, watch, FH_FATE_FORGOTTEN);
        }
        if (watch->fate != FH_FATE_PRESENT) {
            feed->has_endings = true;
            weigh(game, watch, most_weight);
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

static void find_due(const fh_server *server, const fh_actor *actor, fh_object_feed *feed) {
    fh_game *game = server->game;
    fh_point eye = fh_game_viewpoint(server, actor);
    game->due_count = 0;
    for (int i = 0; i < game->store.glance_count; i++) {
        const fh_glance *glance = &game->store.glances[i];
        bool is_at_hand = isinf(glance->reach) || glance->owner == actor->id;
        float distance = is_at_hand ? 0 : fh_length(fh_between(eye, glance->position));
        if (distance <= glance->reach || feed->places[glance->slot]) {
            look_at(server, actor, glance, distance);
        }
    }
    if (feed->has_endings) {
        repeat_endings(game, feed);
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

static void write_update(const fh_server *server, const fh_actor *actor, const object_watch *watch,
                         fh_stream *stream) {
    int slot = fh_object_slot(watch->id);
    const fh_entity *entity = &server->game->store.slots[slot];
    fh_aspect aspect = *aspect_for(entity, actor);
    uint64_t age = actor->extras->feed->sequence + 1 - watch->acked_sequence;
    bool has_baseline = watch->acked_sequence > 0 && age <= FH_OLDEST_BASELINE &&
                        watch->number - watch->acked.number < FH_MAX_OBJECT_SAMPLES;
    const fh_part *cause = fh_part_of(server->rules, entity->object.cause);
    fh_object_update update = {.slot = slot,
                               .fate = watch->fate,
                               .age = has_baseline ? (int)age : 0,
                               .id = watch->id,
                               .type = entity->type->index,
                               .owned = entity->object.owner == actor->id,
                               .cause = cause->def ? cause->index + 1 : 0,
                               .occurrence = entity->object.occurrence,
                               .changed_ago = ticks_from(aspect.changed, server->tick),
                               .run = has_baseline && watch->acked_tick >= aspect.began
                                          ? 0
                                          : 1 + ticks_from(aspect.began, aspect.changed)};
    fh_code_flag(stream, true);
    fh_code_object_update(stream, &server->game->catalog, slot_bits_of(server), &update);
    if (watch->fate <= FH_FATE_REMOVED) {
        fh_code_delta(stream, update.owned ? &entity->type->exact : &entity->type->shared,
                      has_baseline ? watch->baseline : NULL, aspect.words);
    }
}

static void remember(const fh_server *server, const fh_actor *actor, object_watch *watch,
                     sent_datagram *sent) {
    const fh_entity *entity = &server->game->store.slots[fh_object_slot(watch->id)];
    const fh_aspect *aspect = aspect_for(entity, actor);
    telling told = {fh_object_slot(watch->id), aspect->version, ++watch->number};
    watch->priority = 0;
    if (!fh_list_add(&sent->words, aspect->words, entity->type->exact.layout.count, sizeof(int32_t),
                     NULL) ||
        !fh_list_push(&sent->ends, &sent->words.count, NULL) ||
        !fh_list_push(&sent->tellings, &told, NULL)) {
        sent->sequence = 0;
    }
}

static void send_due(fh_server *server, fh_actor *actor, fh_object_feed *feed) {
    fh_game *game = server->game;
    uint64_t sequence = feed->sequence + 1;
    sent_datagram *sent = &feed->sent[sequence % REMEMBERED_DATAGRAMS];
    sent->sequence = sequence;
    sent->tick = server->tick;
    sent->tellings.count = sent->words.count = sent->ends.count = 0;

    fh_datagram datagram;
    fh_stream *stream = fh_game_datagram(&datagram, FH_SUBJECT_OBJECTS);
    fh_code_objects_head(stream, &(fh_objects_head){server->epoch, (uint16_t)sequence,
                                                    (uint16_t)server->tick, slot_bits_of(server)});
    double room = fmin(8 * feed->purse.credit, MAX_BITS);
    for (int i = 0; i < game->due_count; i++) {
        object_watch *watch = watch_in(feed, game->due[i].slot);
        fh_stream before = *stream;
        write_update(server, actor, watch, stream);
        if (i > 0 && (double)fh_stream_bits_written(stream) > room) {
            *stream = before;
            break;
        }
        remember(server, actor, watch, sent);
        game->stats.object_updates++;
    }
    fh_code_flag(stream, false);
    feed->sequence = sequence;
    size_t size = fh_connection_send(fh_connection_of(actor), &datagram);
    game->stats.object_bytes += size;
    feed->purse.credit -= (double)size;
    actor->extras->owed_bytes += (double)size;
}

void fh_object_feed_send(fh_server *server, fh_actor *actor) {
    fh_object_feed *feed = fh_connection_of(actor) ? feed_of(server, actor) : NULL;
    if (!feed) {
        return;
    }
    fh_purse_refill(&feed->purse, actor->player->throttle.allowance * FH_OBJECTS_SHARE,
                    fh_server_seconds(server));
    find_due(server, actor, feed);
    if (server->game->due_count > 0 && feed->purse.credit > 0) {
        send_due(server, actor, feed);
    }
}

/* ---- Receipts ---- */

static void acknowledge(fh_object_feed *feed, uint64_t sequence) {
    sent_datagram *sent = &feed->sent[sequence % REMEMBERED_DATAGRAMS];
    if (sequence == 0 || sent->sequence != sequence) {
        return;
    }
    sent->sequence = 0;
    const int *ends = sent->ends.items;
    for (int i = 0; i < sent->tellings.count; i++) {
        telling told = ((const telling *)sent->tellings.items)[i];
        object_watch *watch = watch_in(feed, told.slot);
        if (!watch || sequence < watch->since || sequence < watch->acked_sequence) {
            continue;
        }
        if (watch->fate != FH_FATE_PRESENT) {
            drop_watch(feed, watch);
            continue;
        }
        watch->acked_sequence = sequence;
        watch->acked = told;
        watch->acked_tick = sent->tick;
        for (int first = i > 0 ? ends[i - 1] : 0, at = first; at < ends[i]; at++) {
            watch->baseline[at - first] = ((const int32_t *)sent->words.items)[at];
        }
    }
}

bool fh_object_feed_read_receipt(fh_actor *actor, fh_stream *stream) {
    fh_objects_receipt receipt = {0};
    fh_code_objects_receipt(stream, &receipt);
    fh_object_feed *feed = actor->extras ? actor->extras->feed : NULL;
    if (!feed || !fh_stream_ended(stream)) {
        return false;
    }
    uint64_t newest = fh_widen(receipt.newest, feed->sequence);
    acknowledge(feed, newest);
    for (unsigned age = 1; age <= RECEIPT_BITS; age++) {
        if (receipt.earlier >> (age - 1) & 1) {
            acknowledge(feed, newest - age);
        }
    }
    return true;
}
