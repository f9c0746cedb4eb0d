/* Starting a mantle, and the mode that carries the pawn up. */
#include "shared/mover/mantle/mantle.h"

#include "shared/mover/context.h"

/* The pawn brings at most this much of its speed into the blend-in. */
#define MOST_ENTRY_SPEED 6.0F
/* Further than this from its curve, the pawn's way is blocked. */
#define MOST_LAG 0.2F
#define MOST_LAG_AT_END 0.06F

/* Places and angles are in the solid's own frame, so the pawn follows a slow platform. */
typedef struct plan {
    fh_point from, to;
    float from_yaw, to_yaw;
    fh_vec3 entry_velocity;
    int32_t solid;
    float seconds;
    float elapsed;
} plan;

static const fh_field plan_fields[] = {
    {FH_FIELD(plan, from, FH_FIELD_POINT)},
    {FH_FIELD(plan, to, FH_FIELD_POINT)},
    {FH_FIELD(plan, from_yaw, FH_FIELD_ANGLE)},
    {FH_FIELD(plan, to_yaw, FH_FIELD_ANGLE)},
    {FH_FIELD(plan, entry_velocity, FH_FIELD_VEC3), .min = -7, .max = 7, .step = 1.0F / 16},
    {FH_FIELD(plan, solid, FH_FIELD_INT), .max = FH_LAST_SOLID_ID},
    {FH_FIELD(plan, seconds, FH_FIELD_FLOAT), .max = 31, .step = 1.0F / 1920},
    {FH_FIELD(plan, elapsed, FH_FIELD_FLOAT), .max = 31, .step = 1.0F / 1920},
};

const fh_block fh_mantle_plan_block = {"mantle_plan", FH_TABLE(plan, plan_fields)};

static const char *const kinds[] = {"none", "low", "high", "falling_catch", NULL};

static const fh_field mantle_fields[] = {
    {FH_FIELD(fh_mantle, kind, FH_FIELD_CHOICE), .choices = kinds, .flags = FH_FIELD_SHARED},
    {FH_FIELD(fh_mantle, progress, FH_FIELD_FLOAT), .max = 1, .step = 1.0F / 1024,
     .flags = FH_FIELD_SHARED, .shared_step = 1.0F / 64},
};

const fh_block fh_mantle_block = {"mantle", FH_TABLE(fh_mantle, mantle_fields)};

static float spun(const fh_step *step, fh_solid_id solid) {
    fh_solid_info info;
    return fh_step_solid(step, solid, &info) ? info.yaw : 0;
}

/* ---- Starting ---- */

static float seconds_for(const fh_settings *settings, float height) {
    float range = fh_max(settings->mantle_max_height - settings->mantle_min_height, 0.01F);
    float share = fh_clamp((height - settings->mantle_min_height) / range, 0, 1);
    return settings->mantle_min_time +
           (settings->mantle_max_time - settings->mantle_min_time) * share;
}

/* A rider's velocity is relative to its base, and that of a pawn in the air is not. */
static fh_vec3 velocity_on(const fh_step *step, fh_solid_id solid) {
    fh_point at = fh_step_position(step);
    fh_vec3 velocity =
        fh_add(fh_step_velocity(step), fh_step_solid_velocity(step, step->left_base, at));
    return fh_sub(velocity, fh_step_solid_velocity(step, solid, at));
}

static void make_plan(fh_step *step, const fh_ledge *ledge) {
    const fh_settings *settings = fh_step_settings(step);
    fh_solid_info info;
    fh_solid_id solid = fh_step_solid(step, ledge->solid, &info) && info.moves ? ledge->solid : 0;
    *(plan *)fh_step_block(step, &fh_mantle_plan_block) =
        (plan){.from = fh_step_to_solid(step, solid, fh_step_position(step)),
               .to = fh_step_to_solid(step, solid, ledge->landing),
               .from_yaw = fh_step_orientation(step).y - spun(step, solid),
               .to_yaw = ledge->yaw - spun(step, solid),
               .entry_velocity = fh_limit(velocity_on(step, solid), MOST_ENTRY_SPEED),
               .solid = solid,
               .seconds = seconds_for(settings, ledge->height)};
    fh_mantle *mantle = fh_step_block(step, &fh_mantle_block);
    bool is_high = ledge->height > settings->mantle_high_height + 0.001F;
    *mantle = (fh_mantle){is_high ? FH_MANTLE_HIGH : FH_MANTLE_LOW};
    if (fh_step_has_tag(step, &fh_tag_in_air)) {
        mantle->kind = FH_MANTLE_FALLING_CATCH;
    }
}

static bool wants_ledge(const fh_step *step) {
    const bool jump = step->inputs.input.jump;
    if (fh_is_tagged(step, FH_TAG_FALLING)) {
        return jump || !fh_is_zero(fh_flat(step->intent));
    }
    return jump && (fh_is_tagged(step, FH_TAG_ON_GROUND) || fh_is_tagged(step, FH_TAG_SWIMMING));
}

/* A test that passes always fires, so it may leave its findings behind as the plan. */
static bool finds_ledge(fh_step *step, const fh_wish *wish) {
    (void)wish;
    fh_ledge ledge;
    if (!fh_own_settings(step)->mantle || !wants_ledge(step) ||
        fh_is_tagged(step, FH_TAG_ROOT_MOTION) || fh_find_ledge(step, &ledge)) {
        return false;
    }
    make_plan(step, &ledge);
    fh_step_input(step)->jump = false;
    return true;
}

const fh_transition fh_transition_mantle = {
    .name = "mantle", .to = &fh_mode_mantling, .first_substep_only = true, .test = finds_ledge};

/* ---- Climbing ---- */

static float eased(float share) {
    share = fh_clamp(share, 0, 1);
    return share * share * (3 - 2 * share);
}

/* Horizontal progress as x and vertical as y. Built in, the feet clear the edge before the pawn
 * has moved far enough forward to meet it. */
static fh_vec3 shares_at(const fh_settings *settings, const fh_mantle *mantle) {
    const fh_curve *curves[] = {NULL, settings->mantle_low_curve, settings->mantle_high_curve,
                                settings->mantle_catch_curve};
    const fh_curve *curve = curves[mantle->kind & 3];
    if (curve && mantle->progress < 1) {
        return fh_curve_sample(curve, mantle->progress, NULL);
    }
    return fh_vec(eased(2 * mantle->progress - 1), eased(mantle->progress / 0.65F), 0);
}

static fh_point point_on_curve(const fh_step *step, const plan *climb, const fh_mantle *mantle) {
    const fh_settings *settings = fh_step_settings(step);
    fh_point from = fh_step_from_solid(step, climb->solid, climb->from);
    fh_vec3 way = fh_between(from, fh_step_from_solid(step, climb->solid, climb->to));
    fh_vec3 shares = shares_at(settings, mantle);
    fh_vec3 offset = fh_vec(way.x * shares.x, way.y * shares.y, way.z * shares.x);
    float blend = fh_min(settings->mantle_blend_time, climb->seconds);
    if (climb->elapsed < blend) {
        float fade = 1 - climb->elapsed / blend;
        fh_vec3 carried = fh_scale(climb->entry_velocity, climb->elapsed * fade * fade);
        offset = fh_add(offset, fh_limit(carried, MOST_LAG / 2));
    }
    return fh_point_offset(from, offset);
}

static void turn_to_wall(fh_step *step, const plan *climb, float progress) {
    fh_vec3 orientation = fh_step_orientation(step);
    orientation.y = climb->from_yaw + spun(step, climb->solid) +
                    fh_wrap_degrees(climb->to_yaw - climb->from_yaw) * eased(2 * progress);
    fh_step_set_orientation(step, orientation);
}

static void activate(fh_step *step) {
    const plan *climb = fh_step_block(step, &fh_mantle_plan_block);
    const fh_mantle *mantle = fh_step_block(step, &fh_mantle_block);
    fh_step_set_base(step, climb->solid);
    if (mantle->kind != FH_MANTLE_NONE) {
        fh_step_emit(step, &fh_event_mantle_start, mantle->kind);
    }
}

static void deactivate(fh_step *step) {
    fh_mantle *mantle = fh_step_block(step, &fh_mantle_block);
    if (mantle->kind != FH_MANTLE_NONE) {
        fh_step_emit(step, &fh_event_mantle_end, mantle->progress >= 1);
    }
    *mantle = (fh_mantle){FH_MANTLE_NONE};
    *(plan *)fh_step_block(step, &fh_mantle_plan_block) = (plan){.solid = 0};
}

static float execute(fh_step *step, const fh_wish *wish) {
    (void)wish;
    plan *climb = fh_step_block(step, &fh_mantle_plan_block);
    fh_mantle *mantle = fh_step_block(step, &fh_mantle_block);
    float seconds = fh_step_seconds(step);
    if (mantle->kind == FH_MANTLE_NONE || climb->seconds <= 0) {
        fh_step_switch_mode(step, &fh_mode_falling);
        return seconds;
    }
    climb->elapsed += seconds;
    bool is_last = climb->elapsed > climb->seconds - seconds / 2;
    mantle->progress = is_last ? 1 : climb->elapsed / climb->seconds;
    turn_to_wall(step, climb, mantle->progress);
    fh_point goal = point_on_curve(step, climb, mantle);
    fh_wish along = {fh_scale(fh_between(fh_step_position(step), goal), 1 / seconds)};
    fh_step_slide(step, &along, FH_SLIDE_FREE);

    float lag = fh_length(fh_between(fh_step_position(step), goal));
    fh_solid_id solid = climb->solid;
    if (lag > (is_last ? MOST_LAG_AT_END : MOST_LAG)) {
        mantle->progress = 0;
        fh_step_set_velocity(step, fh_vec(0, 0, 0));
        fh_step_switch_mode(step, &fh_mode_falling);
    } else if (is_last) {
        fh_step_set_velocity(step, fh_vec(0, 0, 0));
        fh_step_switch_mode(step, &fh_mode_walking);
        fh_step_set_base(step, solid);
    }
    return 0;
}

const fh_mode fh_mode_mantling = {.name = "mantling",
                                  .tags = {&fh_tag_mantling},
                                  .ignores_push = true,
                                  .activate = activate,
                                  .deactivate = deactivate,
                                  .execute = execute};
