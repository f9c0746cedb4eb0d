#include "client/bot/goal.h"

#include "shared/level/region.h"
#include "shared/world/world.h"

enum { LEDGE_LOOKS = 12, CANDIDATES = 3, PLATFORM_LOOKS = 256 };

#define LEDGE_SIGHT 14.0F
#define SIGHT 25.0F /* of doors and bodies */

static float between(fh_random *random, float low, float high) {
    return (float)fh_random_between(random, low, high);
}

static fh_vec3 any_direction(fh_random *random) {
    return fh_turn(fh_vec(0, 0, -1), between(random, -180, 180));
}

static float distance_to(const fh_pawn *pawn, fh_point point) {
    return fh_length(fh_between(pawn->position, point));
}

/* A goal with time enough to get there the long way round. */
static fh_bot_goal journey(const fh_pawn *pawn, fh_goal_kind kind, fh_point target) {
    float seconds = fh_min(2 + distance_to(pawn, target) / 3, 12);
    return (fh_bot_goal){.kind = kind, .target = target, .seconds_left = seconds};
}

static bool find_ledge(const fh_pawn *pawn, fh_random *random, fh_bot_goal *goal) {
    const fh_settings *settings = fh_world_settings(pawn->world, pawn->id);
    uint32_t layers = (uint32_t)settings->layers;
    fh_point knee = fh_point_offset(pawn->position, fh_vec(0, settings->step_height + 0.05F, 0));
    /* A jump and a catch reach higher than a mantle from the ground. */
    float highest = settings->mantle_max_height;
    for (int look = 0; look < LEDGE_LOOKS; look++) {
        fh_vec3 direction = any_direction(random);
        fh_hit wall;
        fh_hit top;
        if (!fh_world_ray(pawn->world, knee, fh_scale(direction, LEDGE_SIGHT), layers, &wall) ||
            fabsf(wall.normal.y) > 0.3F || fh_dot(wall.normal, direction) > -0.5F) {
            continue;
        }
        fh_point above =
            fh_point_offset(wall.point, fh_add_scaled(fh_vec(0, highest, 0), wall.normal, -0.2F));
        if (fh_world_ray(pawn->world, above, fh_vec(0, -highest, 0), layers, &top) &&
            top.normal.y > 0.7F) {
            *goal = journey(pawn, FH_GOAL_LEDGE, wall.point);
            goal->direction = fh_unit(fh_flat(fh_scale(wall.normal, -1)));
            return true;
        }
    }
    return false;
}

/* To the nearer end of a guide, to follow it from there. */
static bool find_guide(const fh_pawn *pawn, fh_random *random, fh_bot_goal *goal) {
    const fh_cooked *cooked = fh_level_cooked(fh_world_level(pawn->world));
    const fh_guide *guide = cooked->guide_count > 0
                                ? &cooked->guides[fh_random_below(random, cooked->guide_count)]
                                : NULL;
    if (!guide || guide->region_count == 0) {
        return false;
    }
    fh_point ends[2];
    fh_vec3 inward[2];
    if (guide->spline_count >= 2) {
        ends[0] = guide->spline[0];
        ends[1] = guide->spline[guide->spline_count - 1];
        inward[0] = fh_between(ends[0], guide->spline[1]);
        inward[1] = fh_between(ends[1], guide->spline[guide->spline_count - 2]);
    } else {
        const fh_region *region = &guide->regions[fh_random_below(random, guide->region_count)];
        inward[0] = guide->arrow;
        inward[1] = fh_scale(guide->arrow, -1);
        float reach = fh_region_reach_along(region, guide->arrow);
        ends[0] = fh_point_offset(region->centre, fh_scale(inward[1], reach));
        ends[1] = fh_point_offset(region->centre, fh_scale(inward[0], reach));
    }
    int nearer = distance_to(pawn, ends[1]) < distance_to(pawn, ends[0]);
    *goal = journey(pawn, FH_GOAL_GUIDE, ends[nearer]);
    goal->direction = fh_unit(fh_flat(inward[nearer]));
    return true;
}

static bool find_platform(const fh_pawn *pawn, fh_random *random, fh_bot_goal *goal) {
    int count = fh_level_cooked(fh_world_level(pawn->world))->solid_count;
    int first = fh_random_below(random, count);
    int seen = 0;
    for (int look = 0; look < count && look < PLATFORM_LOOKS; look++) {
        fh_solid_id solid = (first + look) % count + 1;
        fh_solid_info info;
        if (fh_world_solid(pawn->world, solid, &info) && info.moves && info.enabled &&
            (info.opens == FH_OPENS_NEVER || info.opens == FH_OPENS_STAND) &&
            fh_random_below(random, ++seen) == 0) {
            *goal = journey(pawn, FH_GOAL_PLATFORM, info.position);
            goal->solid = solid;
            goal->seconds_left += 4;
        }
    }
    return seen > 0;
}

static bool find_water(const fh_pawn *pawn, fh_random *random, fh_bot_goal *goal) {
    const fh_cooked *cooked = fh_level_cooked(fh_world_level(pawn->world));
    if (cooked->water_count == 0) {
        return false;
    }
    fh_point centre = cooked->water[fh_random_below(random, cooked->water_count)].centre;
    *goal = journey(pawn, FH_GOAL_WATER, centre);
    return true;
}

/* To the nearer of its two wide sides, and then square at it. */
static fh_bot_goal approach_ladder(const fh_pawn *pawn, const fh_region *ladder) {
    fh_vec3 inward =
        fh_unit(fh_flat(ladder->axes[ladder->half_size.x < ladder->half_size.z ? 0 : 2]));
    if (fh_dot(inward, fh_between(pawn->position, ladder->centre)) < 0) {
        inward = fh_scale(inward, -1);
    }
    float back = fh_region_reach_along(ladder, inward) + pawn->radius;
    fh_bot_goal goal =
        journey(pawn, FH_GOAL_GUIDE, fh_point_offset(ladder->centre, fh_scale(inward, -back)));
    goal.direction = inward;
    return goal;
}

/* Whatever is there gets tried: a pad, a teleporter, or something of the game's own. */
static bool find_volume(const fh_pawn *pawn, fh_random *random, fh_bot_goal *goal) {
    const fh_cooked *cooked = fh_level_cooked(fh_world_level(pawn->world));
    if (cooked->volume_count == 0) {
        return false;
    }
    const fh_volume *volume = &cooked->volumes[fh_random_below(random, cooked->volume_count)];
    *goal = volume->action.kind == FH_ACTION_LADDER
                ? approach_ladder(pawn, &volume->region)
                : journey(pawn, FH_GOAL_VOLUME, volume->region.centre);
    goal->solid = volume->action.kind == FH_ACTION_OPEN ? volume->action.door : 0;
    return true;
}

/* A designer puts markers where there is something to do, and often facing it. */
static bool find_marker(const fh_pawn *pawn, fh_random *random, fh_bot_goal *goal) {
    const fh_cooked *cooked = fh_level_cooked(fh_world_level(pawn->world));
    if (cooked->marker_count == 0) {
        return false;
    }
    const fh_place *marker = &cooked->markers[fh_random_below(random, cooked->marker_count)];
    *goal = journey(pawn, FH_GOAL_GUIDE, marker->position);
    goal->direction = fh_turn(fh_vec(0, 0, -1), marker->yaw);
    return true;
}

static bool is_in_sight(const fh_pawn *pawn, fh_bot_area area, fh_point point) {
    return distance_to(pawn, point) < SIGHT && fh_bot_area_holds(area, point);
}

/* The middle of it, as it stands shut. */
static fh_point middle_of(const fh_world *world, fh_solid_id door) {
    const fh_triangle *triangles = NULL;
    const fh_solid *form = fh_world_form(world, door, &triangles);
    fh_box box = fh_box_empty();
    for (int i = 0; i < 3 * form->triangle_count; i++) {
        const fh_point corner = triangles[i / 3].corners[i % 3];
        box = fh_box_union(box, (fh_box){corner, corner});
    }
    return form->triangle_count > 0
               ? fh_point_offset(box.low, fh_scale(fh_between(box.low, box.high), 0.5F))
               : form->position;
}

static bool find_door(const fh_pawn *pawn, fh_bot_area area, fh_random *random, fh_bot_goal *goal) {
    const fh_scene *scene = &pawn->world->scene;
    int seen = 0;
    for (int i = 0; i < scene->platform_count; i++) {
        const fh_solid_id solid = scene->platforms[i]->solid;
        const fh_door *door = fh_world_form(pawn->world, solid, NULL)->door;
        if (door && (door->opens == FH_OPENS_TOUCH || door->opens == FH_OPENS_USE) &&
            is_in_sight(pawn, area, scene->platforms[i]->bounds[FH_TICK_START].low) &&
            fh_random_below(random, ++seen) == 0) {
            *goal = journey(pawn, FH_GOAL_USE, middle_of(pawn->world, solid));
            goal->solid = solid;
        }
    }
    return seen > 0;
}

fh_bot_goal fh_goal_through_door(const fh_pawn *pawn, fh_solid_id opened) {
    const fh_solid *form = fh_world_form(pawn->world, opened, NULL);
    if (!form || !form->door) {
        return (fh_bot_goal){FH_GOAL_REST};
    }
    fh_solid_id target =
        *form->door->target ? fh_world_find_solid(pawn->world, form->door->target) : 0;
    return journey(pawn, FH_GOAL_VOLUME, middle_of(pawn->world, target ? target : opened));
}

/* Wide enough to stand on. */
static bool is_rideable(const fh_pawn *pawn, const fh_body_info *body) {
    return fh_min(body->half_size.x, body->half_size.z) + body->radius > pawn->radius;
}

/* One body to drive, to ride or to push, whichever suits it. */
static bool find_body(const fh_pawn *pawn, fh_bot_area area, fh_random *random, fh_bot_goal *goal) {
    int total = 0;
    for (fh_body_id id = 1; id <= fh_world_body_slots(pawn->world); id++) {
        fh_body_info body;
        if (!fh_world_body(pawn->world, id, &body) || !is_in_sight(pawn, area, body.position)) {
            continue;
        }
        /* Vehicles are few among crates. */
        const bool can_drive = *body.drive && !body.driver;
        const int weight = can_drive ? 4 : 1;
        total += weight;
        if (fh_random_below(random, total) < weight) {
            fh_goal_kind kind = is_rideable(pawn, &body) && fh_random_below(random, 2)
                                    ? FH_GOAL_PLATFORM
                                    : FH_GOAL_PUSH;
            *goal = journey(pawn, can_drive ? FH_GOAL_USE : kind, body.position);
            goal->solid = fh_solid_of_body(id);
            goal->seconds_left += between(random, 1, 3);
        }
    }
    return total > 0;
}

typedef bool finder(const fh_pawn *pawn, fh_random *random, fh_bot_goal *goal);

/* The nearest of a few, so that a bot in a large level sometimes arrives. */
static bool find_near(finder *find, const fh_pawn *pawn, fh_bot_area area, fh_random *random,
                      fh_bot_goal *goal) {
    bool found = false;
    for (int tries = 1 + fh_random_below(random, CANDIDATES); tries > 0; tries--) {
        fh_bot_goal other;
        if (find(pawn, random, &other) && fh_bot_area_holds(area, other.target) &&
            (!found || distance_to(pawn, other.target) < distance_to(pawn, goal->target))) {
            *goal = other;
            found = true;
        }
    }
    return found;
}

fh_bot_goal fh_goal_choose(const fh_pawn *pawn, fh_bot_area area, fh_random *random) {
    static finder *const finders[] = {find_ledge, find_ledge,  find_ledge,    find_ledge,
                                      find_guide, find_guide,  find_platform, find_guide,
                                      find_water, find_volume, find_marker,   find_marker};
    if (!fh_bot_area_holds(area, pawn->position)) {
        fh_vec3 inward = fh_unit(fh_flat(fh_between(pawn->position, area.centre)));
        return (fh_bot_goal){FH_GOAL_ROAM, .direction = inward, .seconds_left = 1.5F};
    }
    fh_bot_goal goal;
    if ((find_body(pawn, area, random, &goal) && fh_random_below(random, 3) > 0) ||
        (find_door(pawn, area, random, &goal) && fh_random_below(random, 6) == 0)) {
        return goal;
    }
    int choice = fh_random_below(random, FH_COUNT(finders) + 3);
    goal = (fh_bot_goal){.kind = FH_GOAL_REST};
    if (choice < FH_COUNT(finders) && find_near(finders[choice], pawn, area, random, &goal)) {
        return goal;
    }
    if (choice != FH_COUNT(finders)) {
        goal.kind = FH_GOAL_ROAM;
        goal.direction = any_direction(random);
    }
    goal.seconds_left = between(random, 0.5F, 2);
    return goal;
}
