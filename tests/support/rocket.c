#include "tests/support/rocket.h"

#include <criterion/criterion.h>

fh_rocket_quirks fh_quirks;

static const fh_field trigger_fields[] = {{FH_FIELD(fh_rocket_trigger, fire, FH_FIELD_PRESS)}};
static const fh_field rocket_fields[] = {
    {FH_FIELD(fh_rocket, position, FH_FIELD_POINT), .flags = FH_FIELD_SHARED, .shared_step = 0.01F},
    {FH_FIELD(fh_rocket, velocity, FH_FIELD_VEC3), .min = -50, .max = 50, .step = 0.01F},
    {FH_FIELD(fh_rocket, ticks_left, FH_FIELD_INT), .max = 500}};
static const fh_field blast_fields[] = {{"position", FH_FIELD_POINT}};

const fh_block fh_rocket_trigger_block = {"trigger", FH_TABLE(fh_rocket_trigger, trigger_fields)};
const fh_event_type fh_rocket_fired = {"fired"};
const fh_event_type fh_rocket_blast = {"blast", .data = FH_TABLE(fh_point, blast_fields)};

static void explode(fh_object_step *step, fh_point at) {
    fh_touched_pawn near[8];
    fh_capsule reach = {fh_point_offset(at, fh_vec(0, -2, 0)), 2};
    float speed = fh_quirks.blast_speed ? fh_quirks.blast_speed(step) : 6;
    for (int i = fh_object_overlap(step, reach, near, FH_COUNT(near)); i-- > 0;) {
        fh_vec3 away = fh_add(fh_between(at, near[i].capsule.position), fh_vec(0, 2, 0));
        fh_impulse impulse = {fh_scale(fh_unit(away), speed), .add = true};
        fh_object_order(step, near[i].pawn, &(fh_order){&fh_effect_launch, .data = &impulse});
    }
    fh_object_emit(step, &fh_rocket_blast, &at);
}

static bool fly(fh_object_step *step, void *data) {
    fh_rocket *rocket = data;
    if (fh_quirks.on_step) {
        fh_quirks.on_step(step, rocket);
    }
    fh_cast cast = {rocket->position, fh_scale(rocket->velocity, step->seconds),
                    .layers = FH_ALL_LAYERS, .ignore = step->owner};
    fh_cast_hit first = {.hit.point = fh_point_offset(cast.from, cast.travel)};
    bool ends = fh_object_cast(step, &cast, &first) || --rocket->ticks_left <= 0;
    rocket->position = first.hit.point;
    if (ends) {
        explode(step, rocket->position);
    }
    return !ends;
}

const fh_object_type fh_rocket_type = {"rocket", FH_TABLE(fh_rocket, rocket_fields), .step = fly};

static void fire(fh_step *step) {
    const fh_rocket_trigger *trigger = fh_step_block(step, &fh_rocket_trigger_block);
    const fh_input *input = fh_step_input(step);
    for (int i = 0; trigger->fire && i <= fh_quirks.extra_spawns; i++) {
        fh_vec3 way = fh_turn(fh_vec(0, fh_sin(input->view_pitch), -fh_cos(input->view_pitch)),
                              input->view_yaw);
        fh_rocket rocket = {fh_point_offset(fh_step_position(step), fh_vec(0, 1.5F, 0)),
                            fh_scale(way, FH_ROCKET_SPEED), FH_ROCKET_TICKS};
        if (fh_quirks.on_fire) {
            fh_quirks.on_fire(&rocket);
        }
        fh_step_spawn(step, &fh_rocket_type, &rocket, &fh_rocket_fired);
    }
}

static const fh_adjuster launcher = {"launcher", .after = fire};

const fh_rules *fh_rocket_rules(void) {
    static fh_rules *rules;
    if (!rules) {
        fh_error error;
        rules = fh_rules_create(&error);
        bool whole = fh_rules_add_input(rules, &fh_rocket_trigger_block, &error) &&
                     fh_rules_add_event(rules, &fh_rocket_fired, &error) &&
                     fh_rules_add_event(rules, &fh_rocket_blast, &error) &&
                     fh_rules_add_object(rules, &fh_rocket_type, &error) &&
                     fh_rules_add_adjuster(rules, &launcher, &error);
        cr_assert(whole, "%s", error.message);
    }
    return rules;
}

fh_rig *fh_rocket_rig(uint64_t seed) {
    fh_rig *rig = fh_rig_create(seed);
    rig->def.rules = fh_rocket_rules();
    return rig;
}

void fh_seat_fire(fh_seat *seat, float yaw, float pitch) {
    seat->input.view_yaw = yaw;
    seat->input.view_pitch = pitch;
    cr_assert(
        fh_client_input_block(seat->client, &fh_rocket_trigger_block, &(fh_rocket_trigger){true}));
}
