#include "shared/sim/crowd.h"

#include "shared/math/round.h"
#include "shared/world/world.h"

/* One very fast pawn must not widen the cells of all. */
#define LONGEST_STRIDE 1.5F

/* Whether a rider's base has just been put somewhere else at once. */
static bool has_jumped(const fh_world *world, const fh_platform *base, const fh_core_state *core) {
    if (!world->solids_just_changed) {
        return false;
    }
    fh_point anchor =
        fh_anchor_to_world(&base->poses[FH_TICK_START], base->pivot, core->anchor, core->radius);
    return fh_length(fh_between(core->position, anchor)) > (float)core->radius / FH_GRID;
}

void fh_pawn_pose_carry(fh_pawn_pose *pose, fh_vec3 carried) {
    pose->carried = carried;
    pose->stride = fh_add(pose->travel, carried);
    float length = fh_length(fh_flat(pose->stride));
    if (length > LONGEST_STRIDE) {
        pose->stride.x *= LONGEST_STRIDE / length;
        pose->stride.z *= LONGEST_STRIDE / length;
        length = LONGEST_STRIDE;
    }
    pose->reach = pose->radius + length;
}

void fh_pawn_pose_take(fh_pawn_pose *pose, const fh_world *world, fh_pawn_id pawn,
                       const fh_state *state) {
    const fh_core_state *core = &state->core;
    const fh_mode *mode = fh_part_at(&world->rules, FH_KIND_MODE, core->mode)->def;
    const fh_platform *base = fh_moving_platform(world, core->base);
    pose->position = core->position;
    pose->pawn = pawn;
    pose->radius = core->collides ? (float)core->radius / FH_GRID : 0;
    pose->height = (float)core->height / FH_GRID;
    pose->base = core->base;
    pose->is_airborne = !base && !fh_is_body(core->base) && core->unsupported_ticks > 0;
    pose->ignores_push = mode && mode->ignores_push;
    pose->travel = fh_scale(fh_unpack_vec(core->velocity, FH_SPEED_UNITS), world->tick_seconds);
    pose->is_solid = core->collides == FH_COLLIDES_SOLIDLY;
    pose->carrier_key = fh_carrier_of(core);
    pose->seat[0] = core->anchor.x;
    pose->seat[1] = core->anchor.z;
    pose->carrier = NULL;
    pose->load = pose->height;
    pose->is_pressed = pose->carrier_key && core->anchor.y == FH_RIDES_PRESSED;
    fh_vec3 carried = {0, 0, 0};
    if (base && has_jumped(world, base, core)) {
        /* Like a teleport, that crosses nobody. A push would take back all of it, even the part
         * that a wall stops, and throw the rider the other way. */
        pose->radius = 0;
    } else if (base) {
        fh_point to =
            fh_anchor_to_world(&base->poses[FH_TICK_END], base->pivot, core->anchor, core->radius);
        carried = fh_between(core->position, to);
    }
    pose->lift = carried.y;
    fh_pawn_pose_carry(pose, carried);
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

fh_crowd fh_crowd_of(fh_pawn_pose *poses, int count, int tick_rate) {
    float longest = 0;
    bool has_solid = false;
    for (int i = 0; i < count; i++) {
        longest = fh_max(longest, poses[i].reach);
        has_solid |= poses[i].is_solid;
        poses[i].first = -1;
    }
    /* Cells so wide that a search with no margin spans three of them at most. */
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
    return (fh_crowd){poses, count, shift, longest, 1 / (float)tick_rate, has_solid};
}

static inline bool is_near(const fh_pawn_pose *pose, const fh_pawn_pose *other, float margin) {
    fh_vec3 offset = fh_flat(fh_between(other->position, pose->position));
    float within = pose->reach + other->reach + margin;
    return other != pose && fh_dot(offset, offset) <= within * within;
}

void fh_crowd_visit(const fh_crowd *crowd, const fh_pawn_pose *pose, float margin,
                    fh_neighbour_visitor *visit, void *user) {
    const fh_pawn_pose *poses = crowd->poses;
    const int shift = crowd->shift;
    int64_t span = 2 + (int64_t)((pose->reach + crowd->longest_reach + margin) * FH_GRID);
    int64_t x = pose->position.x, z = pose->position.z;
    cell low = {(int32_t)((x - span) >> shift), (int32_t)((z - span) >> shift)};
    cell high = {(int32_t)((x + span) >> shift), (int32_t)((z + span) >> shift)};
    if (((int64_t)high.x - low.x + 1) * ((int64_t)high.z - low.z + 1) > crowd->count) {
        for (int i = 0; i < crowd->count; i++) {
            if (poses[i].radius > 0 && is_near(pose, &poses[i], margin)) {
                visit(user, &poses[i]);
            }
        }
        return;
    }
    for (cell place = low; place.z <= high.z; place.z++) {
        for (place.x = low.x; place.x <= high.x; place.x++) {
            for (int i = poses[bucket_of(place, crowd->count)].first; i >= 0; i = poses[i].next) {
                cell own = cell_of(&poses[i], shift);
                if (own.x == place.x && own.z == place.z && is_near(pose, &poses[i], margin)) {
                    visit(user, &poses[i]);
                }
            }
        }
    }
}
