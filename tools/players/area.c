#include "tools/players/area.h"

#include "shared/base/report.h"
#include "shared/base/suggest.h"
#include "shared/level/cooked.h"
#include "shared/world/bodies.h"
#include "shared/world/timeline.h"

#include <foothold/parts.h>
#include <string.h>

#define AREA_STREAM 0xA2EA00000U
/* In radii: a player that is nearer than this is left to come back by itself. */
#define LOST 1.5F

enum { PLACE_LOOKS = 8 };

static const fh_place *find_marker(const fh_level *level, const char *name,
                                   fh_suggestion *suggestion) {
    const fh_place *marker = NULL;
    for (int i = 0; (marker = fh_level_marker(level, i)); i++) {
        if (strcmp(marker->label.name, name) == 0) {
            break;
        }
        if (suggestion) {
            fh_suggest(suggestion, marker->label.name);
        }
    }
    return marker;
}

bool fh_test_area_check(const fh_test_def *def, const fh_level *level, fh_error *error) {
    if (!def->area) {
        return true;
    }
    if (def->area_radius != 0 &&
        !(def->area_radius >= FH_LEAST_AREA_RADIUS && def->area_radius <= FH_MOST_AREA_RADIUS)) {
        return fh_fail(error, FH_ERROR_INVALID, "an area's radius is from %d to %d m, not %g",
                       FH_LEAST_AREA_RADIUS, FH_MOST_AREA_RADIUS, def->area_radius);
    }
    fh_suggestion suggestion = fh_suggest_for(def->area);
    return find_marker(level, def->area, &suggestion) ||
           fh_fail(error, FH_ERROR_INVALID, "area: the level has no marker named \"%s\"%s",
                   def->area, suggestion.hint);
}

void fh_test_area_init(fh_test_area *area, const fh_test_def *def, fh_test_player *players) {
    *area = (fh_test_area){def, players, fh_random_from(def->seed, AREA_STREAM)};
}

/* On ground that a pawn could go straight to from the marker, so that players do not all arrive in
 * one place. */
static fh_point choose_place(fh_test_area *area, const fh_world *world, fh_bot_area sphere) {
    const fh_settings *settings = fh_world_settings(world, 0);
    const fh_capsule raised = {fh_point_offset(sphere.centre, fh_vec(0, settings->step_height, 0)),
                               settings->radius, settings->height};
    for (int look = 0; look < PLACE_LOOKS; look++) {
        fh_vec3 way = fh_vec(0, 0, (float)fh_random_between(&area->random, 0, sphere.radius / 2));
        way = fh_turn(way, (float)fh_random_between(&area->random, -180, 180));
        const fh_point place = fh_point_offset(raised.position, way);
        if (!fh_world_sweep(world, raised, way, (uint32_t)settings->layers, NULL) &&
            fh_world_ray(world, place, fh_vec(0, -settings->height, 0), (uint32_t)settings->layers,
                         NULL)) {
            return place;
        }
    }
    return sphere.centre;
}

static void return_players(fh_test_area *area, const fh_world *world, fh_bot_area sphere) {
    for (int i = 0; i < area->def->players; i++) {
        fh_test_player *player = &area->players[i];
        player->bot.area = sphere;
        if (player->pawn &&
            fh_length(fh_between(sphere.centre, player->position)) > LOST * sphere.radius) {
            fh_teleport move = {choose_place(area, world, sphere)};
            (void)fh_test_player_order(player, &(fh_order){&fh_effect_teleport, .data = &move},
                                       false, NULL);
        }
    }
}

static bool has_joint(const fh_cooked *level, fh_body_id body) {
    for (int i = 0; i < level->joint_count; i++) {
        if (level->joints[i].bodies[0] == body || level->joints[i].bodies[1] == body) {
            return true;
        }
    }
    return false;
}

/* No bot would go and fetch one. A body with a joint cannot be moved alone. */
static void return_bodies(fh_world *world, fh_bot_area sphere, fh_tick tick) {
    const fh_cooked *level = fh_level_cooked(fh_world_level(world));
    for (fh_body_id id = 1; id <= level->body_count; id++) {
        const fh_body_pose *start = &level->bodies[id - 1].pose;
        fh_body_info body;
        if (fh_bot_area_holds(sphere, start->position) && fh_world_body(world, id, &body) &&
            !body.driver && !fh_bot_area_holds(sphere, body.position) && !has_joint(level, id)) {
            (void)fh_world_place_body(world, tick, id, start->position,
                                      fh_pose_rotation(fh_pose_of_body(start)), fh_vec(0, 0, 0),
                                      fh_vec(0, 0, 0), NULL);
        }
    }
}

/* It looks again only once what it has announced has happened. */
void fh_test_area_update(fh_test_area *area, fh_world *world, fh_tick safe_tick) {
    const fh_test_def *def = area->def;
    const fh_place *marker = fh_world_tick(world) >= area->next_check
                                 ? find_marker(fh_world_level(world), def->area, NULL)
                                 : NULL;
    if (marker) {
        const fh_bot_area sphere = {
            marker->position,
            (float)(def->area_radius > 0 ? def->area_radius : FH_USUAL_AREA_RADIUS)};
        return_players(area, world, sphere);
        return_bodies(world, sphere, safe_tick);
        area->next_check = safe_tick + (fh_tick)fh_world_tick_rate(world) / 2;
    }
}
