/* What a level holds and a player cannot see. */
#include "shared/debug/draw.h"

#include <string.h>

enum { MOST_TRIANGLES = 20000, MOST_LABELS = 48, MOST_TOUCHED = 4 };

/* Names are many, and hide each other sooner than shapes do. */
static const float sight = 40, label_sight = 14;

typedef struct survey {
    const fh_world *world;
    fh_point centre;
    const fh_debug_draw *draw;
    int triangles, labels;
} survey;

static float distance_to_region(const fh_region *region, fh_point point) {
    fh_vec3 offset = fh_between(region->centre, point), half = region->half_size;
    fh_vec3 outside = fh_vec(fh_max(fabsf(fh_dot(offset, region->axes[0])) - half.x, 0),
                             fh_max(fabsf(fh_dot(offset, region->axes[1])) - half.y, 0),
                             fh_max(fabsf(fh_dot(offset, region->axes[2])) - half.z, 0));
    return fh_length(outside) - region->radius;
}

/* An imported thing often has no name, but has its class as a tag. */
static const char *name_of(const fh_label *label, const char *fallback) {
    if (*label->name) {
        return label->name;
    }
    return label->tag_count > 0 ? label->tags[0] : fallback;
}

static void name(survey *self, fh_point at, const char *text, uint32_t color) {
    if (*text && self->labels < MOST_LABELS &&
        fh_length(fh_between(self->centre, at)) < label_sight) {
        fh_debug_label(self->draw, at, color, "%s", text);
        self->labels++;
    }
}

/* ---- Volumes and places ---- */

/* With a line to where it sends a pawn, or to the door that it opens. */
static void draw_volume(survey *self, const fh_volume *volume) {
    static const char *const kinds[] = {"volume", "ladder",     "launch", "teleport",
                                        "open",   "checkpoint", "respawn"};
    const fh_volume_action *action = &volume->action;
    fh_point centre = volume->region.centre;
    uint32_t color = action->kind == FH_ACTION_NONE ? FH_GREEN : FH_ORANGE;
    const char *kind = (int)action->kind < FH_COUNT(kinds) ? kinds[action->kind] : *kinds;
    const char *own =
        action->kind == FH_ACTION_NONE ? name_of(&volume->label, kind) : volume->label.name;
    char text[128];
    bool has_both = action->kind != FH_ACTION_NONE && *own && strcmp(own, kind) != 0;
    (void)snprintf(text, sizeof text, "%s%s%s", *own ? own : kind, has_both ? ": " : "",
                   has_both ? kind : "");
    fh_debug_region(self->draw, &volume->region, color);
    name(self, centre, text, color);
    fh_solid_info door;
    if (action->kind == FH_ACTION_LAUNCH) {
        fh_debug_arrow(self->draw, centre, fh_scale(action->velocity, 0.25F), color);
    } else if (fh_world_solid(self->world, action->door, &door)) {
        fh_debug_arrow(self->draw, centre, fh_between(centre, door.position), color);
    } else if (action->kind != FH_ACTION_NONE) {
        fh_debug_arrow(self->draw, centre, fh_between(centre, action->position), color);
    }
}

static int draw_volumes(survey *self) {
    const fh_level *level = fh_world_level(self->world);
    const fh_volume *volume = NULL;
    int count = 0;
    for (int i = 0; (volume = fh_level_volume(level, i)); i++) {
        if (distance_to_region(&volume->region, self->centre) < sight) {
            draw_volume(self, volume);
            count++;
        }
    }
    return count;
}

static int draw_places(survey *self, const fh_place *(*place_at)(const fh_level *, int),
                       uint32_t color) {
    const fh_place *place = NULL;
    int count = 0;
    for (int i = 0; (place = place_at(fh_world_level(self->world), i)); i++) {
        if (fh_length(fh_between(self->centre, place->position)) < sight) {
            fh_point at = fh_above(place->position, 0.05F);
            fh_debug_ring(self->draw, at, 0.3F, color);
            fh_debug_arrow(self->draw, at, fh_turn(fh_vec(0, 0, -0.7F), place->yaw), color);
            name(self, at, name_of(&place->label, ""), color);
            count++;
        }
    }
    return count;
}

/* ---- Solids ---- */

static float gap(float a, float b, float c) {
    return fh_max(fh_max(fh_min(fh_min(a, b), c), -fh_max(fh_max(a, b), c)), 0);
}

/* By its bounds, since a wall can be near while all its corners are far. */
static bool is_near(const survey *self, const fh_point corners[3]) {
    fh_vec3 a = fh_between(self->centre, corners[0]), b = fh_between(self->centre, corners[1]),
            c = fh_between(self->centre, corners[2]);
    return fh_length(fh_vec(gap(a.x, b.x, c.x), gap(a.y, b.y, c.y), gap(a.z, b.z, c.z))) < sight;
}

static bool has_corner(const fh_triangle *triangle, fh_point point) {
    bool has = false;
    for (int i = 0; i < 3; i++) {
        has |= memcmp(&triangle->corners[i], &point, sizeof point) == 0;
    }
    return has;
}

static fh_vec3 normal_of(const fh_triangle *triangle) {
    const fh_point *corners = triangle->corners;
    return fh_unit(
        fh_cross(fh_between(corners[0], corners[1]), fh_between(corners[0], corners[2])));
}

/* Whether an edge only cuts a flat face up. The triangles of a face usually follow each other. */
static bool is_diagonal(const fh_solid_info *solid, int index, int edge) {
    const fh_triangle *own = &solid->triangles[index];
    for (int other = index - 1; other <= index + 1; other += 2) {
        if (other >= 0 && other < solid->triangle_count &&
            has_corner(&solid->triangles[other], own->corners[edge]) &&
            has_corner(&solid->triangles[other], own->corners[(edge + 1) % 3]) &&
            fh_dot(normal_of(own), normal_of(&solid->triangles[other])) > 0.999F) {
            return true;
        }
    }
    return false;
}

/* Returns whether any of it is near. One that blocks is filled in. */
static bool draw_solid(survey *self, const fh_solid_info *solid, uint32_t color) {
    const fh_debug_draw *draw = self->draw;
    int before = self->triangles;
    for (int i = 0; i < solid->triangle_count && self->triangles < MOST_TRIANGLES; i++) {
        fh_point corners[3];
        for (int k = 0; k < 3; k++) {
            corners[k] = fh_solid_corner(solid, solid->triangles[i].corners[k]);
        }
        if (!is_near(self, corners)) {
            continue;
        }
        self->triangles++;
        if (solid->enabled && draw->triangle) {
            draw->triangle(draw->user, corners, fh_faded(color, 0.1F));
        }
        for (int k = 0; k < 3; k++) {
            if (!is_diagonal(solid, i, k)) {
                fh_debug_line(draw, corners[k], corners[(k + 1) % 3], fh_faded(color, 0.6F));
            }
        }
    }
    return self->triangles > before;
}

static void draw_solids(survey *self) {
    int hidden = 0, off = 0;
    fh_solid_info solid;
    for (fh_solid_id id = 1; fh_world_solid(self->world, id, &solid); id++) {
        bool is_hidden = solid.enabled && !solid.visible && solid.layers;
        uint32_t color = is_hidden ? FH_PINK : FH_GREY;
        if ((is_hidden || !solid.enabled) && draw_solid(self, &solid, color)) {
            *(is_hidden ? &hidden : &off) += 1;
            if (*solid.label->name) {
                name(self, solid.position, solid.label->name, color);
            }
        }
    }
    fh_debug_fact(self->draw, "hidden solids", FH_PINK, "%d", hidden);
    fh_debug_fact(self->draw, "solids off", FH_GREY, "%d", off);
    if (self->triangles == MOST_TRIANGLES) {
        fh_debug_fact(self->draw, "cut short", FH_YELLOW, "at %d triangles", MOST_TRIANGLES);
    }
}

static void list_volumes_at_centre(const survey *self) {
    const fh_label *labels[MOST_TOUCHED];
    fh_capsule probe = {self->centre, 0.05F, 1};
    int count = fh_world_volumes(self->world, probe, NULL, labels, MOST_TOUCHED);
    for (int i = 0; i < count; i++) {
        fh_debug_fact(self->draw, i == 0 ? "inside" : "", FH_WHITE, "%s",
                      name_of(labels[i], "volume"));
    }
}

void fh_debug_volumes(const fh_world *world, fh_point centre, const fh_debug_draw *draw) {
    survey self = {world, centre, draw};
    fh_debug_fact(draw, "volumes", FH_GREEN, "%d", draw_volumes(&self));
    fh_debug_fact(draw, "spawns", FH_CYAN, "%d", draw_places(&self, fh_level_spawn, FH_CYAN));
    fh_debug_fact(draw, "markers", FH_YELLOW, "%d", draw_places(&self, fh_level_marker, FH_YELLOW));
    draw_solids(&self);
    list_volumes_at_centre(&self);
}
