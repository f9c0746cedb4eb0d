#include "tools/level/explore/choose.h"

#include "shared/world/world.h"

/* How near a moving solid must come to be worth waiting for. */
#define BOARDING_REACH 4.0F
#define DEEPEST_LANDING 60.0F

enum { MOST_DASHES = 8, BOARDING_SAMPLES = 12, LANDING_SAMPLES = 24 };

static float draw(fh_level_search *search, float low, float high) {
    return (float)fh_random_between(&search->random, low, high);
}

static bool chance(fh_level_search *search, float share) {
    return draw(search, 0, 1) < share;
}

static int16_t draw_ticks(fh_level_search *search, float most_seconds) {
    return (int16_t)fh_runner_ticks(&search->runner, draw(search, 0, most_seconds));
}

static void add_dashes(fh_level_search *search, fh_attempt *attempt) {
    const fh_settings *settings = search->runner.settings;
    if (settings->dash_time > 0) {
        attempt->dash_at = draw_ticks(search, 0.7F);
        attempt->dashes = (int16_t)(1 + fh_random_below(&search->random, MOST_DASHES));
    }
}

fh_attempt fh_choose_walk(const fh_graph_node *node, int direction) {
    return (fh_attempt){node->cell.width * (direction % 2 ? 1.414F : 1),
                        .yaw = (int16_t)(45 * direction - 180)};
}

fh_attempt fh_choose_crawl(const fh_graph_node *node, int direction) {
    fh_attempt attempt = fh_choose_walk(node, direction);
    attempt.crouch = true;
    return attempt;
}

/* A late jump finds the pawn facing the wall, to mantle from the ground. */
fh_attempt fh_choose_climb(fh_level_search *search, const fh_graph_node *node, int direction) {
    fh_attempt attempt = fh_choose_walk(node, direction);
    attempt.distance += search->grid.width;
    attempt.jump_at = draw_ticks(search, 0.4F);
    attempt.brakes = true;
    return attempt;
}

static fh_attempt aimed(fh_vec3 way) {
    return (fh_attempt){fh_max(fh_length(way), 0.1F), .yaw = (int16_t)roundf(fh_yaw_of(way)),
                        .pitch = (int16_t)roundf(fh_atan2(way.y, fh_length(fh_flat(way)))),
                        .brakes = true};
}

/* Looks for ground to land on, at most `spread` degrees off a yaw. Another height is the likelier
 * to be new, so it ends the looking. */
static bool find_landing(fh_level_search *search, const fh_graph_node *node, float yaw,
                         float spread, fh_vec3 *way) {
    const fh_settings *settings = search->runner.settings;
    const float above = settings->mantle_max_height + settings->step_height;
    const float reach =
        settings->max_speed * 1.5F + (settings->dash_time > 0 ? settings->dash_speed : 0);
    bool is_found = false;
    for (int i = 0; i < LANDING_SAMPLES; i++) {
        float share = draw(search, 0.2F, 1);
        fh_vec3 offset = fh_vec(0, above * draw(search, 0.3F, 1), -reach * share * share);
        offset = fh_turn(offset, yaw + draw(search, -spread, spread));
        fh_hit ground;
        if (fh_world_ray(search->runner.world, fh_point_offset(node->position, offset),
                         fh_vec(0, -DEEPEST_LANDING, 0), (uint32_t)settings->layers, &ground) &&
            ground.normal.y >= fh_cos(settings->max_slope)) {
            is_found = true;
            *way = fh_between(node->position, ground.point);
            if (fabsf(way->y) > settings->step_height) {
                break;
            }
        }
    }
    return is_found;
}

static fh_attempt leap_to(fh_level_search *search, fh_vec3 way) {
    fh_attempt attempt = aimed(fh_flat(way));
    attempt.jump_at = way.y < 0 && chance(search, 0.5F) ? 0 : FH_JUMP_AT_EDGE;
    if (way.y > search->runner.settings->step_height && chance(search, 0.5F)) {
        attempt.jump_at = draw_ticks(search, 0.3F);
    }
    if (attempt.distance > search->runner.settings->max_speed) {
        add_dashes(search, &attempt);
        attempt.dashes = MOST_DASHES;
    }
    return attempt;
}

fh_attempt fh_choose_leap(fh_level_search *search, const fh_graph_node *node, int direction) {
    fh_attempt attempt = fh_choose_walk(node, direction);
    fh_vec3 way;
    if (find_landing(search, node, attempt.yaw, 45, &way)) {
        return leap_to(search, way);
    }
    attempt.distance = search->grid.width * draw(search, 2, 12);
    attempt.jump_at = FH_JUMP_AT_EDGE;
    return attempt;
}

/* Any jumps, dashes, crouching and buttons. */
static void add_presses(fh_level_search *search, fh_attempt *attempt) {
    if (chance(search, 0.75F)) {
        attempt->jump_at =
            (int16_t)(chance(search, 0.4F) ? FH_JUMP_AT_EDGE : draw_ticks(search, 0.5F));
    }
    if (chance(search, 0.4F)) {
        add_dashes(search, attempt);
    }
    attempt->crouch = chance(search, 0.1F);
    if (search->runner.button_count > 0 && chance(search, 0.5F)) {
        attempt->button =
            (uint8_t)(1 + fh_random_below(&search->random, search->runner.button_count));
        attempt->button_at = (int16_t)(chance(search, 0.5F) ? 1 : draw_ticks(search, 0.7F));
    }
}

fh_attempt fh_choose_toward(fh_level_search *search, const fh_graph_node *node, fh_point target) {
    fh_attempt attempt = aimed(fh_between(node->position, target));
    add_presses(search, &attempt);
    if (attempt.distance > search->runner.settings->max_speed && chance(search, 0.5F)) {
        add_dashes(search, &attempt);
    }
    return attempt;
}

/* One of those that come within reach, or NULL. */
static const fh_solid_range *draw_range(fh_level_search *search, const fh_graph_node *node) {
    const fh_solid_range *ranges = search->grid.ranges.items, *drawn = NULL;
    fh_box near =
        fh_box_around(node->position, fh_vec(BOARDING_REACH, BOARDING_REACH, BOARDING_REACH));
    int seen = 0;
    for (int i = 0; i < search->grid.ranges.count; i++) {
        if (fh_boxes_touch(ranges[i].box, near) && fh_random_below(&search->random, ++seen) == 0) {
            drawn = &ranges[i];
        }
    }
    return drawn;
}

/* To a point on the top of the solid's box, as the world stands. */
static fh_vec3 way_onto(fh_level_search *search, const fh_graph_node *node, fh_solid_id solid) {
    fh_box box = fh_moving_platform(search->runner.world, solid)->bounds[FH_TICK_START];
    fh_vec3 low = fh_between(node->position, box.low), high = fh_between(node->position, box.high);
    float x = draw(search, low.x, high.x);
    float z = draw(search, low.z, high.z);
    return fh_vec(x, high.y, z);
}

bool fh_choose_boarding(fh_level_search *search, const fh_graph_node *node, fh_attempt *attempt) {
    const fh_solid_range *range = draw_range(search, node);
    if (!range) {
        return false;
    }
    fh_runner *runner = &search->runner;
    fh_runner_restore(runner, node->saved);
    const fh_tick now = fh_world_tick(runner->world);
    const int travel_ticks = fh_runner_ticks(runner, 0.5F);
    float least = INFINITY;
    for (int i = 1; i <= BOARDING_SAMPLES; i++) {
        float share = (float)i / BOARDING_SAMPLES;
        int16_t wait = draw_ticks(search, FH_MOTION_SECONDS * share * share);
        fh_world_seek(runner->world, now + (fh_tick)(wait + travel_ticks));
        fh_vec3 way = way_onto(search, node, range->solid);
        /* A long wait costs steps, so it has to bring the solid clearly nearer. */
        float cost = fh_length(way) + fabsf(way.y) + 0.2F * (float)wait / FH_DEFAULT_TICK_RATE;
        if (cost < least) {
            least = cost;
            *attempt = aimed(way);
            attempt->wait = wait;
        }
    }
    attempt->uses = fh_world_form(runner->world, range->solid, NULL)->door != NULL;
    if (chance(search, 0.6F)) {
        attempt->jump_at =
            (int16_t)(chance(search, 0.5F) ? FH_JUMP_AT_EDGE : draw_ticks(search, 0.3F));
    }
    return true;
}

fh_attempt fh_choose_run(fh_level_search *search, const fh_graph_node *node, bool is_for_door) {
    const fh_runner *runner = &search->runner;
    fh_vec3 way = fh_turn(fh_vec(0, 0, -runner->settings->max_speed), draw(search, -180, 180));
    for (int i = 0, seen = 0; is_for_door && i < runner->doors.count; i++) {
        if (node->doors >> i % 64 & 1 && fh_random_below(&search->random, ++seen) == 0) {
            way = fh_flat(fh_between(node->position, runner->doors.items[i].drive.from.position));
            way = fh_add_scaled(way, fh_unit(way), search->grid.width);
        }
    }
    fh_attempt attempt = aimed(way);
    if (runner->settings->dash_time > 0) {
        attempt.dash_at = 1;
        attempt.dashes = INT16_MAX;
    }
    return attempt;
}

fh_attempt fh_choose_random(fh_level_search *search, const fh_graph_node *node) {
    fh_attempt attempt = {0};
    if (chance(search, 0.15F) && fh_choose_boarding(search, node, &attempt)) {
        return attempt;
    }
    fh_vec3 way;
    if (chance(search, 0.25F) && find_landing(search, node, 0, 180, &way)) {
        return leap_to(search, way);
    }
    float length = draw(search, 0.5F, 5);
    attempt.distance = search->grid.width * length * length;
    attempt.yaw = (int16_t)draw(search, -180, 180);
    attempt.pitch = (int16_t)(chance(search, 0.5F) ? 0 : draw(search, -80, 80));
    attempt.brakes = chance(search, 0.5F);
    if (chance(search, 0.3F)) {
        attempt.turn = (int16_t)draw(search, -180, 180);
        attempt.turn_at = draw_ticks(search, 0.9F);
    }
    add_presses(search, &attempt);
    attempt.distance *= attempt.dashes > 1 ? 2 : 1;
    /* Something that moves may be in the way, and later not. */
    if (draw_range(search, node) && chance(search, 0.3F)) {
        attempt.wait = draw_ticks(search, 6);
    }
    return attempt;
}
