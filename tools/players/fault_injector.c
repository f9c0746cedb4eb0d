#include "tools/players/surprise.h"

#include "shared/level/cooked.h"
#include "shared/level/space.h"
#include "shared/schema/registry.h"
#include "shared/world/timeline.h"

#include <stdio.h>

#define SECONDS_BETWEEN_FAULTS 3.0 /* for each player */
#define OWN_NAME "(medley)"        /* of the guide and the platform that it adds */

enum { SOLIDS_TRIED = 64, OWN_LAYER = 1 << 15 /* of its platform */ };

/* One fault, for one player. */
typedef struct fault {
    fh_fault_injector *injector;
    fh_world *world;
    fh_test_player *player;
    bool surprise;
    fh_tick tick, end_tick; /* of a change to the world */
    float seconds;
} fault;

static float draw(fault at, double low, double high) {
    return (float)fh_random_between(&at.injector->random, low, high);
}

static int pick(fault at, int count) {
    return fh_random_below(&at.injector->random, count);
}

static fh_vec3 any_vector(fault at, double longest) {
    fh_vec3 vector = {0};
    vector.y = draw(at, -0.2, 0.5);
    vector.z = 1;
    vector = fh_turn(vector, draw(at, -180, 180));
    return fh_scale(vector, draw(at, 0, longest));
}

static fh_point nearby(fault at) {
    return fh_point_offset(at.player->position, any_vector(at, 6));
}

/* NULL if the game has registered none. */
static const void *any_part(fault at, fh_kind kind) {
    const fh_rules *rules = fh_world_rules(at.world);
    int count = rules->kind_count[kind];
    return count > 0 ? fh_part_at(rules, kind, pick(at, count))->def : NULL;
}

static fh_handle give(fault at, fh_order order) {
    return fh_test_player_order(at.player, &order, at.surprise, NULL);
}

static fh_handle give_move(fault at, const fh_move *move, const void *data) {
    fh_order order = {.move = move, .data = data, .duration = at.seconds};
    order.delay = pick(at, 4) == 0 ? draw(at, 0, 0.5) : 0;
    order.mix = pick(at, 2) ? FH_MIX_DEFAULT : (fh_mix)pick(at, FH_MIX_OVERRIDE_HORIZONTAL + 1);
    order.priority = pick(at, 3) - 1;
    order.finish = (fh_finish)pick(at, FH_FINISH_CLAMP + 1);
    order.finish_velocity = any_vector(at, 4);
    order.finish_speed = draw(at, 0, 6);
    return give(at, order);
}

static bool push(fault at) {
    static const fh_move *const moves[] = {&fh_move_linear, &fh_move_dash, &fh_move_launch};
    fh_linear linear = {any_vector(at, 15)};
    return give_move(at, moves[pick(at, FH_COUNT(moves))], &linear);
}

static bool apply_impulse(fault at) {
    fh_impulse impulse = {any_vector(at, 10)};
    impulse.add = pick(at, 2);
    fh_jump jump = {draw(at, 1, 6)};
    switch (pick(at, 3)) {
    case 0:
        return give(at, (fh_order){&fh_effect_velocity, .data = &impulse});
    case 1:
        return give(at, (fh_order){&fh_effect_jump, .data = &jump, .delay = at.seconds});
    default:
        return give_move(at, &fh_move_jump, &jump);
    }
}

static bool move_to(fault at) {
    fh_journey journey = {nearby(at)};
    journey.arc_height = draw(at, 0, 2);
    return give_move(at, pick(at, 2) ? &fh_move_to : &fh_move_jump_to, &journey);
}

static bool push_radially(fault at) {
    fh_radial radial = {nearby(at), 8};
    radial.speed = draw(at, -8, 12);
    return give_move(at, &fh_move_radial, &radial);
}

static bool walk_stride(fault at) {
    fh_stride stride = {1 + pick(at, 8)};
    stride.distance = pick(at, 2) ? draw(at, 0.5, 4) : 0;
    return give_move(at, &fh_move_stride, &stride);
}

static bool chase(fault at) {
    at.player->chased = &at.injector->players[pick(at, at.injector->player_count)];
    at.player->chase_until = at.end_tick;
    return give_move(at, &fh_move_chase, NULL);
}

static bool follow_curve(fault at) {
    fh_root_motion motion = {any_part(at, FH_KIND_CURVE)};
    motion.warp = pick(at, 2);
    motion.target = nearby(at);
    return motion.curve && give_move(at, &fh_move_root_motion, &motion);
}

static bool modify(fault at) {
    fh_settings_swap swap = {any_part(at, FH_KIND_PRESET)};
    fh_stand_in stand_in = {&fh_mode_falling, &fh_mode_flying};
    fh_order orders[] = {{.modifier = &fh_modifier_stance},
                         {.modifier = &fh_modifier_stand_in, .data = &stand_in},
                         {.modifier = &fh_modifier_settings_swap, .data = &swap}};
    fh_order order = orders[pick(at, swap.preset ? 3 : 2)];
    order.duration = at.seconds;
    return give(at, order);
}

/* The way back goes first, so that a full queue cannot strand the pawn. */
static bool change_mode(fault at) {
    fh_mode_choice away = {pick(at, 2) ? &fh_mode_flying : &fh_mode_planar};
    fh_mode_choice back = {fh_world_settings(at.world, at.player->pawn)->starting_mode};
    fh_order first = {&fh_effect_queue_mode, .data = &away};
    fh_order last = {&fh_effect_queue_mode, .data = &back, .delay = at.seconds};
    if (pick(at, 3) == 0) {
        away.mode = back.mode = &fh_mode_mantling;
        first.effect = &fh_effect_disable_mode;
        last.effect = &fh_effect_enable_mode;
    }
    return give(at, last) && give(at, first);
}

static bool set_for_a_while(fault at, fh_setting setting) {
    return fh_world_set(at.world, at.tick, at.player->pawn, setting, NULL) &&
           fh_world_set(at.world, at.end_tick, at.player->pawn, (fh_setting){setting.name}, NULL);
}

static bool drop_layer(fault at) {
    char mask[16];
    (void)snprintf(mask, sizeof mask, "%d",
                   fh_world_settings(at.world, at.player->pawn)->layers & ~OWN_LAYER);
    return set_for_a_while(at, (fh_setting){"layers", mask});
}

static bool change_setting(fault at) {
    static const fh_setting settings[] = {{"walk_style", "spring"},    {"walk_style", "smoothed"},
                                          {"guide_blend_time", "0.5"}, {"guide_blend_time", "0"},
                                          {"guides", "false"},         {"mantle", "false"},
                                          {"pawn_collision", "false"}, {"gravity", "20"},
                                          {"step_height", "0.1"},      {"max_slope", "30"}};
    return set_for_a_while(at, settings[pick(at, FH_COUNT(settings))]);
}

static bool move_guide(fault at) {
    if (pick(at, 4) == 0) {
        return fh_world_remove_guide(at.world, at.tick, OWN_NAME, NULL);
    }
    fh_shape_def shape = fh_shape_defaults(FH_SHAPE_SPHERE);
    shape.radius = draw(at, 2, 10);
    fh_guide_def guide = fh_guide_defaults();
    guide.name = OWN_NAME;
    fh_dvec_store(fh_dvec_at(nearby(at)), guide.position);
    guide.rotation[1] = draw(at, -180, 180);
    guide.shapes = &shape;
    guide.shape_count = 1;
    return fh_world_put_guide(at.world, at.tick, &guide, NULL);
}

/* Thin and upright. A floor or a tower that came and went could leave a pawn with no way out. */
static bool is_door(const fh_cooked *cooked, const fh_solid *solid) {
    fh_vec3 reach = {0};
    const fh_triangle *triangles = cooked->triangles + solid->first_triangle;
    for (int i = 0; i < 3 * solid->triangle_count; i++) {
        fh_vec3 span = fh_between(triangles[0].corners[0], triangles[i / 3].corners[i % 3]);
        reach.x = fh_max(reach.x, fabsf(span.x));
        reach.z = fh_max(reach.z, fabsf(span.z));
    }
    return fh_min(reach.x, reach.z) < 0.5F;
}

static bool open_door(fault at) {
    const fh_cooked *cooked = fh_level_cooked(fh_world_level(at.world));
    int first = pick(at, cooked->solid_count);
    for (int i = 0; i < SOLIDS_TRIED && at.tick > at.injector->solids_rest_until; i++) {
        const fh_solid *solid = &cooked->solids[(first + i) % cooked->solid_count];
        const char *name = solid->label.name;
        if (*name && solid->enabled && is_door(cooked, solid)) {
            at.injector->solids_rest_until = at.end_tick;
            return fh_world_switch_solid(at.world, at.tick, name, false, NULL) &&
                   fh_world_switch_solid(at.world, at.end_tick, name, true, NULL);
        }
    }
    return false;
}

/* Under a low ceiling, a platform could leave the pawn no place at all. */
static bool has_room_on_platform(fault at) {
    const fh_settings *settings = fh_world_settings(at.world, at.player->pawn);
    const fh_capsule raised = {fh_point_offset(at.player->position, fh_vec(0, 0.06F, 0)),
                               settings->radius, settings->height};
    return !fh_world_overlaps(at.world, raised, (uint32_t)settings->layers & ~(uint32_t)OWN_LAYER);
}

/* It is low enough to step onto, and gets another spin or is put under another pawn each time. */
static bool move_platform(fault at) {
    fh_point feet = at.player->position;
    fh_solid_def platform = fh_solid_defaults(FH_SHAPE_BOX);
    platform.label.name = OWN_NAME;
    platform.layers = OWN_LAYER;
    platform.motion.spin = draw(at, -90, 90);
    if (at.tick <= at.injector->solids_rest_until || !has_room_on_platform(at)) {
        return false;
    }
    at.injector->solids_rest_until = at.tick;
    if (fh_world_find_solid(at.world, OWN_NAME)) {
        return pick(at, 2)
                   ? fh_world_move_solid(at.world, at.tick, OWN_NAME, &platform.motion, NULL)
                   : fh_world_send_solid(at.world, at.tick, OWN_NAME, feet, 0, NULL);
    }
    platform.shape.size[0] = platform.shape.size[2] = 3;
    platform.shape.size[1] = 0.1;
    fh_dvec_store(fh_dvec_at(feet), platform.shape.position);
    return fh_world_add_solid(at.world, at.tick, &platform, NULL);
}

static void update_target(fh_test_player *player, fh_tick now) {
    if (player->chased) {
        bool chasing = now < player->chase_until;
        player->backend.target(player->backend.user, player->index,
                               chasing ? &player->chased->position : NULL);
        player->chased = chasing ? player->chased : NULL;
    }
}

void fh_fault_injector_update(fh_fault_injector *injector, fh_world *world, fh_tick safe_tick) {
    static bool (*const faults[])(fault) = {
        push,       apply_impulse, move_to,       push_radially,  walk_stride,
        chase,      modify,        follow_curve,  change_setting, change_mode,
        move_guide, open_door,     move_platform, drop_layer};
    float tick_rate = (float)fh_world_tick_rate(world);
    for (int i = 0; i < injector->player_count; i++) {
        fault at = {injector, world, &injector->players[i]};
        if (at.player->pawn && draw(at, 0, SECONDS_BETWEEN_FAULTS * tick_rate) < 1) {
            at.surprise = pick(at, 2);
            at.seconds = draw(at, 0.1, 1.5);
            at.tick = at.surprise ? fh_world_tick(world) : safe_tick;
            at.end_tick = at.tick + (fh_tick)(at.seconds * tick_rate);
            injector->count += faults[pick(at, FH_COUNT(faults))](at);
        }
        update_target(at.player, fh_world_tick(world));
    }
}
