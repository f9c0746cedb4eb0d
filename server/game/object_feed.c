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
    bool in_view; /* in this frame's look */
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

static object_watch *see(fh_object_feed *feed, fh_object_id id) {
    int slot = fh_object_slot(id);
    object_watch *watch = watch_in(feed, slot);
    if (watch && watch->id == id && watch->fate == FH_FATE_PRESENT) {
        return watch;
    }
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

static void look(const fh_server *server, const fh_actor *actor, fh_object_feed *feed) {
    const fh_store *store = &server->game->store;
    fh_point eye = fh_game_viewpoint(server, actor);
    for (int i = 0; i < store->listed_count; i++) {
        const fh_entity *entity = &store->slots[store->listed[i]];
        const fh_object_type *type = entity->object.type;
        float distance = 0;
        if (entity->type->place >= 0 && entity->object.owner != actor->id) {
            const int32_t *at = &entity->exact.words[entity->type->place];
            distance = fh_length(fh_between(eye, (fh_point){at[0], at[1], at[2]}));
        }
        object_watch *watch = watch_in(feed, store->listed[i]);
        bool was_in_view =
            watch && watch->id == entity->object.id && watch->fate == FH_FATE_PRESENT;
        float reach = type->view_distance > 0 ? type->view_distance : server->def.view_distance;
        if (distance > (was_in_view ? reach * view_margin : reach) ||
            !(watch = see(feed, entity->object.id))) {
            continue;
        }
        watch->in_view = true;
        if (watch->acked.version != aspect_for(entity, actor)->version) {
            float weight = distance > 0.01F ? server->def.near_distance / distance : most_weight;
            watch->priority += fh_clamp(weight, least_weight, most_weight) *
                               (type->priority > 0 ? type->priority : 1);
        }
    }
}

static fh_fate fate_of(const object_watch *watch, const fh_entity *entity) {
    if (watch->fate == FH_FATE_OUT_OF_VIEW) {
        return FH_FATE_OUT_OF_VIEW;
    }
    if (entity->object.id != watch->id) {
        return FH_FATE_FORGOTTEN;
    }
    if (watch->fate == FH_FATE_PRESENT && !watch->in_view) {
        return entity->removed ? FH_FATE_FORGOTTEN : FH_FATE_OUT_OF_VIEW;
    }
    return entity->removed && watch->fate == FH_FATE_PRESENT ? FH_FATE_REMOVED : watch->fate;
}

static int most_urgent_first(const void *a, const void *b) {
    const object_watch *first = *(void *const *)a, *second = *(void *const *)b;
    if (first->priority != second->priority) {
        return first->priority > second->priority ? -1 : 1;
    }
    return fh_object_slot(first->id) - fh_object_slot(second->id);
}

static int find_due(const fh_server *server, const fh_actor *actor, fh_object_feed *feed) {
    fh_game *game = server->game;
    int count = 0;
    for (int i = 0; i < feed->watches.count; i++) {
        object_watch *watch = (object_watch *)feed->watches.items + i;
        const fh_entity *entity = &game->store.slots[fh_object_slot(watch->id)];
        fh_fate fate = fate_of(watch, entity);
        if (fate != watch->fate) {
            *watch = fresh_watch(feed, watch->id, fate);
        }
        watch->in_view = false;
        watch->priority += fate == FH_FATE_PRESENT ? 0 : most_weight;
        bool is_news =
            fate != FH_FATE_PRESENT || watch->acked.version != aspect_for(entity, actor)->version;
        if (is_news && watch->priority >= 1) {
            game->due[count++] = watch;
        }
    }
    qsort(game->due, (size_t)count, sizeof(void *), most_urgent_first);
    return count;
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

static void send_due(fh_server *server, fh_actor *actor, fh_object_feed *feed, int due) {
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
    for (int i = 0; i < due; i++) {
        fh_stream before = *stream;
        write_update(server, actor, game->due[i], stream);
        if (i > 0 && (double)fh_stream_bits_written(stream) > room) {
            *stream = before;
            break;
        }
        remember(server, actor, game->due[i], sent);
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
    look(server, actor, feed);
    int due = find_due(server, actor, feed);
    if (due > 0 && feed->purse.credit > 0) {
        send_due(server, actor, feed, due);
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
