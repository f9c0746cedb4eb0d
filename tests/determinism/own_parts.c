#include "tests/determinism/own_parts.h"

#include <foothold/game.h>

static const fh_vec3 roll_samples[] = {
    {0, 0, 0}, {0.1F, 0.3F, -0.7F}, {0.45F, 0.9F, -1.9F}, {0.3F, 0.2F, -2.8F}, {0, 0, -3.1F}};
static const float roll_yaws[] = {0, 7, 19, 41, 47};
static const fh_curve roll = {"roll", roll_samples, roll_yaws, FH_COUNT(roll_samples)};

static const fh_vec3 heave_samples[] = {{0, 0, 0}, {0, 0.7F, 0}, {0.3F, 1, 0}, {1, 1, 0}};
static const fh_curve heave = {"heave", heave_samples, NULL, FH_COUNT(heave_samples)};

static const fh_setting ice_settings[] = {
    {"acceleration", "3.7"}, {"deceleration", "0.9"}, {"max_speed", "9.1"}};
static const fh_preset ice = {"ice", ice_settings, FH_COUNT(ice_settings)};

static const fh_modifier tag_carriers[] = {{"skim", .tags = {&fh_tag_no_landing}},
                                           {"rooted", .tags = {&fh_tag_skip_root_motion}},
                                           {"heavy", .tags = {&fh_tag_skip_vertical_root_motion}}};

/* The built-in state is rounded, which hides most differences in the last bit. This keeps them. */
typedef struct raw_bits {
    fh_vec3 wish, turn, velocity, floor_normal;
    float floor_fraction, trigonometry;
} raw_bits;

static const fh_field raw_fields[] = {{FH_FIELD(raw_bits, wish, FH_FIELD_VEC3)},
                                      {FH_FIELD(raw_bits, turn, FH_FIELD_VEC3)},
                                      {FH_FIELD(raw_bits, velocity, FH_FIELD_VEC3)},
                                      {FH_FIELD(raw_bits, floor_normal, FH_FIELD_VEC3)},
                                      {FH_FIELD(raw_bits, floor_fraction, FH_FIELD_FLOAT)},
                                      {FH_FIELD(raw_bits, trigonometry, FH_FIELD_FLOAT)}};
static const fh_block raw_block = {"raw", FH_TABLE(raw_bits, raw_fields)};

static void keep_raw_bits(fh_step *step, fh_wish *wish) {
    raw_bits *raw = fh_step_block(step, &raw_block);
    raw->wish = fh_add(wish->velocity, wish->drift);
    raw->turn = wish->turn;
    raw->velocity = fh_step_velocity(step);
    fh_hit hit;
    if (fh_step_sweep(step, fh_step_capsule(step), fh_vec(0.37F, -1.3F, -0.21F), 1, &hit)) {
        raw->floor_normal = hit.normal;
        raw->floor_fraction = hit.fraction;
    }
    float angle = fh_step_random(step) * 1440 - 720;
    raw->trigonometry = fh_atan2(fh_sin(angle), fh_cos(angle * 0.7F));
}

static const fh_adjuster raw_keeper = {"raw_keeper", keep_raw_bits};

/* It bounces off solids and pawns, and keeps every bit of its velocity. It gives no order, so that
 * the scripts go as they would without it. */
typedef struct pebble {
    fh_point position;
    fh_vec3 velocity;
    int32_t age, near;
} pebble;

static bool bounce(fh_object_step *step, void *data) {
    pebble *own = data;
    own->velocity.y -= 9.8F * step->seconds;
    fh_cast way = {own->position, fh_scale(own->velocity, step->seconds), 0.1F,
                   .layers = FH_ALL_LAYERS};
    fh_cast_hit first = {.hit.fraction = 1};
    if (fh_object_cast(step, &way, &first)) {
        fh_vec3 normal = first.hit.normal;
        own->velocity = fh_add_scaled(own->velocity, normal, -1.7F * fh_dot(own->velocity, normal));
    }
    own->position = fh_point_offset(way.from, fh_scale(way.travel, 0.9F * first.hit.fraction));
    own->near = fh_object_overlap(step, (fh_capsule){own->position, 1}, &(fh_touched_pawn){0}, 1);
    return ++own->age < 100;
}

static const fh_field pebble_fields[] = {{FH_FIELD(pebble, position, FH_FIELD_POINT)},
                                         {FH_FIELD(pebble, velocity, FH_FIELD_VEC3)},
                                         {FH_FIELD(pebble, age, FH_FIELD_INT)},
                                         {FH_FIELD(pebble, near, FH_FIELD_INT)}};
static const fh_object_type pebble_type = {"pebble", FH_TABLE(pebble, pebble_fields),
                                           .step = bounce};
static const fh_event_type dropped = {"dropped"};

static void drop_pebble(fh_step *step) {
    if (fh_step_tick(step) % 400 == 7) {
        pebble made = {fh_point_offset(fh_step_position(step), fh_vec(0.13F, 2.3F, -0.07F)),
                       fh_step_velocity(step)};
        fh_step_spawn(step, &pebble_type, &made, &dropped);
    }
}

static const fh_adjuster dropper = {"dropper", .after = drop_pebble};

fh_rules *own_rules_create(fh_error *error) {
    fh_rules *rules = fh_rules_create(error);
    bool is_whole = rules && fh_rules_add_curve(rules, &roll, error) &&
                    fh_rules_add_curve(rules, &heave, error) &&
                    fh_rules_add_preset(rules, &ice, error) &&
                    fh_rules_add_state(rules, &raw_block, error) &&
                    fh_rules_add_adjuster(rules, &raw_keeper, error) &&
                    fh_rules_add_event(rules, &dropped, error) &&
                    fh_rules_add_object(rules, &pebble_type, error) &&
                    fh_rules_add_adjuster(rules, &dropper, error);
    for (int i = 0; is_whole && i < FH_COUNT(tag_carriers); i++) {
        is_whole = fh_rules_add_modifier(rules, &tag_carriers[i], error);
    }
    if (!is_whole) {
        fh_rules_destroy(rules);
        return NULL;
    }
    return rules;
}
