#include "shared/mover/push.h"

#include "shared/base/hash.h"
#include "shared/math/round.h"

/* The share of an overlap that is undone in a second, and at most in a tick. */
#define SOFTNESS_RATE 8.0F
#define MOST_SOFTNESS 0.5F
/* Closer than this share of their two radii, pawns stop getting closer. */
#define FIRM_SHARE 0.85F
/* Pawns are looked for this far ahead of themselves at most. */
#define LONGEST_LOOK_AHEAD 1.5F

enum { MOST_PUSH = 4 * FH_GRID };

fh_body fh_body_of(fh_pawn_id pawn, const fh_state *state) {
    const fh_core_state *core = &state->core;
    return (fh_body){pawn, core->position, fh_unpack_vec(core->velocity, FH_SPEED_UNITS),
                     core->collides ? (float)core->radius / FH_GRID : 0,
                     (float)core->height / FH_GRID};
}

static fh_vec3 stride_of(const fh_body *body, float seconds) {
    return fh_limit(fh_scale(fh_flat(body->velocity), seconds), LONGEST_LOOK_AHEAD);
}

/* The horizontal distance at which two capsules touch, given how far apart their heights are. */
static float touching_distance(const fh_body *body, const fh_body *other, float rise) {
    float reach = body->radius + other->radius;
    float above = rise + body->radius - (other->height - other->radius);
    float below = other->radius - (rise + body->height - body->radius);
    float apart = fh_max(fh_max(above, below), 0);
    return apart < reach ? sqrtf(reach * reach - apart * apart) : 0;
}

/* A soft part undoes overlap. A firm part takes back each pawn's own share of the approach that
 * would bring them too close this tick, so that runners cannot pass through each other. */
static void add_push(const fh_body *body, const fh_body *other, float seconds, int32_t sum[2]) {
    fh_vec3 offset = fh_between(other->position, body->position);
    float touch = touching_distance(body, other, offset.y);
    float distance = fh_length(fh_flat(offset));
    if (touch == 0 || distance > touch + 2 * LONGEST_LOOK_AHEAD) {
        return;
    }
    fh_vec3 away = fh_unit(fh_flat(offset));
    if (fh_is_zero(away)) {
        float yaw = (float)(fh_scramble(body->pawn ^ other->pawn) % 360);
        away = fh_turn(fh_vec(body->pawn < other->pawn ? -1.0F : 1.0F, 0, 0), yaw);
    }
    fh_vec3 own_stride = stride_of(body, seconds);
    fh_vec3 other_stride = stride_of(other, seconds);
    float own = -fh_dot(own_stride, away);
    float theirs = fh_dot(other_stride, away);
    float push = fh_max(touch - distance, 0) * fh_min(SOFTNESS_RATE * seconds, MOST_SOFTNESS) / 2;
    float excess = own + theirs - fh_max(distance - FIRM_SHARE * touch, 0);
    fh_vec3 closing = fh_unit(fh_sub(own_stride, other_stride));
    bool would_miss = fabsf(fh_cross(offset, closing).y) >= FIRM_SHARE * touch;
    if (own > 0 && excess > 0 && !would_miss) {
        push += excess * own / (own + fh_max(theirs, 0));
    }
    sum[0] += fh_round(away.x * push * FH_GRID, MOST_PUSH);
    sum[1] += fh_round(away.z * push * FH_GRID, MOST_PUSH);
}

typedef struct cell {
    int32_t x, z;
} cell;

static cell cell_of(const fh_body *body, int shift) {
    return (cell){body->position.x >> shift, body->position.z >> shift};
}

static int bucket_of(cell place, int count) {
    uint32_t mixed = (uint32_t)place.x * 0x9E3779B1U + (uint32_t)place.z * 0x85EBCA77U;
    return (int)((uint64_t)mixed * (uint32_t)count >> 32);
}

/* Cells so wide that only neighbouring ones can hold pawns that push each other. */
static int cell_shift(const fh_body *bodies, int count, float seconds) {
    float reach = 0;
    for (int i = 0; i < count; i++) {
        reach = fh_max(reach, bodies[i].radius + fh_length(stride_of(&bodies[i], seconds)));
    }
    int shift = 0;
    while (shift < 30 && (float)(1 << shift) < (2 * reach + 0.01F) * FH_GRID) {
        shift++;
    }
    return shift;
}

void fh_crowd_push(const fh_crowd *crowd, int index, int32_t push[2]) {
    const fh_body *bodies = crowd->bodies, *body = &bodies[index];
    push[0] = push[1] = 0;
    if (body->radius <= 0 || crowd->count == 1) {
        return;
    }
    cell home = cell_of(body, crowd->shift);
    for (int i = 0; i < 9; i++) {
        cell place = {home.x + i % 3 - 1, home.z + i / 3 - 1};
        for (int j = bodies[bucket_of(place, crowd->count)].first; j >= 0; j = bodies[j].next) {
            cell other = cell_of(&bodies[j], crowd->shift);
            if (j != index && other.x == place.x && other.z == place.z) {
                add_push(body, &bodies[j], crowd->seconds, push);
            }
        }
    }
    if (push[0] != 0 || push[1] != 0) {
        /* In a crowd the sum could fling a pawn, though no pair would. */
        float most = body->radius + fh_length(stride_of(body, crowd->seconds));
        fh_vec3 sum = fh_limit(fh_vec((float)push[0], 0, (float)push[1]), most * FH_GRID);
        push[0] = fh_round(sum.x, MOST_PUSH);
        push[1] = fh_round(sum.z, MOST_PUSH);
    }
}

fh_crowd fh_crowd_of(fh_body *bodies, int count, int tick_rate) {
    float seconds = 1 / (float)tick_rate;
    int shift = cell_shift(bodies, count, seconds);
    for (int i = 0; i < count; i++) {
        bodies[i].first = -1;
    }
    for (int i = 0; i < count; i++) {
        if (bodies[i].radius > 0) {
            fh_body *head = &bodies[bucket_of(cell_of(&bodies[i], shift), count)];
            bodies[i].next = head->first;
            head->first = i;
        }
    }
    return (fh_crowd){bodies, count, shift, seconds};
}

void fh_bodies_push(fh_body *bodies, int count, int tick_rate) {
    fh_crowd crowd = fh_crowd_of(bodies, count, tick_rate);
    for (int i = 0; i < count; i++) {
        fh_crowd_push(&crowd, i, bodies[i].push);
    }
}
