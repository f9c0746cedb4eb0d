/* Filling the list of nearby triangles from the index. */
#include "shared/collision/nearby.h"
#include "shared/math/round.h"

/* Offsets up to this long are exact to well under a grid step. */
#define FARTHEST_FROM_ORIGIN 64.0F
#define COVER_MARGIN (FH_SKIN + 2 * FH_TOUCH)
/* Gathering a little more than was asked for lets small corrections reuse the list. */
#define SPARE 0.01F

void fh_nearby_reset(fh_nearby *nearby, fh_point origin) {
    nearby->origin = origin;
    nearby->is_gathered = false;
    nearby->overflowed = false;
}

fh_vec3 fh_nearby_begin(fh_nearby *nearby, const fh_filter *filter, fh_point point) {
    fh_vec3 at = fh_between(nearby->origin, point);
    const fh_filter *old = &nearby->filter;
    if (fh_dot(at, at) > FARTHEST_FROM_ORIGIN * FARTHEST_FROM_ORIGIN) {
        nearby->origin = point;
        nearby->is_gathered = false;
        at = fh_vec(0, 0, 0);
    }
    if (!nearby->is_gathered || old->layers != filter->layers || old->skipped != filter->skipped ||
        old->fixed_only != filter->fixed_only) {
        nearby->filter = *filter;
        nearby->is_gathered = false;
    }
    return at;
}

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

static void gather_fixed(fh_nearby *nearby, fh_box box) {
    const fh_scene *scene = nearby->filter.scene;
    fh_point origin = nearby->origin;
    fh_tree_search search;
    fh_tree_search_begin(&search, &scene->fixed, box);
    for (const fh_face *face; (face = fh_tree_search_next(&search));) {
        if ((scene->solids[face->solid].fixed_layers & nearby->filter.layers) && has_room(nearby)) {
            fh_vec3 corners[3] = {fh_between(origin, face->corners[0]),
                                  fh_between(origin, face->corners[1]),
                                  fh_between(origin, face->corners[2])};
            put(nearby, nearby->count++, corners, face->normal, face->solid);
        }
    }
}

static fh_vec3 turned(fh_vec3 v, fh_vec3 east) {
    return fh_vec(v.x * east.x - v.z * east.z, v.y, v.z * east.x + v.x * east.z);
}

static void gather_platform(fh_nearby *nearby, const fh_platform *platform) {
    fh_pose pose = platform->poses[nearby->filter.moment];
    fh_vec3 east = fh_turn(fh_vec(1, 0, 0), pose.yaw);
    fh_vec3 half = fh_scale(fh_sub(nearby->high, nearby->low), 0.5F);
    fh_vec3 reach = fh_vec(half.x * fabsf(east.x) + half.z * fabsf(east.z), half.y,
                           half.z * fabsf(east.x) + half.x * fabsf(east.z));
    fh_point centre = fh_point_offset(nearby->origin, fh_add(nearby->low, half));
    fh_vec3 shift = fh_between(nearby->origin, pose.position);
    fh_tree_search search;
    fh_tree_search_begin(&search, &platform->tree,
                         fh_box_around(fh_pose_to_own(pose, platform->pivot, centre), reach));
    for (const fh_face *face; (face = fh_tree_search_next(&search)) && has_room(nearby);) {
        fh_vec3 corners[3];
        for (int i = 0; i < 3; i++) {
            corners[i] = fh_add(shift, turned(fh_between(platform->pivot, face->corners[i]), east));
        }
        put(nearby, nearby->count++, corners, turned(face->normal, east), face->solid);
    }
}

static void gather(fh_nearby *nearby) {
    const fh_scene *scene = nearby->filter.scene;
    fh_box box = {fh_point_offset(nearby->origin, nearby->low),
                  fh_point_offset(nearby->origin, nearby->high)};
    nearby->count = 0;
    nearby->is_partial = nearby->is_measured = false;
    gather_fixed(nearby, box);
    for (int i = 0; i < scene->platform_count; i++) {
        const fh_platform *platform = scene->platforms[i];
        if (fh_boxes_touch(platform->bounds[nearby->filter.moment], box) &&
            fh_filter_sees(&nearby->filter, platform)) {
            gather_platform(nearby, platform);
        }
    }
    nearby->is_gathered = !nearby->is_partial;
}

void fh_nearby_cover(fh_nearby *nearby, fh_extent extent, fh_vec3 from, fh_vec3 to) {
    float reach = extent.radius + COVER_MARGIN;
    fh_vec3 low = fh_vec(fh_min(from.x, to.x) - reach, fh_min(from.y, to.y) - COVER_MARGIN,
                         fh_min(from.z, to.z) - reach);
    fh_vec3 high =
        fh_vec(fh_max(from.x, to.x) + reach, fh_max(from.y, to.y) + extent.height + COVER_MARGIN,
               fh_max(from.z, to.z) + reach);
    if (nearby->is_gathered && low.x >= nearby->low.x && low.y >= nearby->low.y &&
        low.z >= nearby->low.z && high.x <= nearby->high.x && high.y <= nearby->high.y &&
        high.z <= nearby->high.z) {
        return;
    }
    nearby->low = fh_sub(low, fh_vec(SPARE, SPARE, SPARE));
    nearby->high = fh_add(high, fh_vec(SPARE, SPARE, SPARE));
    gather(nearby);
}

void fh_nearby_drop(fh_nearby *nearby, int triangle) {
    int last = --nearby->count;
    fh_vec3 corners[3] = {fh_nearby_corner(nearby, last, 0), fh_nearby_corner(nearby, last, 1),
                          fh_nearby_corner(nearby, last, 2)};
    put(nearby, triangle, corners, fh_nearby_normal(nearby, last), nearby->solids[last]);
    nearby->is_measured = false;
}
