/* Choosing what a bot does next. */
#include "client/bot/bot.h"

#include "shared/level/cooked.h"
#include "shared/world/timeline.h"

enum { LEDGE_LOOKS = 12, CANDIDATES = 3, PLATFORM_LOOKS = 256 };

#define LEDGE_SIGHT 14.0F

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

/* How far a region reaches from its centre along a direction. */
static float reach_along(const fh_region *region, fh_vec3 direction) {
    return region->radius + fabsf(fh_dot(region->axes[0], direction)) * region->half_size.x +
           fabsf(fh_dot(region->axes[1], direction)) * region->half_size.y +
           fabsf(fh_dot(region->axes[2], direction)) * region->half_size.z;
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
        float reach = reach_along(region, guide->arrow);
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

/* Whatever a game has put there, such as a ladder, gets tried. */
static bool find_volume(const fh_pawn *pawn, fh_random *random, fh_bot_goal *goal) {
    const fh_cooked *cooked = fh_level_cooked(fh_world_level(pawn->world));
    if (cooked->volume_count == 0) {
        return false;
    }
    const fh_volume *volume = &cooked->volumes[fh_random_below(random, cooked->volume_count)];
    *goal = journey(pawn, FH_GOAL_VOLUME, volume->region.centre);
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

typedef bool finder(const fh_pawn *pawn, fh_random *random, fh_bot_goal *goal);

/* The nearest of a few, so that a bot in a large level sometimes arrives. */
static bool find_near(finder *find, const fh_pawn *pawn, fh_random *random, fh_bot_goal *goal) {
    bool found = false;
    for (int tries = 1 + fh_random_below(random, CANDIDATES); tries > 0; tries--) {
        fh_bot_goal other;
        if (find(pawn, random, &other) &&
            (!found || distance_to(pawn, other.target) < distance_to(pawn, goal->target))) {
            *goal = other;
            found = true;
        }
    }
    return found;
}

fh_bot_goal fh_goal_choose(const fh_pawn *pawn, fh_random *random) {
    static finder *const finders[] = {find_ledge, find_ledge,  find_ledge,    find_ledge,
                                      find_guide, find_guide,  find_platform, find_guide,
                                      find_water, find_volume, find_marker,   find_marker};
    int choice = fh_random_below(random, FH_COUNT(finders) + 3);
    fh_bot_goal goal = {.kind = FH_GOAL_REST};
    if (choice < FH_COUNT(finders) && find_near(finders[choice], pawn, random, &goal)) {
        return goal;
    }
    if (choice != FH_COUNT(finders)) {
        goal.kind = FH_GOAL_ROAM;
        goal.direction = any_direction(random);
    }
    goal.seconds_left = between(random, 0.5F, 2);
    return goal;
}
