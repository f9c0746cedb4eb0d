#include "client/bot/drive.h"

#include "shared/schema/state.h"

#define FARTHEST_TARGET 25.0F
#define HIGHEST_TARGET 6.0F /* above the ground, for what flies */
#define DEEPEST_GROUND 15.0F
#define ARRIVED 3.0F
#define FULL_LOCK 30.0F   /* degrees off its course */
#define BRAKING 6.0F      /* that it counts on, in metres a second squared */
#define PARKING_TIME 2.0F /* at most */
#define STANDING_SPEED 0.5F
#define SECONDS_BETWEEN_PRESSES 6.0F

enum { TARGET_LOOKS = 8 };

static float draw(fh_random *random, float low, float high) {
    return (float)fh_random_between(random, low, high);
}

fh_bot_driver fh_bot_driver_from(fh_random *random) {
    fh_bot_driver driver = {draw(random, 4, 15)};
    driver.parks = fh_random_below(random, 4) > 0;
    return driver;
}

static bool find_ground(const fh_pawn *pawn, fh_vec3 offset, fh_hit *ground) {
    offset.y = pawn->height;
    return fh_world_ray(pawn->world, fh_point_offset(pawn->position, offset),
                        fh_vec(0, -DEEPEST_GROUND, 0), FH_ALL_LAYERS, ground);
}

/* A place over ground and in its area. It does not mind what is in the way. */
static void choose_target(fh_bot_driver *driver, const fh_pawn *pawn, fh_bot_area area,
                          fh_random *random) {
    driver->target = area.radius > 0 ? area.centre : fh_world_spawn(pawn->world, 0).position;
    driver->target_time = draw(random, 2, 5);
    driver->throttle = fh_min(draw(random, 0.3F, 1.3F), 1);
    area.radius *= 0.7F; /* it needs room to turn */
    for (int look = 0; look < TARGET_LOOKS; look++) {
        fh_vec3 offset = fh_vec(0, 0, draw(random, 2 * ARRIVED, FARTHEST_TARGET));
        fh_hit ground;
        if (find_ground(pawn, fh_turn(offset, draw(random, -180, 180)), &ground) &&
            fh_bot_area_holds(area, ground.point)) {
            driver->target =
                fh_point_offset(ground.point, fh_vec(0, draw(random, 0, HIGHEST_TARGET), 0));
            return;
        }
    }
}

/* Whether it would not stop before a long drop, or the edge of its area. */
static bool is_too_fast(const fh_pawn *pawn, fh_bot_area area, fh_vec3 velocity) {
    const float speed = fh_length(velocity);
    const fh_vec3 ahead = fh_scale(velocity, speed / (2 * BRAKING) + 0.3F);
    return speed > 3 && (!find_ground(pawn, ahead, NULL) ||
                         (fh_dot(velocity, fh_between(area.centre, pawn->position)) > 0 &&
                          !fh_bot_area_holds(area, fh_point_offset(pawn->position, ahead))));
}

fh_input fh_bot_drive(fh_bot_driver *driver, const fh_pawn *pawn, fh_bot_area area,
                      fh_random *random, float seconds) {
    fh_body_info body;
    if (!fh_world_body(pawn->world, fh_body_of_solid(pawn->state->core.base), &body)) {
        return (fh_input){0};
    }
    const bool is_standing = fh_length(body.velocity) < STANDING_SPEED;
    driver->trip_time -= seconds;
    driver->target_time -= seconds;
    driver->reverse_time -= seconds;
    if (driver->trip_time <= 0) {
        return (fh_input){.view_yaw = pawn->yaw,
                          .crouch = true,
                          .use =
                              !driver->parks || is_standing || driver->trip_time < -PARKING_TIME};
    }
    if (driver->target_time <= 0 ||
        fh_length(fh_flat(fh_between(pawn->position, driver->target))) < ARRIVED) {
        choose_target(driver, pawn, area, random);
    }
    driver->blocked_for = is_standing ? driver->blocked_for + seconds : 0;
    if (driver->blocked_for > 0.7F) {
        driver->blocked_for = 0;
        driver->reverse_time = driver->reverse_time > 0 ? 0 : draw(random, 0.8F, 1.5F);
    }

    const fh_vec3 way = fh_between(pawn->position, driver->target);
    fh_input input = {.gamepad = true,
                      .view_yaw = fh_yaw_of(way),
                      .view_pitch = fh_atan2(way.y, fh_length(fh_flat(way)))};
    const float lock = fh_clamp(fh_wrap_degrees(pawn->yaw - input.view_yaw) / FULL_LOCK, -1, 1);
    if (!is_too_fast(pawn, area, fh_flat(body.velocity))) {
        input.move = fh_scale(fh_unit(fh_vec(lock, 0, -1)),
                              driver->reverse_time > 0 ? -driver->throttle : driver->throttle);
    } else {
        input.crouch = true;
    }
    input.jump = draw(random, 0, SECONDS_BETWEEN_PRESSES) < seconds;
    input.dash = draw(random, 0, 2 * SECONDS_BETWEEN_PRESSES) < seconds;
    return input;
}
