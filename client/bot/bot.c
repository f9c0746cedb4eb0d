#include "client/bot/bot.h"

#include "shared/schema/state.h"

#include <foothold/parts.h>

#define BOT_STREAM 0xB07000000U
#define SECONDS_BETWEEN_JUMPS 5.0F /* besides those that a wall or a ledge calls for */
#define SECONDS_BETWEEN_DASHES 12.0F
#define SECONDS_BETWEEN_CROUCHES 15.0F
#define SECONDS_BETWEEN_USES 1.0F /* at least, so that a second press does not undo the first */
#define LEAST_WARP 5.0F
#define HAND_TURN_RATE 540.0F
#define DEEPEST_WILLING_DROP 8.0F

fh_bot fh_bot_from(uint64_t seed, uint32_t player) {
    return (fh_bot){.may_press = true, .random = fh_random_from(seed, BOT_STREAM + player)};
}

static float draw(fh_bot *bot, float low, float high) {
    return (float)fh_random_between(&bot->random, low, high);
}

static bool happens(fh_bot *bot, float seconds, float mean_interval) {
    return draw(bot, 0, mean_interval) < seconds;
}

static void begin_goal(fh_bot *bot, const fh_pawn *pawn) {
    bot->goal = fh_goal_choose(pawn, bot->area, &bot->random);
    int hand = fh_random_below(&bot->random, 6);
    bot->device = hand == 0 ? FH_BOT_MOUSE : FH_BOT_KEYS;
    if (hand == 1 && bot->goal.kind != FH_GOAL_GUIDE) {
        bot->device = FH_BOT_STICK;
    }
    bot->stick_tilt = fh_min(draw(bot, 0.4F, 1.4F), 1);
    bot->view_pitch = pawn->mode == &fh_mode_walking ? 0 : draw(bot, -40, 40);
}

static void carry_on(fh_bot *bot, fh_goal_kind kind, fh_vec3 direction, float seconds) {
    bot->goal = (fh_bot_goal){.kind = kind, .direction = direction, .seconds_left = seconds};
}

static void follow_target(fh_bot_goal *goal, const fh_world *world) {
    fh_solid_info platform;
    fh_body_info body;
    if (!fh_body_of_solid(goal->solid)) {
        if (goal->kind == FH_GOAL_PLATFORM && fh_world_solid(world, goal->solid, &platform)) {
            goal->target = platform.position;
        }
    } else if (fh_world_body(world, fh_body_of_solid(goal->solid), &body) &&
               (goal->kind != FH_GOAL_USE || !body.driver)) {
        goal->target = body.position;
    } else {
        goal->seconds_left = 0;
    }
}

/* What it can use is not always what it came for, but it will do. */
static void use_when_near(fh_bot *bot, const fh_pawn *pawn, fh_input *presses) {
    fh_solid_id usable = bot->use_rest_time > 0 ? 0 : fh_pawn_usable(pawn);
    presses->use = usable != 0;
    if (usable && !fh_body_of_solid(usable)) {
        bot->goal = fh_goal_through_door(pawn, usable);
    }
}

/* Returns the way to go, or zero to stand, and turns a goal that has arrived into its sequel. */
static fh_vec3 pursue(fh_bot *bot, const fh_pawn *pawn, fh_input *presses) {
    fh_bot_goal *goal = &bot->goal;
    follow_target(goal, pawn->world);
    fh_vec3 offset = fh_between(pawn->position, goal->target);
    float distance = fh_length(fh_flat(offset));
    switch (goal->kind) {
    case FH_GOAL_REST:
    case FH_GOAL_ROAM:
        return goal->direction;
    case FH_GOAL_LEDGE:
        /* Some jump early, to catch the ledge from the air. */
        if (distance < 0.7F || (distance < 2.5F && fh_random_below(&bot->random, 40) == 0)) {
            presses->jump = true;
            carry_on(bot, FH_GOAL_ROAM, goal->direction, 1.2F);
        }
        break;
    case FH_GOAL_GUIDE:
        if (distance < 0.6F) {
            carry_on(bot, FH_GOAL_ROAM, goal->direction, draw(bot, 1.5F, 4));
        }
        break;
    case FH_GOAL_PLATFORM:
        if (pawn->state->core.base == goal->solid && distance < 1) {
            carry_on(bot, FH_GOAL_REST, fh_vec(0, 0, 0), draw(bot, 1, 5));
        } else if (fh_body_of_solid(goal->solid)) {
            presses->jump |= distance < 2 && offset.y > 0; /* or it would push it away */
        } else if (distance < 3 && offset.y > 1) {
            return fh_vec(0, 0, 0); /* it has to come down first */
        }
        break;
    case FH_GOAL_WATER:
        if (distance < 1 || pawn->mode == &fh_mode_swimming) {
            bot->view_pitch = draw(bot, -50, 30);
            carry_on(bot, FH_GOAL_ROAM, fh_flat(offset), draw(bot, 1, 3));
        }
        break;
    case FH_GOAL_VOLUME:
        if (distance < 0.5F && goal->solid) {
            *goal = fh_goal_through_door(pawn, goal->solid);
        } else if (distance < 0.5F) {
            carry_on(bot, FH_GOAL_ROAM, fh_flat(offset), draw(bot, 0.5F, 2));
        } else if (fh_length(fh_between(bot->last_position, pawn->position)) > LEAST_WARP) {
            goal->seconds_left = 0; /* it was a teleporter, or deadly */
        }
        break;
    case FH_GOAL_USE:
        if (distance < 5) {
            use_when_near(bot, pawn, presses);
        }
        break;
    case FH_GOAL_PUSH:
        break;
    }
    return fh_flat(offset);
}

static void take_detour(fh_bot *bot, float least_turn, float most_turn) {
    float side = fh_random_below(&bot->random, 2) ? 1 : -1;
    bot->detour_heading = fh_wrap_degrees(bot->heading + side * draw(bot, least_turn, most_turn));
    bot->detour_time = draw(bot, 0.3F, 1);
    if (bot->goal.kind == FH_GOAL_ROAM) {
        bot->goal.direction = fh_turn(fh_vec(0, 0, -1), bot->detour_heading);
    }
}

/* Against an obstacle it tries over, then under, then around. */
static void handle_obstacle(fh_bot *bot, const fh_pawn *pawn, float seconds, bool *jump) {
    float moved = fh_length(fh_flat(fh_between(bot->last_position, pawn->position)));
    bool is_pushing = bot->goal.kind == FH_GOAL_PUSH &&
                      fh_length(fh_between(pawn->position, bot->goal.target)) < 3;
    bool blocked = moved < 0.8F * seconds && pawn->mode != &fh_mode_mantling && !is_pushing;
    bot->blocked_for = blocked ? bot->blocked_for + seconds : 0;
    *jump = *jump || bot->blocked_for > 0.15F;
    if (bot->blocked_for > 0.6F) {
        bot->blocked_for = 0;
        if (fh_random_below(&bot->random, 5) == 0) {
            bot->crouch_time = 1.5F;
        } else {
            take_detour(bot, 70, 180);
        }
    }
}

/* It usually turns back from a long fall. */
static void mind_the_edge(fh_bot *bot, const fh_pawn *pawn) {
    if (bot->look_time > 0 || pawn->mode != &fh_mode_walking) {
        return;
    }
    bot->look_time = 0.1F;
    fh_point eye = fh_point_offset(pawn->position, fh_vec(0, pawn->height * 0.9F, 0));
    fh_vec3 ahead = fh_turn(fh_vec(0, 0, -1.5F), bot->heading);
    fh_vec3 down = fh_vec(0, -DEEPEST_WILLING_DROP, 0);
    if (!fh_world_ray(pawn->world, fh_point_offset(eye, ahead), down, FH_ALL_LAYERS, NULL) &&
        !fh_world_ray(pawn->world, eye, ahead, FH_ALL_LAYERS, NULL) && bot->detour_time <= 0) {
        take_detour(bot, 110, 180);
    }
}

static fh_input steer(fh_bot *bot, float wanted, float seconds) {
    fh_input input = {.view_pitch = bot->view_pitch};
    float turn = fh_wrap_degrees(wanted - bot->heading);
    if (bot->device != FH_BOT_KEYS) {
        turn = fh_clamp(turn, -HAND_TURN_RATE * seconds, HAND_TURN_RATE * seconds);
        turn += draw(bot, -20, 20) * seconds; /* no hand is steady */
    }
    bot->heading = fh_wrap_degrees(bot->heading + turn);
    if (bot->device == FH_BOT_MOUSE) {
        input.view_yaw = bot->heading;
        input.move = fh_direction_vector(1);
    } else if (bot->device == FH_BOT_STICK) {
        input.gamepad = true;
        input.move = fh_turn(fh_vec(0, 0, -bot->stick_tilt), bot->heading);
    } else {
        int key = fh_direction_of_yaw(bot->heading, 0);
        if (key != bot->key && bot->key_time <= 0) {
            bot->key = key;
            bot->key_time = draw(bot, 0.1F, 0.3F);
        }
        input.move = fh_direction_vector(bot->key);
    }
    return input;
}

static void count_down(fh_bot *bot, float seconds) {
    float *timers[] = {&bot->goal.seconds_left, &bot->detour_time, &bot->key_time,
                       &bot->look_time,         &bot->crouch_time, &bot->jump_rest_time,
                       &bot->use_rest_time};
    for (int i = 0; i < FH_COUNT(timers); i++) {
        *timers[i] = fh_max(*timers[i] - seconds, 0);
    }
}

static fh_input walk(fh_bot *bot, const fh_pawn *pawn, float seconds) {
    if (bot->goal.seconds_left <= 0) {
        begin_goal(bot, pawn);
    }
    fh_input presses = {.jump = happens(bot, seconds, SECONDS_BETWEEN_JUMPS)};
    fh_vec3 way = pursue(bot, pawn, &presses);
    fh_input input = {0};
    if (!fh_is_zero(way)) {
        handle_obstacle(bot, pawn, seconds, &presses.jump);
        mind_the_edge(bot, pawn);
        input = steer(bot, bot->detour_time > 0 ? bot->detour_heading : fh_yaw_of(way), seconds);
    }
    if (happens(bot, seconds, SECONDS_BETWEEN_CROUCHES)) {
        bot->crouch_time = draw(bot, 0.3F, 1.5F);
    }
    input.crouch = bot->crouch_time > 0;
    input.dash = happens(bot, seconds, SECONDS_BETWEEN_DASHES);
    input.jump = presses.jump;
    input.use = presses.use;
    return input;
}

/* Mostly to the top, and on for a few steps. */
static fh_input climb(fh_bot *bot, const fh_pawn *pawn, float seconds) {
    carry_on(bot, FH_GOAL_ROAM, fh_turn(fh_vec(0, 0, -1), pawn->yaw), 0.4F);
    fh_input input = steer(bot, pawn->yaw, seconds);
    input.jump = happens(bot, seconds, SECONDS_BETWEEN_JUMPS);
    return input;
}

static fh_input drive(fh_bot *bot, const fh_pawn *pawn, float seconds) {
    if (!bot->is_seated) {
        bot->driver = fh_bot_driver_from(&bot->random);
    }
    /* Once it is out it walks away, so that others get a turn. */
    carry_on(bot, FH_GOAL_ROAM, fh_turn(fh_vec(-1, 0, 0), pawn->yaw), 1);
    return fh_bot_drive(&bot->driver, pawn, bot->area, &bot->random, seconds);
}

fh_input fh_bot_play(fh_bot *bot, const fh_pawn *pawn, float seconds) {
    count_down(bot, seconds);
    fh_input input;
    if (pawn->mode == &fh_mode_seated) {
        input = drive(bot, pawn, seconds);
    } else if (pawn->mode == &fh_mode_climbing) {
        input = climb(bot, pawn, seconds);
    } else {
        input = walk(bot, pawn, seconds);
    }
    bot->is_seated = pawn->mode == &fh_mode_seated;
    bot->last_position = pawn->position;

    input.dash = input.dash && bot->may_press;
    input.jump = input.jump && bot->jump_rest_time <= 0 && bot->may_press;
    input.use = input.use && bot->use_rest_time <= 0 && bot->may_press;
    bot->jump_rest_time = input.jump ? 0.4F : bot->jump_rest_time;
    bot->use_rest_time = input.use ? SECONDS_BETWEEN_USES : bot->use_rest_time;
    return input;
}
