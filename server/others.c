/* Which other pawns go into a player's snapshot. */
#include "server/internal.h"

#include <stdlib.h>
#include <string.h>

enum { EVENTS_A_SIGHTING = 16 };

/* A pawn's priority grows by this much a frame at the least and at the most. */
static const float least_weight = 0.2F, most_weight = 4;
/* A pawn becomes a companion within the first distance, and stays one within the second. */
static const float companion_reach = 8, companion_leash = 10;

void fh_others_look(fh_server *server, fh_player *player) {
    fh_neighbour *neighbours = server->scratch.neighbours;
    int count = fh_pawn_grid_near(&server->grid, fh_slot_of(player->actor->id), neighbours);
    float frames = (float)(server->frame - player->sent_frame);
    for (int i = 0; i < count; i++) {
        const fh_actor *actor = server->slots[neighbours[i].slot];
        float distance = neighbours[i].distance;
        fh_watch *watch = fh_interest_find(&player->interest, neighbours[i].slot);
        if (distance > server->def.view_distance && (!watch || watch->leaving)) {
            continue;
        }
        watch = fh_interest_see(&player->interest, actor->id, server->frame, server->tick);
        if (watch) {
            float weight = server->def.near_distance / fh_max(distance, 0.01F);
            bool has_news = actor->shared_events_until > watch->events_from;
            watch->priority += frames * fh_clamp(weight, has_news ? 1 : least_weight, most_weight);
            watch->distance = distance;
        }
    }
    fh_interest_close_frame(&player->interest, server->frame);
}

static int compare(float a, float b, const fh_watch *first, const fh_watch *second) {
    if (a != b) {
        return a < b ? -1 : 1;
    }
    return first->slot - second->slot;
}

static int nearest_first(const void *a, const void *b) {
    const fh_watch *first = *(fh_watch *const *)a, *second = *(fh_watch *const *)b;
    return compare(first->distance, second->distance, first, second);
}

static int most_urgent_first(const void *a, const void *b) {
    const fh_watch *first = *(fh_watch *const *)a, *second = *(fh_watch *const *)b;
    return compare(second->priority, first->priority, first, second);
}

static int find_candidates(fh_server *server, const fh_player *player) {
    const fh_sent_snapshot *last = fh_snapshot_sent(server, player, player->sent_frame);
    fh_watch *watches = player->interest.watches.items;
    int count = 0;
    for (int i = 0; player->companions_wanted > 0 && i < player->interest.watches.count; i++) {
        bool was = last && fh_summary_companion(&last->summary, watches[i].pawn) >= 0;
        if (!watches[i].leaving &&
            watches[i].distance <= (was ? companion_leash : companion_reach)) {
            server->scratch.due[count++] = &watches[i];
        }
    }
    qsort(server->scratch.due, (size_t)count, sizeof(fh_watch *), nearest_first);
    return count < player->companions_wanted ? count : player->companions_wanted;
}

int fh_others_add_companions(fh_server *server, const fh_player *player,
                             const fh_snapshot_past *past, int room) {
    fh_snapshot *snapshot = &server->scratch.snapshot;
    int count = find_candidates(server, player);
    int used = 0;
    fh_stream measure = fh_stream_writer(NULL, 0);
    for (snapshot->companion_count = 0; snapshot->companion_count < count;
         snapshot->companion_count++) {
        const fh_actor *actor = server->slots[server->scratch.due[snapshot->companion_count]->slot];
        fh_companion *companion = &snapshot->companions[snapshot->companion_count];
        companion->pawn = actor->id;
        companion->in_baseline =
            past->baseline && fh_summary_companion(past->baseline, actor->id) >= 0;
        companion->state = actor->state;
        companion->command = actor->command;
        fh_code_companion(&measure, past, companion);
        if ((int)fh_stream_bits_written(&measure) > room) {
            break;
        }
        used = (int)fh_stream_bits_written(&measure);
    }
    return used;
}

/* Lists those that are gone, and returns how many of the rest are due. */
static int find_due(fh_server *server, const fh_player *player) {
    fh_snapshot *snapshot = &server->scratch.snapshot;
    fh_watch *watches = player->interest.watches.items;
    int count = 0;
    snapshot->gone_count = 0;
    for (int i = 0; i < player->interest.watches.count; i++) {
        if (!watches[i].leaving && watches[i].priority >= 1) {
            server->scratch.due[count++] = &watches[i];
        } else if (watches[i].leaving && snapshot->gone_count < FH_MAX_GONE) {
            snapshot->gone[snapshot->gone_count++] = watches[i].slot;
        }
    }
    qsort(server->scratch.due, (size_t)count, sizeof(fh_watch *), most_urgent_first);
    return count;
}

static void describe(fh_server *server, const fh_watch *watch, fh_sighting *sighting) {
    const fh_actor *actor = server->slots[watch->slot];
    uint64_t age = server->frame - watch->acked;
    sighting->slot = watch->slot;
    sighting->age = watch->acked && age < (uint64_t)server->baseline_frames ? (uint8_t)age : 0;
    sighting->named = !watch->acked;
    memcpy(sighting->name, actor->name, sizeof sighting->name);
    sighting->coarse = fh_actor_coarse(server, actor, server->frame);
    sighting->events =
        fh_snapshot_add_events(server, actor, watch->events_from, EVENTS_A_SIGHTING, false);
}

/* Moves those that the baseline lists to the front, in its order. */
static void order_for_wire(fh_server *server, const fh_snapshot_summary *baseline) {
    fh_snapshot *snapshot = &server->scratch.snapshot;
    uint8_t *places = server->scratch.sighting_places;
    for (int i = 0; i < snapshot->sighting_count; i++) {
        places[snapshot->sightings[i].slot] = (uint8_t)i;
    }
    for (int i = 0, front = 0; baseline && i < baseline->slot_count; i++) {
        int at = places[baseline->slots[i]];
        fh_sighting listed = snapshot->sightings[at];
        if (at < snapshot->sighting_count && listed.slot == baseline->slots[i] &&
            listed.age == snapshot->age) {
            snapshot->sightings[at] = snapshot->sightings[front];
            places[snapshot->sightings[at].slot] = (uint8_t)at;
            snapshot->sightings[front++] = listed;
        }
    }
}

void fh_others_add_sightings(fh_server *server, fh_player *player, const fh_snapshot_past *past,
                             int room, int spare) {
    fh_snapshot *snapshot = &server->scratch.snapshot;
    int due = find_due(server, player);
    room -= snapshot->gone_count * FH_SLOT_BITS;
    snapshot->sighting_count = 0;
    player->counts.remote_update_bits += past->baseline ? (uint64_t)past->baseline->slot_count : 0;
    for (int i = 0; i < due && i < FH_MAX_SIGHTINGS; i++) {
        fh_watch *watch = server->scratch.due[i];
        fh_sighting *sighting = &snapshot->sightings[i];
        describe(server, watch, sighting);
        fh_stream whole = fh_stream_writer(NULL, 0), events = whole;
        fh_code_sighting(&whole, past, snapshot, sighting);
        fh_code_events(&events, past->codecs, snapshot, &sighting->events);
        room -= (int)fh_stream_bits_written(&whole);
        if (room < (i == 0 ? -spare : 0)) {
            break;
        }
        snapshot->sighting_count++;
        watch->priority = 0;
        watch->told = true;
        player->counts.remote_updates++;
        player->counts.remote_update_bits +=
            fh_stream_bits_written(&whole) - fh_stream_bits_written(&events) + 1;
    }
    order_for_wire(server, past->baseline);
}
