/* Which of the pawns in view go into a snapshot. Each part is written in the hope that it fits,
 * and again with fewer pawns if it does not. */
#include "server/composer.h"

#include <string.h>

enum { EVENTS_A_SIGHTING = 16, INDEX_BITS = 16 };

/* A pawn becomes a companion within the first distance, and stays one within the second. */
static const float companion_reach = 8, companion_leash = 10;

static int bits_in(const fh_stream *stream) {
    return (int)fh_stream_bits_written(stream);
}

/* Orders by a number that is not negative, whose bits sort as it does, and then by index. */
static uint64_t rank_of(float number, int index) {
    uint32_t bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return (uint64_t)bits << INDEX_BITS | (uint64_t)index;
}

/* The rank that would be at `place` if they were sorted. It reorders them. */
static uint64_t select_rank(uint64_t *ranks, int count, int place) {
    for (int low = 0, high = count - 1; low < high;) {
        uint64_t pivot = ranks[(low + high) / 2];
        ranks[(low + high) / 2] = ranks[high];
        int below = low;
        for (int i = low; i < high; i++) {
            uint64_t rank = ranks[i];
            ranks[i] = ranks[below];
            ranks[below] = rank;
            below += rank < pivot;
        }
        ranks[high] = ranks[below];
        ranks[below] = pivot;
        low = below <= place ? below + 1 : low;
        high = below >= place ? below - 1 : high;
    }
    return ranks[place];
}

/* Ranks the pawns that are near enough by their distance, and returns how many there are. */
static int rank_candidates(fh_composer *composer) {
    const fh_player *player = composer->player;
    const fh_sent_snapshot *last = fh_snapshot_sent(composer->server, player, player->sent_frame);
    const fh_watch *watches = player->interest.watches.items;
    int count = 0;
    for (int i = 0; player->companions_wanted > 0 && i < player->interest.watches.count; i++) {
        if (!watches[i].leaving && watches[i].distance <= companion_leash &&
            (watches[i].distance <= companion_reach ||
             (last && fh_summary_companion(&last->summary, watches[i].pawn) >= 0))) {
            composer->ranks[count++] = rank_of(watches[i].distance, watches[i].slot);
        }
    }
    return count;
}

void fh_compose_companions(fh_composer *composer, fh_stream *stream, int limit) {
    fh_snapshot *snapshot = &composer->snapshot;
    const fh_snapshot_summary *baseline = composer->past.baseline;
    int candidates = rank_candidates(composer);
    int wanted = composer->player->companions_wanted;
    snapshot->companion_count = candidates < wanted ? candidates : wanted;
    for (int i = 0; i < snapshot->companion_count; i++) {
        uint64_t nearest = select_rank(composer->ranks + i, candidates - i, 0);
        const fh_actor *actor = composer->server->slots[(uint16_t)nearest];
        fh_companion *companion = &snapshot->companions[i];
        companion->pawn = actor->id;
        companion->in_baseline = baseline && fh_summary_companion(baseline, actor->id) >= 0;
        companion->state = actor->state;
        companion->command = actor->command;
    }
    for (fh_stream start = *stream;; snapshot->companion_count--, *stream = start) {
        fh_code_companions(stream, &composer->past, snapshot);
        if (bits_in(stream) <= limit || snapshot->companion_count == 0) {
            return;
        }
    }
}

/* Lists those that are gone, and returns how many of the rest are due. */
static int find_due(fh_composer *composer) {
    fh_snapshot *snapshot = &composer->snapshot;
    const fh_list *all = &composer->player->interest.watches;
    fh_watch *watches = all->items;
    int count = 0;
    snapshot->gone_count = 0;
    for (int i = 0; i < all->count; i++) {
        composer->due[count] = &watches[i];
        count += !watches[i].leaving && watches[i].priority >= 1;
        if (watches[i].leaving && snapshot->gone_count < FH_MAX_GONE) {
            snapshot->gone[snapshot->gone_count++] = watches[i].slot;
        }
    }
    return count;
}

/* The most urgent `count` of those that are due, in order of their slots. */
static void choose(fh_composer *composer, int due, int count) {
    uint64_t least = 0;
    if (count > 0 && count < due) {
        for (int i = 0; i < due; i++) {
            composer->ranks[i] = rank_of(composer->due[i]->priority, i);
        }
        least = select_rank(composer->ranks, due, due - count);
    }
    for (int i = 0, chosen = 0; chosen < count; i++) {
        composer->chosen[chosen] = composer->due[i];
        chosen += rank_of(composer->due[i]->priority, i) >= least;
    }
}

static void describe(fh_composer *composer, const fh_watch *watch, fh_sighting *sighting) {
    const fh_server *server = composer->server;
    int slot = watch->slot;
    uint64_t age = server->frame - watch->acked;
    sighting->slot = watch->slot;
    sighting->coarse = fh_coarse_at(server, server->frame, slot);
    size_t bytes = fh_delta_bytes(&server->codecs.coarse);
    fh_prefetch(sighting->coarse, bytes);
    sighting->trend = (fh_trend){0};
    if (watch->acked && age < (uint64_t)server->baseline_frames) {
        uint8_t gap = fh_usable_gap((int)age, watch->acked_age, server->baseline_frames);
        sighting->trend = (fh_trend){(uint8_t)age, gap, fh_coarse_at(server, watch->acked, slot),
                                     fh_coarse_at(server, watch->acked - gap, slot)};
        fh_prefetch(sighting->trend.baseline, bytes);
        fh_prefetch(sighting->trend.older, bytes);
    }
    sighting->named = !watch->acked;
    if (sighting->named) {
        memcpy(sighting->name, server->slots[slot]->name, sizeof sighting->name);
    }
    sighting->events = (fh_event_span){0};
    if (server->sights[slot].events_until > watch->events_from) {
        sighting->events = fh_compose_events(composer, server->slots[slot], watch->events_from,
                                             EVENTS_A_SIGHTING, false);
    }
}

/* Returns the bits that they took without their events. */
static int write_sightings(fh_composer *composer, fh_stream *stream, int due, int count) {
    fh_snapshot *snapshot = &composer->snapshot;
    choose(composer, due, count);
    snapshot->event_count = snapshot->own_events.count;
    snapshot->sighting_count = count;
    for (int i = 0; i < count; i++) {
        describe(composer, composer->chosen[i], &snapshot->sightings[i]);
    }
    int start = bits_in(stream);
    fh_code_sightings(stream, &composer->past, snapshot);
    int bits = bits_in(stream) - start;
    fh_code_sighted_events(stream, composer->past.codecs, snapshot);
    return bits;
}

/* How many are likely to fit, with a little to spare since a second try costs as much again. */
static int likely_to_fit(const fh_player *player, int room, int most) {
    int count = (int)(0.92F * (float)room / fh_max(player->bits_a_sighting, 1));
    count = count < 1 ? 1 : count;
    return count < most ? count : most;
}

void fh_compose_sightings(fh_composer *composer, fh_stream *stream, int limit, int hard_limit) {
    fh_player *player = composer->player;
    int due = find_due(composer);
    fh_code_gone(stream, &composer->snapshot);
    const fh_stream start = *stream;
    int room = limit - bits_in(&start);
    int count = likely_to_fit(player, room, due < FH_MAX_SIGHTINGS ? due : FH_MAX_SIGHTINGS);
    int bits = write_sightings(composer, stream, due, count);
    while (count > 0) {
        player->bits_a_sighting = (float)(bits_in(stream) - bits_in(&start)) / (float)count;
        if (bits_in(stream) <= (count == 1 ? hard_limit : limit)) {
            player->counts.remote_updates += (uint64_t)count;
            player->counts.remote_update_bits += (uint64_t)bits;
            break;
        }
        count = likely_to_fit(player, room, count - 1);
        *stream = start;
        bits = write_sightings(composer, stream, due, count);
    }
    for (int i = 0; i < count; i++) {
        composer->chosen[i]->priority = 0;
        composer->chosen[i]->told = true;
    }
}
