/* Looking for a ledge: a wall in front, a top on it, and room to get there. */
#include "shared/mover/mantle/mantle.h"

#include "shared/math/turn.h"
#include "shared/mover/context.h"

/* Sweeps stop this short of a surface, so a standing pawn's feet are this far above the ground. */
#define HOVER 0.002F
/* A ledge exactly on a limit counts, however it was rounded. */
#define SLACK 0.001F
/* How far the pawn may be nudged aside on its way, as by a wall that leans a little. */
#define MOST_DETOUR 0.05F
/* After this long in the air, a pawn that left a platform may catch a ledge at rest as well. */
#define JUST_LEFT_SECONDS 0.25F

enum { MOST_DEFLECTIONS = 3 };

typedef struct search {
    fh_step *step;
    const fh_settings *settings;
    uint32_t layers;
    fh_capsule pawn;
    fh_point feet;
    float lowest, highest, reach;
    fh_hit wall;
    fh_vec3 inward;
    fh_hit top;
    fh_point landing;
} search;

static fh_vec3 up(float metres) {
    return fh_vec(0, metres, 0);
}

static fh_point at_height_of(fh_point point, fh_point level) {
    return (fh_point){point.x, level.y, point.z};
}

FH_HOT void note(const search *ledge, fh_ledge_stage stage, fh_capsule capsule, fh_vec3 travel,
                 const fh_hit *hit) {
    fh_ledge_notes *notes = ledge->step->workspace->notes;
    if (notes && notes->sweep_count < FH_COUNT(notes->sweeps)) {
        notes->sweeps[notes->sweep_count++] =
            (fh_ledge_sweep){stage, capsule, travel, hit != NULL, hit ? *hit : (fh_hit){1}};
    }
}

FH_HOT bool sweep(const search *ledge, fh_ledge_stage stage, fh_capsule capsule, fh_vec3 travel,
                  fh_hit *hit) {
    bool has_hit = fh_step_sweep(ledge->step, capsule, travel, ledge->layers, hit);
    note(ledge, stage, capsule, travel, has_hit ? hit : NULL);
    return has_hit;
}

static const char *check_solid(const search *ledge, const fh_hit *hit) {
    fh_solid_info solid;
    if (!fh_step_solid(ledge->step, hit->solid, &solid) || !solid.mantle) {
        return "the solid is not for mantling";
    }
    const fh_step *step = ledge->step;
    fh_vec3 velocity = fh_step_solid_velocity(step, hit->solid, hit->point);
    float speed =
        fh_length(fh_sub(velocity, fh_step_solid_velocity(step, fh_recent_base(step), hit->point)));
    if (fh_step_seconds_unsupported(step) > JUST_LEFT_SECONDS) {
        speed = fh_min(speed, fh_length(velocity));
    }
    return speed > ledge->settings->mantle_max_base_speed + SLACK ? "the solid moves too fast"
                                                                  : NULL;
}

/* A falling pawn looks for a wall on every tick and seldom finds one, so this gathers for the look
 * and for the move that follows it together. */
FH_HOT void gather_once(const search *ledge, fh_vec3 facing) {
    const fh_step *step = ledge->step;
    const fh_filter filter = fh_step_filter(step, ledge->layers);
    const fh_vec3 at = fh_nearby_begin(step->nearby, &filter, ledge->pawn.position);
    const float radius = ledge->pawn.radius;
    const fh_vec3 back = fh_scale(facing, -radius);
    const fh_vec3 front = fh_scale(facing, ledge->reach + HOVER - radius);
    const fh_vec3 half = fh_limit(fh_scale(step->velocity, step->seconds / 2), 0.5F);
    const float stray = fh_length(half);
    const fh_vec3 low = {fh_min(fh_min(back.x, front.x), half.x - stray), half.y - stray,
                         fh_min(fh_min(back.z, front.z), half.z - stray)};
    const fh_vec3 high = {fh_max(fh_max(back.x, front.x), half.x + stray), half.y + stray,
                          fh_max(fh_max(back.z, front.z), half.z + stray)};
    fh_nearby_cover_box(step->nearby, (fh_extent){radius, ledge->pawn.height}, fh_add(at, low),
                        fh_add(at, high));
}

static const char *find_wall(search *ledge) {
    float radius = ledge->pawn.radius;
    fh_vec3 facing = fh_turned(fh_vec(0, 0, -1), fh_angle_degrees(ledge->step->core->yaw));
    fh_capsule probe = {
        fh_point_shifted(ledge->feet, fh_add_scaled(up(ledge->lowest), facing, -radius)), radius,
        ledge->highest - ledge->lowest};
    fh_vec3 travel = fh_scale(facing, ledge->reach + HOVER);
    gather_once(ledge, facing);
    for (int i = 0; i < MOST_DEFLECTIONS; i++) {
        if (!sweep(ledge, FH_LEDGE_WALL, probe, travel, &ledge->wall)) {
            break;
        }
        if (fh_step_walkable(ledge->step, ledge->wall.face_normal)) {
            return "what is ahead can be walked on";
        }
        ledge->inward = fh_unit(fh_flat(fh_scale(ledge->wall.face_normal, -1)));
        if (fh_dot(ledge->inward, facing) >=
            fh_cos(ledge->settings->mantle_max_wall_angle + 0.01F)) {
            return check_solid(ledge, &ledge->wall);
        }
        probe.position = fh_point_offset(probe.position, fh_scale(travel, ledge->wall.fraction));
        travel = fh_scale(travel, 1 - ledge->wall.fraction);
        fh_vec3 aside = fh_unit(fh_flat(ledge->wall.normal));
        travel = fh_add_scaled(travel, aside, -fh_dot(travel, aside));
    }
    return "no wall is within reach";
}

static const char *find_top(search *ledge) {
    float start = ledge->highest + 0.05F;
    fh_vec3 offset = fh_add_scaled(up(start), ledge->inward, ledge->settings->mantle_depth);
    /* Slimmer by the hover, so that it passes a side wall that the pawn is leaning on. */
    fh_capsule ball = {fh_point_offset(at_height_of(ledge->wall.point, ledge->feet), offset),
                       ledge->pawn.radius - HOVER};
    if (!sweep(ledge, FH_LEDGE_TOP, ball, up(-start), &ledge->top)) {
        return "the wall has no top within range";
    }
    ledge->landing = fh_point_offset(ball.position, up(-start * ledge->top.fraction));
    if (!fh_step_walkable(ledge->step, ledge->top.face_normal)) {
        return "the top is too steep";
    }
    float height = fh_between(ledge->feet, ledge->top.point).y;
    if (height < ledge->lowest - SLACK || height > ledge->highest + SLACK) {
        return "the top is out of range";
    }
    return check_solid(ledge, &ledge->top);
}

/* On stairs the ball lands on the next step up, so the edge is looked for just inside the wall. */
static bool is_stair(const search *ledge) {
    fh_point above = at_height_of(ledge->wall.point, ledge->top.point);
    float depth = fh_between(ledge->feet, above).y + ledge->pawn.radius;
    fh_point inside =
        fh_point_offset(above, fh_add_scaled(up(ledge->pawn.radius), ledge->inward, 0.01F));
    fh_hit edge = ledge->top;
    fh_step_ray(ledge->step, inside, up(-depth), ledge->layers, &edge);
    fh_point in_front = fh_point_offset(at_height_of(ledge->wall.point, edge.point),
                                        fh_add_scaled(up(SLACK), ledge->inward, -0.05F));
    fh_hit ground;
    return fh_step_ray(ledge->step, in_front, up(-ledge->settings->step_height - 2 * SLACK),
                       ledge->layers, &ground) &&
           fh_step_walkable(ledge->step, ground.normal);
}

static bool gets_to(const search *ledge, fh_capsule *capsule, fh_point goal) {
    capsule->position = fh_step_slide_capsule(ledge->step, *capsule,
                                              fh_between(capsule->position, goal), ledge->layers);
    return fh_length(fh_between(capsule->position, goal)) <= MOST_DETOUR;
}

static const char *find_room(const search *ledge) {
    fh_capsule standing = ledge->pawn;
    standing.position = fh_point_offset(ledge->landing, up(FH_MANTLE_CLEARANCE));
    note(ledge, FH_LEDGE_ROOM, standing, up(0), NULL);
    if (fh_step_overlaps(ledge->step, standing, ledge->layers)) {
        return "there is no room on top";
    }
    if (!fh_would_land(ledge->step, standing.position, 2 * FH_MANTLE_CLEARANCE)) {
        return "the top is too narrow to stand on";
    }
    fh_capsule climber = ledge->pawn;
    bool is_open = gets_to(ledge, &climber, at_height_of(climber.position, standing.position)) &&
                   gets_to(ledge, &climber, standing.position);
    return is_open ? NULL : "the way up is blocked";
}

const char *fh_find_ledge(fh_step *step, fh_ledge *ledge) {
    const fh_settings *settings = fh_own_settings(step);
    bool is_standing = fh_is_tagged(step, FH_TAG_ON_GROUND);
    search found = {
        .step = step,
        .settings = settings,
        .layers = (uint32_t)settings->layers,
        .pawn = fh_own_capsule(step),
        .feet = fh_point_shifted(step->core->position, up(-HOVER)),
        .lowest = is_standing ? settings->mantle_min_height : settings->mantle_air_min_height,
        .highest = is_standing ? settings->mantle_max_height : settings->mantle_air_max_height,
        .reach = is_standing ? settings->mantle_reach : settings->mantle_air_reach};
    const char *failure = find_wall(&found);
    failure = failure ? failure : find_top(&found);
    if (!failure && is_stair(&found)) {
        failure = "stairs are no ledge";
    }
    failure = failure ? failure : find_room(&found);
    if (!failure) {
        *ledge = (fh_ledge){found.landing, fh_between(found.feet, found.top.point).y,
                            fh_yaw_of(found.inward), found.top.solid};
    }
    fh_ledge_notes *notes = step->workspace->notes;
    if (notes) {
        notes->failure = failure;
        notes->height = failure ? 0 : ledge->height;
        notes->was_checked = true;
    }
    return failure;
}
