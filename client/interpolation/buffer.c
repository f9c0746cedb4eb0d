#include "client/interpolation/buffer.h"

#include "shared/base/assert.h"
#include "shared/base/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A smaller bend in the middle of a span may be rounding, and would only make a pawn ripple. */
static const float least_bend = 0.025F;
/* All of the bend would be exact for a sharp corner, but overshoot a smooth curve. */
static const float bend_share = 0.75F;

static double time_of(const fh_interpolation *all, fh_tick tick) {
    return (double)fh_ticks_between(all->offer.start_tick, tick);
}

static size_t capacity_of(const fh_interpolation *all) {
    return 8 + (size_t)all->offer.snapshot_rate / 2;
}

static fh_interpolation_buffer **place_of(const fh_interpolation *all, int slot) {
    return (fh_interpolation_buffer **)all->by_slot.items + slot;
}

static fh_interpolation_buffer *in_slot(const fh_interpolation *all, int slot) {
    return slot >= 0 && slot < all->by_slot.count ? *place_of(all, slot) : NULL;
}

fh_interpolation_buffer *fh_interpolation_find(const fh_interpolation *all, fh_pawn_id pawn) {
    fh_interpolation_buffer *buffer = in_slot(all, fh_slot_of(pawn));
    return buffer && buffer->pawn == pawn ? buffer : NULL;
}

/* Its ticks, and then its words, follow it in one allocation. */
static fh_interpolation_buffer *new_buffer(fh_interpolation *all) {
    size_t sample_bytes = sizeof(fh_tick) + fh_delta_bytes(&all->codecs->coarse);
    fh_interpolation_buffer *buffer = calloc(1, sizeof *buffer + capacity_of(all) * sample_bytes);
    if (!buffer ||
        !fh_list_add(&all->buffers, &buffer, 1, sizeof(fh_interpolation_buffer *), NULL)) {
        free(buffer);
        return NULL;
    }
    buffer->coarse = (int32_t *)(buffer->ticks + capacity_of(all));
    return buffer;
}

/* A pawn that has taken over a slot, or has come back into view, starts with no past. */
fh_interpolation_buffer *fh_interpolation_open(fh_interpolation *all, fh_pawn_id pawn,
                                               const char *name) {
    const fh_interpolation_buffer *none = NULL;
    while (all->by_slot.count <= fh_slot_of(pawn)) {
        if (!fh_list_add(&all->by_slot, &none, 1, sizeof(fh_interpolation_buffer *), NULL)) {
            return NULL;
        }
    }
    fh_interpolation_buffer **place = place_of(all, fh_slot_of(pawn));
    fh_interpolation_buffer *buffer = *place = *place ? *place : new_buffer(all);
    if (buffer && (buffer->pawn != pawn || buffer->gone_at != 0)) {
        *buffer = (fh_interpolation_buffer){
            .pawn = pawn, .drawn = buffer->drawn, .coarse = buffer->coarse};
    }
    if (buffer && name) {
        (void)snprintf(buffer->name, sizeof buffer->name, "%s", name);
        fh_make_printable(buffer->name);
    }
    return buffer;
}

void fh_interpolation_close(fh_interpolation *all, int slot, fh_pawn_id own, fh_tick tick) {
    fh_interpolation_buffer *buffer = in_slot(all, slot);
    if (buffer && buffer->pawn != own && buffer->gone_at == 0) {
        buffer->gone_at = tick;
        all->has_gone = true;
    }
}

static void free_buffer(fh_interpolation_buffer *buffer) {
    free(buffer->drawn);
    free(buffer);
}

void fh_interpolation_expire(fh_interpolation *all, double now) {
    if (!all->has_gone) {
        return;
    }
    all->has_gone = false;
    fh_interpolation_buffer **buffers = all->buffers.items;
    int kept = 0;
    for (int i = 0; i < all->buffers.count; i++) {
        if (buffers[i]->gone_at != 0 && time_of(all, buffers[i]->gone_at) <= now) {
            *place_of(all, fh_slot_of(buffers[i]->pawn)) = NULL;
            free_buffer(buffers[i]);
        } else {
            all->has_gone |= buffers[i]->gone_at != 0;
            buffers[kept++] = buffers[i];
        }
    }
    all->buffers.count = kept;
}

void fh_interpolation_free(fh_interpolation *all) {
    for (int i = 0; i < all->buffers.count; i++) {
        free_buffer(fh_interpolation_at(all, i));
    }
    free(all->by_slot.items);
    free(all->buffers.items);
}

bool fh_interpolation_has_sample(const fh_interpolation_buffer *buffer, fh_tick tick) {
    int at = buffer->count - 1;
    while (at >= 0 && buffer->ticks[at] > tick) {
        at--;
    }
    return at >= 0 && buffer->ticks[at] == tick;
}

void fh_interpolation_add_sample(const fh_interpolation *all, fh_interpolation_buffer *buffer,
                                 fh_tick tick, const int32_t *coarse) {
    size_t bytes = fh_delta_bytes(&all->codecs->coarse);
    size_t words = bytes / sizeof(int32_t);
    size_t count = (size_t)buffer->count;
    if (count == capacity_of(all)) {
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
    FH_ASSERT(count < capacity_of(all) && (at == 0 || buffer->ticks[at - 1] < tick));
    buffer->ticks[at] = tick;
    memcpy(buffer->coarse + at * words, coarse, bytes);
    buffer->count = (int)count + 1;
}

/* ---- Between the samples ---- */

static void read_sample(const fh_interpolation *all, const fh_interpolation_buffer *buffer,
                        int index, fh_state *state) {
    fh_refine(all->codecs, buffer->coarse + index * all->codecs->coarse.layout.count, state);
}

static bool warps_after(const fh_interpolation *all, const fh_interpolation_buffer *buffer,
                        int index) {
    const int32_t *warps = buffer->coarse + all->codecs->coarse_warps;
    int words = all->codecs->coarse.layout.count;
    return warps[index * words] != warps[(index + 1) * words];
}

static float ticks_after(const fh_interpolation_buffer *buffer, int index) {
    return (float)(buffer->ticks[index + 1] - buffer->ticks[index]);
}

/* Of two numbers with one sign, the one nearer to zero; else zero. */
static float agreed(float a, float b) {
    return fh_max(fh_min(a, b), fh_min(fh_max(a, b), 0));
}

/* `early` and `late` are how much further the pawn would go in this span at the speed of the one
 * before, and of the one after. A corner is where the paths that they give meet. */
static fh_vec3 bend_at(fh_vec3 early, fh_vec3 late, float share) {
    fh_vec3 onward = fh_scale(early, share);
    fh_vec3 backward = fh_scale(late, share - 1);
    return fh_vec(agreed(onward.x, backward.x), agreed(onward.y, backward.y),
                  agreed(onward.z, backward.z));
}

/* A dash or a wall changes a pawn's velocity between two samples, and a line cuts that corner. */
static fh_vec3 find_bend(const fh_interpolation *all, const fh_interpolation_buffer *buffer,
                         int from, const fh_span *span) {
    if (from < 1 || from + 2 >= buffer->count || warps_after(all, buffer, from - 1) ||
        warps_after(all, buffer, from) || warps_after(all, buffer, from + 1) ||
        (span->from.core.base != 0 && span->from.core.base == span->to.core.base)) {
        return fh_vec(0, 0, 0);
    }
    float ticks = ticks_after(buffer, from);
    fh_vec3 travel = fh_between(span->from.core.position, span->to.core.position);
    fh_state other;
    read_sample(all, buffer, from - 1, &other);
    fh_vec3 before = fh_between(other.core.position, span->from.core.position);
    read_sample(all, buffer, from + 2, &other);
    fh_vec3 after = fh_between(span->to.core.position, other.core.position);
    fh_vec3 early = fh_sub(fh_scale(before, ticks / ticks_after(buffer, from - 1)), travel);
    fh_vec3 late = fh_sub(fh_scale(after, ticks / ticks_after(buffer, from + 1)), travel);
    bool is_clear = fh_length(bend_at(early, late, 0.5F)) >= least_bend;
    return fh_scale(bend_at(early, late, span->share), is_clear ? bend_share : 0);
}

/* The later of the two samples around a moment, or of the two nearest to it. */
static int sample_after(const fh_interpolation *all, const fh_interpolation_buffer *buffer,
                        double now) {
    FH_ASSERT(buffer->count > 0);
    int to = buffer->count - 1;
    while (to > 1 && time_of(all, buffer->ticks[to - 1]) > now) {
        to--;
    }
    return to;
}

float fh_interpolation_view_pitch(const fh_interpolation *all,
                                  const fh_interpolation_buffer *buffer, double now) {
    int to = sample_after(all, buffer, now), words = all->codecs->coarse.layout.count;
    float last = fh_coarse_view_pitch(all->codecs, buffer->coarse + to * words);
    if (to == 0) {
        return last;
    }
    float first = fh_coarse_view_pitch(all->codecs, buffer->coarse + (to - 1) * words);
    float share = (float)(now - time_of(all, buffer->ticks[to - 1])) / ticks_after(buffer, to - 1);
    return first + (last - first) * fh_clamp(share, 0, 1);
}

void fh_interpolation_span(const fh_interpolation *all, const fh_interpolation_buffer *buffer,
                           double now, fh_span *span) {
    int to = sample_after(all, buffer, now);
    /* Until the moment of the first sample after a warp, the pawn goes on as it was going. */
    if (to > 1 && warps_after(all, buffer, to - 1) && time_of(all, buffer->ticks[to]) > now) {
        to--;
    }
    int from = to > 0 ? to - 1 : 0;
    read_sample(all, buffer, from, &span->from);
    read_sample(all, buffer, to, &span->to);

    double ticks = fmax(1, (double)(buffer->ticks[to] - buffer->ticks[from]));
    double furthest = ticks + fh_ticks_in_ms(all->offer.tick_rate, FH_MAX_EXTRAPOLATION_MS);
    double elapsed = now - time_of(all, buffer->ticks[from]);
    span->share = (float)(fmin(fmax(elapsed, 0), furthest) / ticks);
    span->seconds = (float)ticks / (float)all->offer.tick_rate;
    span->bend = find_bend(all, buffer, from, span);
}
