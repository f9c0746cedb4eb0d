#include "client/internal.h"

#include "shared/base/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A jump fades to a third of its size in this time. */
static const double fade_seconds = 0.08;
/* A pawn that steps on or off a platform catches up at a run, or faster if it has far to go. */
static const float handover_speed = 6, long_handover_seconds = 0.25F;

fh_interpolation_buffer *fh_interpolation_find(const fh_client_match *match, fh_pawn_id pawn) {
    int slot = fh_slot_of(pawn);
    fh_interpolation_buffer *buffer = slot >= 0 ? match->buffer_of_slot[slot] : NULL;
    return buffer && buffer->pawn == pawn ? buffer : NULL;
}

static void free_buffer(fh_interpolation_buffer *buffer) {
    free(buffer->ticks);
    free(buffer->coarse);
    free(buffer);
}

void fh_interpolation_free(fh_client_match *match) {
    for (int i = 0; i < match->buffers.count; i++) {
        free_buffer(((fh_interpolation_buffer **)match->buffers.items)[i]);
    }
    free(match->buffers.items);
}

static fh_interpolation_buffer *new_buffer(fh_client *client) {
    fh_client_match *match = client->match;
    fh_interpolation_buffer *buffer = calloc(1, sizeof *buffer);
    if (!buffer) {
        return NULL;
    }
    buffer->ticks = calloc((size_t)match->buffer_samples, sizeof *buffer->ticks);
    buffer->coarse = calloc((size_t)match->buffer_samples, fh_delta_bytes(&client->codecs.coarse));
    if (!buffer->ticks || !buffer->coarse ||
        !fh_list_add(&match->buffers, &buffer, 1, sizeof(fh_interpolation_buffer *), NULL)) {
        free_buffer(buffer);
        return NULL;
    }
    return buffer;
}

/* A pawn that has taken over a slot, or has come back into view, starts with no past. */
static fh_interpolation_buffer *open_buffer(fh_client *client, fh_pawn_id pawn, const char *name) {
    fh_interpolation_buffer **place = &client->match->buffer_of_slot[fh_slot_of(pawn)];
    fh_interpolation_buffer *buffer = *place = *place ? *place : new_buffer(client);
    if (buffer && (buffer->pawn != pawn || buffer->gone_at != 0)) {
        *buffer = (fh_interpolation_buffer){
            .pawn = pawn, .ticks = buffer->ticks, .coarse = buffer->coarse};
    }
    if (buffer && name) {
        (void)snprintf(buffer->name, sizeof buffer->name, "%s", name);
        fh_make_printable(buffer->name);
    }
    return buffer;
}

static void insert_sample(const fh_client *client, fh_interpolation_buffer *buffer, fh_tick tick,
                          const int32_t *coarse) {
    size_t bytes = fh_delta_bytes(&client->codecs.coarse);
    size_t words = bytes / sizeof(int32_t);
    size_t count = (size_t)buffer->count;
    if (buffer->count == client->match->buffer_samples) {
        size_t dropped = count / 4; /* several, so that most samples move nothing */
        count -= dropped;
        memmove(buffer->ticks, buffer->ticks + dropped, count * sizeof *buffer->ticks);
        memmove(buffer->coarse, buffer->coarse + dropped * words, count * bytes);
    }
    size_t at = count;
    for (; at > 0 && buffer->ticks[at - 1] > tick; at--) {
        buffer->ticks[at] = buffer->ticks[at - 1];
        memcpy(buffer->coarse + at * words, buffer->coarse + (at - 1) * words, bytes);
    }
    buffer->ticks[at] = tick;
    memcpy(buffer->coarse + at * words, coarse, bytes);
    buffer->count = (int)count + 1;
}

static void add_sample(const fh_client *client, fh_interpolation_buffer *buffer, fh_tick tick,
                       const int32_t *coarse) {
    for (int i = buffer->count - 1; i >= 0 && buffer->ticks[i] >= tick; i--) {
        if (buffer->ticks[i] == tick) {
            return;
        }
    }
    if (buffer->count > 0 &&
        fh_clock_reading(client->match, buffer->ticks[buffer->count - 1]) < client->clock.remote) {
        fh_interpolation_mark(client, buffer);
    }
    insert_sample(client, buffer, tick, coarse);
    fh_interpolation_absorb(client, buffer);
}

static void hear_remote_update(fh_client *client, const fh_snapshot *snapshot,
                               const fh_remote_update *update, bool newest) {
    fh_pawn_id pawn = fh_coarse_pawn(&client->codecs, update->coarse);
    fh_interpolation_buffer *buffer =
        newest ? open_buffer(client, pawn, update->named ? update->name : NULL)
               : fh_interpolation_find(client->match, pawn);
    if (!buffer) {
        return;
    }
    add_sample(client, buffer, snapshot->tick, update->coarse);
    if (snapshot->tick <= buffer->events_until) {
        return;
    }
    for (int i = 0; i < update->events.count; i++) {
        const fh_timed_event *timed = &snapshot->events[update->events.first + i];
        if (timed->tick >= buffer->events_until) {
            fh_events_observe(client, pawn, timed);
        }
    }
    buffer->events_until = snapshot->tick;
}

void fh_interpolation_hear(fh_client *client, const fh_snapshot *snapshot, bool newest) {
    fh_client_match *match = client->match;
    fh_interpolation_buffer *own = fh_interpolation_find(match, snapshot->pawn);
    own = own ? own : open_buffer(client, snapshot->pawn, client->def.name);
    if (!own) {
        return;
    }
    int32_t coarse[FH_MAX_COARSE_WORDS];
    fh_coarsen(&client->codecs, snapshot->pawn, &snapshot->state, coarse);
    add_sample(client, own, snapshot->tick, coarse);
    for (int i = 0; newest && i < snapshot->gone_count; i++) {
        fh_interpolation_buffer *buffer = match->buffer_of_slot[snapshot->gone[i]];
        if (buffer && buffer != own && buffer->gone_at == 0) {
            buffer->gone_at = snapshot->tick;
        }
    }
    for (int i = 0; i < snapshot->update_count; i++) {
        hear_remote_update(client, snapshot, &snapshot->updates[i], newest);
    }
}

void fh_interpolation_advance(fh_client *client, double seconds) {
    fh_client_match *match = client->match;
    fh_interpolation_buffer **buffers = match->buffers.items;
    float left = (float)exp(-seconds / fade_seconds);
    int kept = 0;
    for (int i = 0; i < match->buffers.count; i++) {
        fh_interpolation_buffer *buffer = buffers[i];
        if (buffer->gone_at != 0 &&
            fh_clock_reading(match, buffer->gone_at) <= client->clock.remote) {
            match->buffer_of_slot[fh_slot_of(buffer->pawn)] = NULL;
            free_buffer(buffer);
            continue;
        }
        /* Fading on for ever would end in denormal numbers, which are slow. */
        buffer->offset = fh_scale(buffer->offset, fh_is_zero(buffer->offset) ? 0 : left);
        buffer->yaw_offset *= fabsf(buffer->yaw_offset) < 1e-4F ? 0 : left;
        float speed = fh_max(handover_speed, fh_length(buffer->handover) / long_handover_seconds);
        buffer->handover = fh_approach(buffer->handover, fh_vec(0, 0, 0), speed * (float)seconds);
        buffers[kept++] = buffer;
    }
    match->buffers.count = kept;
}
