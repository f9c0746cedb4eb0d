#include "shared/sim/push.h"

#include "shared/base/hash.h"
#include "shared/math/round.h"

/* The share of an overlap that is undone in a second, and at most in a tick. */
#define SOFTNESS_RATE 8.0F
#define MOST_SOFTNESS 0.5F
/* Closer than this share of their two radii, pawns slide round each other... */
#define FIRM_SHARE 0.85F
/* ...and at this share they stop, however hard a crowd presses. */
#define HARD_SHARE 0.8F
/* Pawns are looked for this far ahead of themselves at most. */
#define LONGEST_LOOK_AHEAD 1.5F

enum { MOST_PUSH = 4 * FH_GRID, BATCH = 256 };

fh_pawn_pose fh_pawn_pose_of(fh_pawn_id pawn, const fh_state *state) {
    const fh_core_state *core = &state->core;
    return (fh_pawn_pose){pawn, core->position, fh_unpack_vec(core->velocity, FH_SPEED_UNITS),
                          core->collides ? (float)core->radius / FH_GRID : 0,
                          (float)core->height / FH_GRID};
}

/* The horizontal distance at which two capsules touch, given how far apart their heights are. */
static float touching_distance(const fh_pawn_pose *pose, const fh_pawn_pose *other, float rise) {
    float reach = pose->radius + other->radius;
    float above = rise + pose->radius - (other->height - other->radius);
    float below = other->radius - (rise + pose->height - pose->radius);
    float apart = fh_max(fh_max(above, below), 0);
    return apart < reach ? sqrtf(reach * reach - apart * apart) : 0;
}

/* Another pawn that is near enough to be touched within the tick. */
typedef struct neighbour {
    fh_vec3 away, stride;
    float distance, touch;
} neighbour;

static inline bool meet(const fh_pawn_pose *pose, const fh_pawn_pose *other, neighbour *met) {
    fh_vec3 offset = fh_between(other->position, pose->position);
    met->distance = fh_length(fh_flat(offset));
    if (met->distance > pose->reach + other->reach) {
        return false;
    }
    met->touch = touching_distance(pose, other, offset.y);
    met->stride = other->stride;
    met->away = fh_unit(fh_flat(offset));
    if (fh_is_zero(met->away)) {
        float yaw = (float)(fh_scramble(pose->pawn ^ other->pawn) % 360);
        met->away = fh_turn(fh_vec(pose->pawn < other->pawn ? -1.0F : 1.0F, 0, 0), yaw);
    }
    return met->touch > 0;
}

/* A soft part undoes overlap. A firm part takes back each pawn's own share of the approach that
 * would bring them too close this tick, so that runners cannot pass through each other. */
static inline float push_from(const neighbour *met, fh_vec3 own_stride, float seconds) {
    float own = -fh_dot(own_stride, met->away);
    float theirs = fh_dot(met->stride, met->away);
    fh_vec3 their_stride = met->stride;
    if (theirs < 0) {
        /* One that is running away may itself be held up by a third, as in a queue. */
        theirs = 0;
        their_stride = fh_vec(0, 0, 0);
    }
    float softness = fh_min(SOFTNESS_RATE * seconds, MOST_SOFTNESS);
    float push = fh_max(met->touch - met->distance, 0) * softness / 2;
    float excess = own + theirs - fh_max(met->distance - FIRM_SHARE * met->touch, 0);
    fh_vec3 closing = fh_unit(fh_sub(own_stride, their_stride));
    bool would_miss =
        fabsf(fh_cross(met->away, closing).y) * met->distance >= FIRM_SHARE * met->touch;
    return own > 0 && excess > 0 && !would_miss ? push + excess * own / (own + theirs) : push;
}

/* The share of a move that keeps a pawn within its own half of the room between the two. */
static inline float share_allowed(const neighbour *met, fh_vec3 move) {
    float toward = -fh_dot(move, met->away);
    float room = fh_max(met->distance - HARD_SHARE * met->touch, 0) / 2;
    return toward > room + 1.0F / FH_GRID ? room / toward : 1;
}

typedef struct cell {
    int32_t x, z;
} cell;

static cell cell_of(const fh_pawn_pose *pose, int shift) {
    return (cell){pose->position.x >> shift, pose->position.z >> shift};
}

static int bucket_of(cell place, int count) {
    uint32_t mixed = (uint32_t)place.x * 0x9E3779B1U + (uint32_t)place.z * 0x85EBCA77U;
    return (int)((uint64_t)mixed * (uint32_t)count >> 32);
}

/* Stores the next BATCH of a pawn's neighbours after `skipped`, or fewer. Returns how many. */
static int find_neighbours(const fh_crowd *crowd, const fh_pawn_pose *pose, int skipped,
                           neighbour *found) {
    cell home = cell_of(pose, crowd->shift);
    int count = -skipped;
    for (int i = 0; i < 9; i++) {
        cell place = {home.x + i % 3 - 1, home.z + i / 3 - 1};
        for (int j = crowd->poses[bucket_of(place, crowd->count)].first; j >= 0;
             j = crowd->poses[j].next) {
            const fh_pawn_pose *other = &crowd->poses[j];
            cell own = cell_of(other, crowd->shift);
            if (other != pose && own.x == place.x && own.z == place.z &&
                meet(pose, other, &found[count < 0 ? 0 : count]) && ++count == BATCH) {
                return count;
            }
        }
    }
    return count;
}

/* A sum of integers and then a minimum, so the order of the neighbours cannot matter. */
void fh_crowd_push(const fh_crowd *crowd, int index, int32_t push[2]) {
    const fh_pawn_pose *pose = &crowd->poses[index];
    push[0] = push[1] = 0;
    if (pose->radius <= 0 || crowd->count == 1) {
        return;
    }
    fh_vec3 stride = pose->stride;
    neighbour met[BATCH];
    int total = 0;
    for (int count = BATCH; count == BATCH; total += count) {
        count = find_neighbours(crowd, pose, total, met);
        for (int i = 0; i < count; i++) {
            float size = push_from(&met[i], stride, crowd->seconds) * FH_GRID;
            push[0] += fh_nearest(met[i].away.x * size, MOST_PUSH);
            push[1] += fh_nearest(met[i].away.z * size, MOST_PUSH);
        }
    }
    if (total == 0) {
        return;
    }
    /* In a crowd the sum could fling a pawn, though no pair would. */
    fh_vec3 sum = fh_scale(fh_vec((float)push[0], 0, (float)push[1]), 1.0F / FH_GRID);
    fh_vec3 move = fh_add(stride, fh_limit(sum, pose->reach));
    float share = 1;
    for (int done = 0; done < total; done += BATCH) {
        int count = total < BATCH ? total : find_neighbours(crowd, pose, done, met);
        for (int i = 0; i < count; i++) {
            share = fh_min(share, share_allowed(&met[i], move));
        }
    }
    push[0] = fh_round((move.x * share - stride.x) * FH_GRID, MOST_PUSH);
    push[1] = fh_round((move.z * share - stride.z) * FH_GRID, MOST_PUSH);
}

fh_crowd fh_crowd_of(fh_pawn_pose *poses, int count, int tick_rate) {
    float seconds = 1 / (float)tick_rate;
    float longest = 0;
    for (int i = 0; i < count; i++) {
        poses[i].first = -1;
        poses[i].stride =
            fh_limit(fh_scale(fh_flat(poses[i].velocity), seconds), LONGEST_LOOK_AHEAD);
        poses[i].reach = poses[i].radius + fh_length(poses[i].stride);
        longest = fh_max(longest, poses[i].reach);
    }
    /* Cells so wide that only neighbouring ones can hold pawns that push each other. */
    int shift = 0;
    while (shift < 30 && (float)(1 << shift) < (2 * longest + 0.01F) * FH_GRID) {
        shift++;
    }
    for (int i = 0; i < count; i++) {
        if (poses[i].radius > 0) {
            fh_pawn_pose *head = &poses[bucket_of(cell_of(&poses[i], shift), count)];
            poses[i].next = head->first;
            head->first = i;
        }
    }
    return (fh_crowd){poses, count, shift, seconds};
}
