#include "client/internal.h"

#include "shared/base/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A jump fades to a third of its size in this time. */
static const double fade_seconds = 0.08;
/* A pawn that steps on or off a platform catches up at a run, or faster if it has far to go. */
static const float handover_speed = 6, long_handover_seconds = 0.25F;

fh_track *fh_track_find(const fh_match *match, fh_pawn_id pawn) {
    int slot = fh_slot_of(pawn);
    fh_track *track = slot >= 0 ? match->track_of_slot[slot] : NULL;
    return track && track->pawn == pawn ? track : NULL;
}

static void free_track(fh_track *track) {
    free(track->ticks);
    free(track->coarse);
    free(track);
}

void fh_tracks_free(fh_match *match) {
    for (int i = 0; i < match->tracks.count; i++) {
        free_track(((fh_track **)match->tracks.items)[i]);
    }
    free(match->tracks.items);
}

static fh_track *new_track(fh_client *client) {
    fh_match *match = client->match;
    fh_track *track = calloc(1, sizeof *track);
    if (!track) {
        return NULL;
    }
    track->ticks = calloc((size_t)match->track_samples, sizeof *track->ticks);
    track->coarse = calloc((size_t)match->track_samples, fh_delta_bytes(&client->codecs.coarse));
    if (!track->ticks || !track->coarse ||
        !fh_list_add(&match->tracks, &track, 1, sizeof(fh_track *), NULL)) {
        free_track(track);
        return NULL;
    }
    return track;
}

/* A pawn that has taken over a slot, or has come back into view, starts with no past. */
static fh_track *open_track(fh_client *client, fh_pawn_id pawn, const char *name) {
    fh_track **place = &client->match->track_of_slot[fh_slot_of(pawn)];
    fh_track *track = *place = *place ? *place : new_track(client);
    if (track && (track->pawn != pawn || track->gone_at != 0)) {
        *track = (fh_track){.pawn = pawn, .ticks = track->ticks, .coarse = track->coarse};
    }
    if (track && name) {
        (void)snprintf(track->name, sizeof track->name, "%s", name);
        fh_make_printable(track->name);
    }
    return track;
}

static void insert_sample(const fh_client *client, fh_track *track, fh_tick tick,
                          const int32_t *coarse) {
    size_t bytes = fh_delta_bytes(&client->codecs.coarse);
    size_t words = bytes / sizeof(int32_t);
    size_t count = (size_t)track->count;
    if (track->count == client->match->track_samples) {
        size_t dropped = count / 4; /* several, so that most samples move nothing */
        count -= dropped;
        memmove(track->ticks, track->ticks + dropped, count * sizeof *track->ticks);
        memmove(track->coarse, track->coarse + dropped * words, count * bytes);
    }
    size_t at = count;
    for (; at > 0 && track->ticks[at - 1] > tick; at--) {
        track->ticks[at] = track->ticks[at - 1];
        memcpy(track->coarse + at * words, track->coarse + (at - 1) * words, bytes);
    }
    track->ticks[at] = tick;
    memcpy(track->coarse + at * words, coarse, bytes);
    track->count = (int)count + 1;
}

static void add_sample(const fh_client *client, fh_track *track, fh_tick tick,
                       const int32_t *coarse) {
    for (int i = track->count - 1; i >= 0 && track->ticks[i] >= tick; i--) {
        if (track->ticks[i] == tick) {
            return;
        }
    }
    if (track->count > 0 &&
        fh_clock_reading(client->match, track->ticks[track->count - 1]) < client->clock.remote) {
        fh_track_mark(client, track);
    }
    insert_sample(client, track, tick, coarse);
    fh_track_absorb(client, track);
}

static void hear_sighting(fh_client *client, const fh_snapshot *snapshot,
                          const fh_sighting *sighting, bool newest) {
    fh_pawn_id pawn = fh_coarse_pawn(&client->codecs, sighting->coarse);
    fh_track *track = newest ? open_track(client, pawn, sighting->named ? sighting->name : NULL)
                             : fh_track_find(client->match, pawn);
    if (!track) {
        return;
    }
    add_sample(client, track, snapshot->tick, sighting->coarse);
    if (snapshot->tick <= track->events_until) {
        return;
    }
    for (int i = 0; i < sighting->events.count; i++) {
        const fh_timed_event *timed = &snapshot->events[sighting->events.first + i];
        if (timed->tick >= track->events_until) {
            fh_events_observe(client, pawn, timed);
        }
    }
    track->events_until = snapshot->tick;
}

void fh_tracks_hear(fh_client *client, const fh_snapshot *snapshot, bool newest) {
    fh_match *match = client->match;
    fh_track *own = fh_track_find(match, snapshot->pawn);
    own = own ? own : open_track(client, snapshot->pawn, client->def.name);
    if (!own) {
        return;
    }
    int32_t coarse[FH_MAX_COARSE_WORDS];
    fh_coarsen(&client->codecs, snapshot->pawn, &snapshot->state, coarse);
    add_sample(client, own, snapshot->tick, coarse);
    for (int i = 0; newest && i < snapshot->gone_count; i++) {
        fh_track *track = match->track_of_slot[snapshot->gone[i]];
        if (track && track != own && track->gone_at == 0) {
            track->gone_at = snapshot->tick;
        }
    }
    for (int i = 0; i < snapshot->sighting_count; i++) {
        hear_sighting(client, snapshot, &snapshot->sightings[i], newest);
    }
}

void fh_tracks_advance(fh_client *client, double seconds) {
    fh_match *match = client->match;
    fh_track **tracks = match->tracks.items;
    float left = (float)exp(-seconds / fade_seconds);
    int kept = 0;
    for (int i = 0; i < match->tracks.count; i++) {
        fh_track *track = tracks[i];
        if (track->gone_at != 0 &&
            fh_clock_reading(match, track->gone_at) <= client->clock.remote) {
            match->track_of_slot[fh_slot_of(track->pawn)] = NULL;
            free_track(track);
            continue;
        }
        /* Fading on for ever would end in denormal numbers, which are slow. */
        track->offset = fh_scale(track->offset, fh_is_zero(track->offset) ? 0 : left);
        track->yaw_offset *= fabsf(track->yaw_offset) < 1e-4F ? 0 : left;
        float speed = fh_max(handover_speed, fh_length(track->handover) / long_handover_seconds);
        track->handover = fh_approach(track->handover, fh_vec(0, 0, 0), speed * (float)seconds);
        tracks[kept++] = track;
    }
    match->tracks.count = kept;
}
