#include "shared/sim/crowd.h"

#include "shared/base/prefetch.h"
#include "shared/math/round.h"
#include "shared/world/world.h"

/* One very fast pawn must not widen the cells of all. */
#define LONGEST_STRIDE 1.5F

enum { MOST_LISTED = 64 };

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
    const fh_mode *mode = fh_part_at(world->rules, FH_KIND_MODE, core->mode)->def;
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

/* The cells of a row along X have buckets that follow each other, and so do their entries. */
static inline uint32_t bucket_of(const fh_crowd *crowd, int32_t cell_x, int32_t cell_z) {
    return ((uint32_t)cell_x + ((uint32_t)cell_z * 0x9E3779B1U >> 16)) & crowd->last_bucket;
}

static inline uint32_t bucket_at(const fh_crowd *crowd, fh_point place) {
    return bucket_of(crowd, place.x >> crowd->shift, place.z >> crowd->shift);
}

/* A counting sort, which leaves each bucket's start moved up to its end. */
static void sort_into_buckets(const fh_crowd *crowd, fh_crowd_entry *entries) {
    const fh_pawn_pose *poses = crowd->poses;
    for (uint32_t i = 0; i <= crowd->last_bucket; i++) {
        entries[i].bucket_end = 0;
    }
    for (int i = 0; i < crowd->count; i++) {
        entries[bucket_at(crowd, poses[i].position)].bucket_end += poses[i].radius > 0;
    }
    int32_t start = 0;
    for (uint32_t i = 0; i <= crowd->last_bucket; i++) {
        const int32_t size = entries[i].bucket_end;
        entries[i].bucket_end = start;
        start += size;
    }
    for (int i = 0; i < crowd->count; i++) {
        if (poses[i].radius > 0) {
            fh_crowd_entry *entry =
                &entries[entries[bucket_at(crowd, poses[i].position)].bucket_end++];
            entry->x = poses[i].position.x;
            entry->z = poses[i].position.z;
            entry->reach = poses[i].reach;
            entry->pose = i;
        }
    }
}

fh_crowd fh_crowd_of(const fh_pawn_pose *poses, fh_crowd_entry *entries, int count, int tick_rate) {
    fh_crowd crowd = {poses, entries, count, .seconds = 1 / (float)tick_rate};
    for (int i = 0; i < count; i++) {
        crowd.longest_reach = fh_max(crowd.longest_reach, poses[i].reach);
        crowd.has_solid |= poses[i].is_solid;
    }
    /* Cells so wide that a search with no margin spans five rows at most. */
    while (crowd.shift < 30 &&
           (float)(1 << crowd.shift) < (crowd.longest_reach + 0.01F) * FH_GRID) {
        crowd.shift++;
    }
    while (2 * (crowd.last_bucket + 1) <= (uint32_t)count) {
        crowd.last_bucket = 2 * crowd.last_bucket + 1;
    }
    sort_into_buckets(&crowd, entries);
    return crowd;
}

/* The neighbours are listed before any is visited, so that their poses are fetched together. */
typedef struct search {
    const fh_crowd *crowd;
    const fh_pawn_pose *pose;
    float visited, margin;
    fh_neighbour_visitor *visit;
    void *user;
    int count;
    int32_t found[MOST_LISTED];
} search;

static void visit_found(search *s) {
    const fh_pawn_pose *poses = s->crowd->poses;
    for (int i = 0; i < s->count; i++) {
        fh_prefetch_line(&poses[s->found[i]]);
        fh_prefetch_line(&poses[s->found[i]].is_solid);
    }
    for (int i = 0; i < s->count; i++) {
        if (&poses[s->found[i]] != s->pose) {
            s->visit(s->user, &poses[s->found[i]]);
        }
    }
    s->count = 0;
}

/* Rows share buckets, so only entries in the row count. A `shift` of 32 makes all one row. */
static inline void search_buckets(search *s, uint32_t first, uint32_t last, int32_t z, int shift) {
    const fh_crowd_entry *entries = s->crowd->entries;
    const fh_crowd_entry *end = entries + entries[last].bucket_end;
    const fh_point at = s->pose->position;
    const float reach = s->pose->reach, visited = s->visited, margin = s->margin;
    int count = s->count;
    for (const fh_crowd_entry *entry = entries + (first > 0 ? entries[first - 1].bucket_end : 0);
         entry < end; entry++) {
        const fh_vec3 offset = fh_between((fh_point){entry->x, at.y, entry->z}, at);
        const float squared = offset.x * offset.x + offset.z * offset.z;
        const float within = reach + entry->reach + margin, beyond = reach + entry->reach + visited;
        s->found[count] = entry->pose;
        count += (squared <= within * within) & (squared > beyond * fabsf(beyond)) &
                 ((uint64_t)(uint32_t)(entry->z ^ z) >> shift == 0);
        if (count == MOST_LISTED) {
            s->count = count;
            visit_found(s);
            count = 0;
        }
    }
    s->count = count;
}

void fh_crowd_visit_further(const fh_crowd *crowd, const fh_pawn_pose *pose, float visited,
                            float margin, fh_neighbour_visitor *visit, void *user) {
    search s = {crowd, pose, visited, margin, visit, user};
    const int shift = crowd->shift;
    const int64_t span = 2 + (int64_t)((pose->reach + crowd->longest_reach + margin) * FH_GRID);
    const int64_t x = pose->position.x, z = pose->position.z;
    const int64_t west = (x - span) >> shift, east = (x + span) >> shift;
    const int64_t north = (z - span) >> shift, south = (z + span) >> shift;
    if (span > FH_MAX_COORDINATE / 4 ||
        (east - west + 1) * (south - north + 1) > crowd->last_bucket) {
        search_buckets(&s, 0, crowd->last_bucket, 0, 32);
    } else {
        for (int32_t row = (int32_t)north; row <= south; row++) {
            const int32_t row_z = (int32_t)((uint32_t)row << shift);
            const uint32_t last = bucket_of(crowd, (int32_t)east, row);
            uint32_t first = bucket_of(crowd, (int32_t)west, row);
            if (first > last) {
                search_buckets(&s, first, crowd->last_bucket, row_z, shift);
                first = 0;
            }
            search_buckets(&s, first, last, row_z, shift);
        }
    }
    visit_found(&s);
}

void fh_crowd_visit(const fh_crowd *crowd, const fh_pawn_pose *pose, float margin,
                    fh_neighbour_visitor *visit, void *user) {
    fh_crowd_visit_further(crowd, pose, -FH_WORLD_EXTENT, margin, visit, user);
}
