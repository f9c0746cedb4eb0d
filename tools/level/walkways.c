#include "tools/level/walkways.h"

#include "shared/base/limits.h"
#include "shared/base/report.h"
#include "shared/collision/region.h"
#include "shared/level/region.h"
#include "shared/level/space.h"
#include "shared/world/timeline.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A key that strays less than this over a walkway's length needs no help. */
#define HARMLESS_DRIFT 0.08F
#define LEAST_SKEW 0.2F /* degrees */
#define SHORTEST_EDGE 0.15F
#define SMALLEST_AREA 0.01F
#define INSET 0.04F
#define FLAT 0.9976F /* the Y of a normal that leans 4 degrees */

typedef struct finder {
    const fh_world *world;
    const fh_cooked *level;
    fh_arena *arena;
    fh_list guides; /* cooked: the level's, then ours */
    fh_list *out;
    fh_traced *traced;
    fh_error *error;
} finder;

static float skew_of(fh_vec3 axis) {
    return fabsf(remainderf(fh_yaw_of(axis), 45));
}

static bool is_guided(const finder *f, fh_point at, fh_vec3 axis) {
    const fh_guide *guides = f->guides.items;
    fh_capsule pawn = {at, 0.3F, 1.8F};
    for (int i = 0; i < f->guides.count; i++) {
        bool is_along = guides[i].spline_count > 1 || fabsf(fh_dot(guides[i].arrow, axis)) > 0.996F;
        for (int k = 0; is_along && k < guides[i].region_count; k++) {
            if (fh_region_touches(&guides[i].regions[k], pawn)) {
                return true;
            }
        }
    }
    return false;
}

static const char *free_name(const finder *f, fh_walkway_kind kind) {
    static const char *const kinds[] = {"stairs", "ramp", "bridge"};
    const fh_guide *guides = f->guides.items;
    char name[32];
    for (int number = f->out->count + 1, taken = 1; taken; number++) {
        (void)snprintf(name, sizeof name, "%s %d", kinds[kind], number);
        taken = 0;
        for (int i = 0; i < f->guides.count; i++) {
            taken += strcmp(guides[i].name, name) == 0;
        }
    }
    return fh_arena_text(f->arena, name);
}

static bool add_guide(finder *f, const fh_walkway *way) {
    if (f->guides.count == FH_MAX_GUIDES) {
        return fh_fail(f->error, FH_ERROR_LIMIT, "past the limit of %d guides", FH_MAX_GUIDES);
    }
    fh_suggested_guide found = {*way, fh_guide_defaults()};
    found.guide.name = free_name(f, way->kind);
    if (!found.guide.name) {
        return fh_fail_memory(f->error);
    }
    fh_guide cooked;
    return fh_shape_guide(&found, (fh_corridor){way->width, 0, FH_HEADROOM}, 0,
                          fh_polyline_length(&way->path), f->arena, f->error) &&
           fh_guide_cook(&found.guide, f->arena, &cooked, f->error) &&
           fh_list_push(&f->guides, &cooked, f->error) && fh_list_push(f->out, &found, f->error);
}

static bool try_walkway(finder *f, fh_walkway_kind kind, fh_point at, fh_vec3 axis) {
    fh_walkway way;
    if (skew_of(axis) < LEAST_SKEW || is_guided(f, at, axis) ||
        !fh_survey(f->world, kind, at, axis, &way)) {
        return true;
    }
    fh_vec3 span = fh_between(way.ends[0], way.ends[1]);
    bool needs_help = fh_length(fh_flat(span)) * fh_sin(skew_of(axis)) > HARMLESS_DRIFT;
    if (!needs_help || is_guided(f, fh_point_offset(way.ends[0], fh_scale(span, 0.5F)), axis) ||
        fh_is_cut_off(f->traced, &way)) {
        return true;
    }
    fh_dvec forward = {way.axis.x, 0, way.axis.z};
    const fh_dvec path[] = {fh_dadd_scaled(fh_dvec_at(way.ends[0]), forward, -FH_LEAD_IN),
                            fh_dvec_at(way.ends[0]), fh_dvec_at(way.ends[1]),
                            fh_dadd_scaled(fh_dvec_at(way.ends[1]), forward, FH_LEAD_IN)};
    way.path = (fh_polyline){NULL, fh_arena_copy(f->arena, path, 1, sizeof path), FH_COUNT(path)};
    return way.path.points ? add_guide(f, &way) : fh_fail_memory(f->error);
}

static bool try_curve(finder *f, fh_point at, fh_vec3 axis) {
    fh_walkway way;
    return is_guided(f, at, axis) ||
           (fh_survey_curve(f->world, at, axis, f->traced, f->arena, &way, f->error) &&
            (!way.is_curved || add_guide(f, &way)));
}

/* A piece of ground. */
typedef struct patch {
    const fh_point *corners;
    fh_point centre;
    fh_vec3 normal;
} patch;

typedef struct ground_edge {
    fh_point middle;
    fh_vec3 along, inward;
} ground_edge;

/* False if the edge runs along a key, or if the ground goes on past it, so that it is only a seam.
 */
static bool find_edge(const finder *f, const patch *ground, int index, ground_edge *out) {
    fh_point from = ground->corners[index];
    fh_vec3 edge = fh_between(from, ground->corners[(index + 1) % 3]);
    fh_vec3 along = fh_unit(fh_flat(edge));
    if (fh_length(fh_flat(edge)) < SHORTEST_EDGE || skew_of(along) < LEAST_SKEW) {
        return false;
    }
    fh_vec3 inward = fh_vec(-along.z, 0, along.x);
    inward = fh_scale(inward, fh_dot(inward, fh_between(from, ground->centre)) < 0 ? -1 : 1);
    *out = (ground_edge){fh_point_offset(from, fh_scale(edge, 0.5F)), along, inward};
    float reach = fabsf(ground->normal.y) < FLAT ? 2 * INSET : INSET;
    fh_vec3 outside = fh_vec(-inward.x * INSET, reach, -inward.z * INSET);
    return !fh_world_ray(f->world, fh_point_offset(out->middle, outside), fh_vec(0, -2 * reach, 0),
                         FH_ALL_LAYERS, NULL);
}

/* The edge of a tread runs across its stairs, and the edge of a deck along its bridge. */
static bool seek_straight(finder *f, const patch *ground) {
    if (fabsf(ground->normal.y) < FLAT) {
        fh_vec3 downhill = fh_unit(fh_flat(ground->normal));
        return try_walkway(f, FH_WALKWAY_RAMP, ground->centre, downhill) &&
               try_walkway(f, FH_WALKWAY_BRIDGE, ground->centre, downhill);
    }
    bool ok = true;
    for (int i = 0; ok && i < 3; i++) {
        ground_edge edge;
        if (find_edge(f, ground, i, &edge)) {
            fh_point inside = fh_point_offset(edge.middle, fh_scale(edge.inward, INSET));
            /* A railing may stand on the very edge. */
            fh_point further = fh_point_offset(edge.middle, fh_scale(edge.inward, 8 * INSET));
            ok = try_walkway(f, FH_WALKWAY_STAIRS, inside, edge.inward) &&
                 try_walkway(f, FH_WALKWAY_BRIDGE, further, edge.along);
        }
    }
    return ok;
}

static bool seek_curves(finder *f, const patch *ground) {
    bool ok = true;
    for (int i = 0; ok && i < 3; i++) {
        ground_edge edge;
        ok = !find_edge(f, ground, i, &edge) || (try_curve(f, ground->centre, edge.along) &&
                                                 try_curve(f, ground->centre, edge.inward));
    }
    return ok;
}

static bool is_ground(const finder *f, int solid, const fh_triangle *triangle, patch *out) {
    const fh_point *p = triangle->corners;
    fh_vec3 u = fh_between(p[0], p[1]);
    fh_vec3 v = fh_between(p[0], p[2]);
    fh_vec3 area = fh_cross(u, v);
    fh_vec3 normal = fh_unit(area);
    if (fh_length(area) < 2 * SMALLEST_AREA ||
        fabsf(normal.y) < fh_cos(fh_world_settings(f->world, 0)->max_slope) - 1e-3F) {
        return false;
    }
    fh_point centre = fh_point_offset(p[0], fh_scale(fh_add(u, v), 1.0F / 3));
    *out = (patch){p, centre, normal};
    /* A mesh may be wound either way, but a face with its own solid above it is an underside. */
    fh_hit above;
    return normal.y >= 0 || !(f->level->solids[solid].filled ||
                              (fh_world_ray(f->world, fh_point_offset(centre, fh_vec(0, 0.01F, 0)),
                                            fh_vec(0, 100, 0), FH_ALL_LAYERS, &above) &&
                               above.solid == solid + 1));
}

static bool search(finder *f, bool (*seek)(finder *f, const patch *ground)) {
    bool ok = true;
    for (int i = 0; ok && i < f->level->solid_count; i++) {
        fh_solid_info solid;
        (void)fh_level_solid(fh_world_level(f->world), i + 1, &solid);
        for (int k = 0; ok && solid.layers != 0 && !solid.moves && k < solid.triangle_count; k++) {
            patch ground;
            ok = !is_ground(f, i, &solid.triangles[k], &ground) || seek(f, &ground);
        }
    }
    return ok;
}

/* Curves come first, since a short stretch of one would pass for straight. */
bool fh_suggest_guides(const fh_world *world, fh_arena *arena, fh_list *out, fh_error *error) {
    const fh_cooked *level = fh_level_cooked(fh_world_level(world));
    finder f = {world, level, arena, .out = out, fh_allocate(sizeof *f.traced, error), error};
    bool ok = f.traced &&
              fh_list_add(&f.guides, level->guides, level->guide_count, sizeof(fh_guide), error) &&
              search(&f, seek_curves) && search(&f, seek_straight) &&
              fh_separate_guides(fh_world_level(world), out, arena, error);
    free(f.guides.items);
    free(f.traced);
    return ok;
}
