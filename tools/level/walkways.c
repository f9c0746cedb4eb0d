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
/* A guide starts this far before its walkway, so that the turn is over by then. */
#define LEAD_IN 2.0
#define HEADROOM 2

typedef struct finder {
    const fh_world *world;
    const fh_cooked *level;
    fh_arena *arena;
    fh_list guides; /* cooked: the level's, then ours */
    fh_list *out;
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

/* For a person to read and edit. */
static double tidy(double value) {
    return round(value * 100) / 100;
}

static bool add_guide(finder *f, const fh_walkway *way) {
    if (f->guides.count == FH_MAX_GUIDES) {
        return fh_fail(f->error, FH_ERROR_LIMIT, "past the limit of %d guides", FH_MAX_GUIDES);
    }
    fh_suggested_guide found = {*way, fh_guide_defaults()};
    fh_shape_def *box = fh_arena_take(f->arena, 1, sizeof *box);
    found.guide.name = free_name(f, way->kind);
    if (!box || !found.guide.name) {
        return fh_fail_memory(f->error);
    }
    fh_vec3 span = fh_between(way->ends[0], way->ends[1]);
    fh_dvec middle = fh_dvec_at(fh_point_offset(way->ends[0], fh_scale(span, 0.5F)));
    *box = fh_shape_defaults(FH_SHAPE_BOX);
    fh_dvec_store((fh_dvec){tidy(way->width), tidy(span.y + HEADROOM),
                            tidy(fh_length(fh_flat(span)) + 2 * LEAD_IN)},
                  box->size);
    fh_dvec_store((fh_dvec){tidy(middle.x), tidy(middle.y + HEADROOM / 2.0), tidy(middle.z)},
                  found.guide.position);
    found.guide.rotation[1] = tidy(fh_yaw_of(way->axis));
    found.guide.shapes = box;
    found.guide.shape_count = 1;
    fh_guide cooked;
    return fh_guide_cook(&found.guide, f->arena, &cooked, f->error) &&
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
    return !needs_help || is_guided(f, fh_point_offset(way.ends[0], fh_scale(span, 0.5F)), axis) ||
           add_guide(f, &way);
}

/* The edge of a tread runs across its stairs, and the edge of a deck along its bridge. */
static bool try_edge(finder *f, fh_point from, fh_point to, fh_point third) {
    fh_vec3 edge = fh_flat(fh_between(from, to));
    fh_vec3 along = fh_unit(edge);
    if (fh_length(edge) < SHORTEST_EDGE || skew_of(along) < LEAST_SKEW) {
        return true;
    }
    fh_point middle = fh_point_offset(from, fh_scale(fh_between(from, to), 0.5F));
    fh_vec3 inward = fh_vec(-along.z, 0, along.x);
    inward = fh_scale(inward, fh_dot(inward, fh_between(from, third)) < 0 ? -1 : 1);
    fh_vec3 outside = fh_vec(-inward.x * INSET, INSET, -inward.z * INSET);
    if (fh_world_ray(f->world, fh_point_offset(middle, outside), fh_vec(0, -2 * INSET, 0),
                     FH_ALL_LAYERS, NULL)) {
        return true; /* the ground goes on, so the edge is only a seam */
    }
    fh_point inside = fh_point_offset(middle, fh_scale(inward, INSET));
    /* A railing may stand on the very edge. */
    fh_point further = fh_point_offset(middle, fh_scale(inward, 8 * INSET));
    return try_walkway(f, FH_WALKWAY_STAIRS, inside, inward) &&
           try_walkway(f, FH_WALKWAY_BRIDGE, further, along);
}

static bool try_triangle(finder *f, int solid, const fh_triangle *triangle) {
    const fh_point *p = triangle->corners;
    fh_vec3 u = fh_between(p[0], p[1]);
    fh_vec3 v = fh_between(p[0], p[2]);
    fh_vec3 area = fh_cross(u, v);
    fh_vec3 normal = fh_unit(area);
    if (fh_length(area) < 2 * SMALLEST_AREA ||
        fabsf(normal.y) < fh_cos(fh_world_settings(f->world, 0)->max_slope) - 1e-3F) {
        return true;
    }
    fh_point centre = fh_point_offset(p[0], fh_scale(fh_add(u, v), 1.0F / 3));
    /* A mesh may be wound either way, but a face with its own solid above it is an underside. */
    fh_hit above;
    if (normal.y < 0 && (f->level->solids[solid].filled ||
                         (fh_world_ray(f->world, fh_point_offset(centre, fh_vec(0, 0.01F, 0)),
                                       fh_vec(0, 100, 0), FH_ALL_LAYERS, &above) &&
                          above.solid == solid + 1))) {
        return true;
    }
    if (fabsf(normal.y) < FLAT) {
        fh_vec3 downhill = fh_unit(fh_flat(normal));
        return try_walkway(f, FH_WALKWAY_RAMP, centre, downhill) &&
               try_walkway(f, FH_WALKWAY_BRIDGE, centre, downhill);
    }
    return try_edge(f, p[0], p[1], p[2]) && try_edge(f, p[1], p[2], p[0]) &&
           try_edge(f, p[2], p[0], p[1]);
}

bool fh_suggest_guides(const fh_world *world, fh_arena *arena, fh_list *out, fh_error *error) {
    const fh_cooked *level = fh_level_cooked(fh_world_level(world));
    finder f = {world, level, arena, .out = out, .error = error};
    bool ok = fh_list_add(&f.guides, level->guides, level->guide_count, sizeof(fh_guide), error);
    for (int i = 0; ok && i < level->solid_count; i++) {
        const fh_solid *solid = &level->solids[i];
        bool is_ground = solid->layers != 0 && solid->motion.speed == 0 && solid->motion.spin == 0;
        for (int k = 0; ok && is_ground && k < solid->triangle_count; k++) {
            ok = try_triangle(&f, i, &level->triangles[solid->first_triangle + k]);
        }
    }
    free(f.guides.items);
    return ok;
}
