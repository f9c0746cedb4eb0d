/* Filling the list of nearby triangles from the index. */
#include "shared/base/assert.h"
#include "shared/collision/columns.h"
#include "shared/collision/nearby.h"
#include "shared/math/round.h"

/* How much longer a box may get, along any axis, by keeping the one before it. */
#define MOST_KEPT 3.0F

static inline void set_lane(float values[3][FH_BATCH], unsigned lane, fh_vec3 v) {
    values[0][lane] = v.x;
    values[1][lane] = v.y;
    values[2][lane] = v.z;
}

static inline void put(fh_nearby *nearby, int triangle, const fh_vec3 corners[3], fh_vec3 normal,
                       fh_solid_id solid) {
    fh_batch *batch = &nearby->batches[(unsigned)triangle / FH_BATCH];
    unsigned lane = (unsigned)triangle % FH_BATCH;
    set_lane(batch->corners[0], lane, corners[0]);
    set_lane(batch->corners[1], lane, corners[1]);
    set_lane(batch->corners[2], lane, corners[2]);
    set_lane(batch->normal, lane, normal);
    nearby->solids[triangle] = solid;
}

static bool has_room(fh_nearby *nearby) {
    if (nearby->count == FH_MAX_NEARBY_TRIANGLES) {
        nearby->is_partial = nearby->overflowed = true;
    }
    return !nearby->is_partial;
}

void fh_nearby_add(fh_nearby *nearby, const fh_vec3 corners[3], fh_vec3 normal, fh_solid_id solid) {
    if (has_room(nearby)) {
        put(nearby, nearby->count++, corners, normal, solid);
    }
}

static int collect_from_tree(fh_nearby *nearby, const fh_tree *tree, const fh_box *box) {
    int found = fh_tree_collect(tree, box, nearby->found_nodes, nearby->found_faces,
                                FH_MAX_NEARBY_TRIANGLES);
    if (found < 0) {
        nearby->is_partial = nearby->overflowed = true;
    }
    for (int i = 0; i < found; i++) {
        nearby->faces[i] = &tree->faces[~nearby->found_faces[i]];
    }
    return found;
}

static void gather_fixed(fh_nearby *nearby, const fh_box *box) {
    const fh_scene *scene = nearby->filter.scene;
    int found = fh_columns_collect(&scene->fixed, box, nearby->faces);
    if (found < 0) {
        found = collect_from_tree(nearby, &scene->fixed, box);
    }
    const fh_solid_state *solids = scene->solids;
    const uint32_t layers = nearby->filter.layers;
    int count = 0;
    for (int i = 0; i < found; i++) {
        const fh_face *face = nearby->faces[i];
        nearby->faces[count] = face;
        nearby->solids[count] = face->solid;
        count += (solids[face->solid].fixed_layers & layers) != 0;
    }
    nearby->count = count;
    if (count > 0) {
        const fh_face *filler = nearby->faces[0];
#pragma GCC unroll 8
        for (int i = 0; i < FH_BATCH; i++) {
            nearby->faces[count + i] = filler;
        }
        nearby->kernel->load(nearby->batches, count, nearby->faces, nearby->origin);
    }
}

/* `east` is where a pose that is not tilted turns X to. */
static inline fh_vec3 turned(fh_vec3 v, const fh_pose *pose, fh_vec3 east) {
    return pose->is_tilted ? fh_rotate(pose->rotation, v)
                           : fh_vec(v.x * east.x - v.z * east.z, v.y, v.z * east.x + v.x * east.z);
}

static void gather_platform(fh_nearby *nearby, const fh_platform *platform) {
    fh_pose pose = fh_filter_pose(&nearby->filter, platform);
    fh_vec3 east = fh_turn(fh_vec(1, 0, 0), pose.yaw);
    vec3 half, middle;
    glm_vec3_sub(nearby->high, nearby->low, half);
    glm_vec3_scale(half, 0.5F, half);
    glm_vec3_add(nearby->low, half, middle);
    fh_vec3 reach = fh_vec(half[0] * fabsf(east.x) + half[2] * fabsf(east.z), half[1],
                           half[2] * fabsf(east.x) + half[0] * fabsf(east.z));
    if (pose.is_tilted) {
        reach = fh_turned_reach(fh_quat_inverse(pose.rotation), fh_vec(half[0], half[1], half[2]));
    }
    fh_point centre = fh_point_offset(nearby->origin, fh_vec(middle[0], middle[1], middle[2]));
    fh_vec3 shift = fh_between(nearby->origin, pose.position);
    fh_tree_search search;
    fh_tree_search_begin(&search, &platform->tree,
                         fh_box_around(fh_pose_to_own(pose, platform->pivot, centre), reach));
    for (const fh_face *face; (face = fh_tree_search_next(&search)) && has_room(nearby);) {
        fh_vec3 corners[3];
        for (int i = 0; i < 3; i++) {
            corners[i] =
                fh_add(shift, turned(fh_between(platform->pivot, face->corners[i]), &pose, east));
        }
        put(nearby, nearby->count++, corners, turned(face->normal, &pose, east), face->solid);
    }
}

/* As one triangle that reaches well beyond the box, so that it has no seam and no edge. */
static void gather_floor(fh_nearby *nearby) {
    fh_point origin = nearby->origin;
    float y = fh_between(origin, (fh_point){origin.x, nearby->filter.floor, origin.z}).y;
    if (y < nearby->low[1] || y > nearby->high[1] || !has_room(nearby)) {
        return;
    }
    float x = (nearby->low[0] + nearby->high[0]) / 2, z = (nearby->low[2] + nearby->high[2]) / 2;
    float size = nearby->high[0] - nearby->low[0] + nearby->high[2] - nearby->low[2];
    const fh_vec3 corners[3] = {
        {x - 2 * size, y, z - size}, {x, y, z + 2 * size}, {x + 2 * size, y, z - size}};
    put(nearby, nearby->count++, corners, fh_vec(0, 1, 0), 0);
}

/* Rounding does not matter here: the box has a margin, and falls alike anywhere in the world. */
static inline fh_point corner_at(fh_point origin, const vec3 offset) {
    const float far = FH_WORLD_EXTENT;
    return (fh_point){origin.x + (int32_t)(fh_clamp(offset[0], -far, far) * FH_GRID),
                      origin.y + (int32_t)(fh_clamp(offset[1], -far, far) * FH_GRID),
                      origin.z + (int32_t)(fh_clamp(offset[2], -far, far) * FH_GRID)};
}

/* A query that has outgrown one box will outgrow the next, and then come back to where it was, as a
 * step up does. So the new box gets more room, and keeps the old unless that is far away. */
static __attribute__((noinline)) void widen(const fh_nearby *nearby, float radius, vec3 low,
                                            vec3 high) {
    vec3 both_low, both_high;
    glm_vec3_subs(low, radius / 2, low);
    glm_vec3_adds(high, radius / 2, high);
    for (int i = 0; i < 3; i++) {
        both_low[i] = fh_min(low[i], nearby->low[i]);
        both_high[i] = fh_max(high[i], nearby->high[i]);
        if (both_high[i] - both_low[i] > high[i] - low[i] + MOST_KEPT) {
            return;
        }
    }
    glm_vec3_copy(both_low, low);
    glm_vec3_copy(both_high, high);
}

void fh_nearby_gather(fh_nearby *nearby, float low_x, float low_y, float low_z, float high_x,
                      float high_y, float high_z, float radius) {
    if (nearby->is_gathered) {
        vec3 low = {low_x, low_y, low_z}, high = {high_x, high_y, high_z};
        widen(nearby, radius, low, high);
        glm_vec3_copy(low, nearby->low);
        glm_vec3_copy(high, nearby->high);
    } else {
        /* A little more than was asked for lets corrections reuse the list. */
        glm_vec3_subs((vec3){low_x, low_y, low_z}, 0.01F, nearby->low);
        glm_vec3_adds((vec3){high_x, high_y, high_z}, 0.01F, nearby->high);
    }
    const fh_scene *scene = nearby->filter.scene;
    fh_box box = {corner_at(nearby->origin, nearby->low), corner_at(nearby->origin, nearby->high)};
    nearby->is_partial = nearby->is_measured = false;
    gather_fixed(nearby, &box);
    for (int i = 0; i < scene->platform_count; i++) {
        const fh_platform *platform = scene->platforms[i];
        if (!fh_boxes_touch(platform->bounds[nearby->filter.moment], box) ||
            !fh_filter_sees(&nearby->filter, platform)) {
            continue;
        }
        if (fh_is_body(platform->solid)) {
            fh_nearby_gather_body(nearby, platform);
        } else {
            gather_platform(nearby, platform);
        }
    }
    if (nearby->filter.has_floor) {
        gather_floor(nearby);
    }
    nearby->is_gathered = !nearby->is_partial;
}

void fh_nearby_drop(fh_nearby *nearby, int triangle) {
    FH_ASSERT(triangle >= 0 && triangle < nearby->count);
    int last = --nearby->count;
    fh_vec3 corners[3] = {fh_nearby_corner(nearby, last, 0), fh_nearby_corner(nearby, last, 1),
                          fh_nearby_corner(nearby, last, 2)};
    put(nearby, triangle, corners, fh_nearby_normal(nearby, last), nearby->solids[last]);
    nearby->is_measured = false;
}
