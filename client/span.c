#include "client/span.h"

/* A smaller bend in the middle of a span may be rounding, and would only make a pawn ripple. */
static const float least_bend = 0.025F;
/* All of the bend would be exact for a sharp corner, but overshoot a smooth curve. */
static const float bend_share = 0.75F;

static void read_sample(const fh_client *client, const fh_interpolation_buffer *buffer, int index,
                        fh_state *state) {
    fh_refine(&client->codecs, buffer->coarse + index * client->codecs.coarse.layout.count, state);
}

static bool warps_after(const fh_client *client, const fh_interpolation_buffer *buffer, int index) {
    const int32_t *warps = buffer->coarse + client->codecs.coarse_warps;
    int words = client->codecs.coarse.layout.count;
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
static fh_vec3 find_bend(const fh_client *client, const fh_interpolation_buffer *buffer, int from,
                         const fh_span *span) {
    if (from < 1 || from + 2 >= buffer->count || warps_after(client, buffer, from - 1) ||
        warps_after(client, buffer, from) || warps_after(client, buffer, from + 1) ||
        (span->from.core.base != 0 && span->from.core.base == span->to.core.base)) {
        return fh_vec(0, 0, 0);
    }
    float ticks = ticks_after(buffer, from);
    fh_vec3 travel = fh_between(span->from.core.position, span->to.core.position);
    fh_state other;
    read_sample(client, buffer, from - 1, &other);
    fh_vec3 before = fh_between(other.core.position, span->from.core.position);
    read_sample(client, buffer, from + 2, &other);
    fh_vec3 after = fh_between(span->to.core.position, other.core.position);
    fh_vec3 early = fh_sub(fh_scale(before, ticks / ticks_after(buffer, from - 1)), travel);
    fh_vec3 late = fh_sub(fh_scale(after, ticks / ticks_after(buffer, from + 1)), travel);
    bool is_clear = fh_length(bend_at(early, late, 0.5F)) >= least_bend;
    return fh_scale(bend_at(early, late, span->share), is_clear ? bend_share : 0);
}

void fh_span_find(const fh_client *client, const fh_interpolation_buffer *buffer, fh_span *span) {
    const fh_client_match *match = client->match;
    double now = client->clock.remote;
    int to = buffer->count - 1;
    while (to > 1 && fh_clock_reading(match, buffer->ticks[to - 1]) > now) {
        to--;
    }
    /* Until the moment of the first sample after a warp, the pawn goes on as it was going. */
    if (to > 1 && warps_after(client, buffer, to - 1) &&
        fh_clock_reading(match, buffer->ticks[to]) > now) {
        to--;
    }
    int from = to > 0 ? to - 1 : 0;
    read_sample(client, buffer, from, &span->from);
    read_sample(client, buffer, to, &span->to);

    double ticks = fmax(1, (double)(buffer->ticks[to] - buffer->ticks[from]));
    double furthest = ticks + fh_ticks_in_ms(match->offer.tick_rate, FH_MAX_EXTRAPOLATION_MS);
    double elapsed = now - fh_clock_reading(match, buffer->ticks[from]);
    span->share = (float)(fmin(fmax(elapsed, 0), furthest) / ticks);
    span->seconds = (float)ticks / (float)match->offer.tick_rate;
    span->bend = find_bend(client, buffer, from, span);
}
