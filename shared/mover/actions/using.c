#include "shared/mover/actions/using.h"

#include "shared/collision/region.h"
#include "shared/mover/actions/seat.h"
#include "shared/mover/context.h"
#include "shared/world/bodies.h"

/* A pawn touches what is this near. */
#define TOUCH 0.02F
/* What is behind the player counts as this much further off than what is ahead. */
#define BEHIND 1.5F

typedef struct search {
    const fh_world *world;
    fh_nearby *nearby;
    fh_tick_edge moment;
    uint32_t layers;
    fh_capsule pawn;
    float reach;
    fh_vec3 view;
    fh_solid_id best;
    float best_distance;
} search;

static fh_door_opens opening_of(const fh_world *world, fh_solid_id solid) {
    const fh_door *door = fh_world_form(world, solid, NULL)->door;
    return door ? door->opens : FH_OPENS_NEVER;
}

FH_HOT fh_box bounds_within_reach(const search *s) {
    fh_capsule around = {fh_point_shifted(s->pawn.position, fh_vec(0, -s->reach, 0)),
                         s->pawn.radius + s->reach, s->pawn.height + 2 * s->reach};
    return fh_capsule_bounds(around);
}

/* Measures the triangles of one solid against the pawn. They stay in the list, to be read, but no
 * later query takes them for those of the whole scene. */
static void measure(const search *s, fh_platform *solid) {
    const fh_scene alone = {
        .solids = s->world->scene.solids, .platforms = &solid, .platform_count = 1};
    fh_nearby *nearby = s->nearby;
    const bool had_overflowed = nearby->overflowed;
    nearby->is_gathered = false;
    nearby->at =
        fh_nearby_begin(nearby, &(fh_filter){&alone, s->moment, s->layers}, s->pawn.position);
    nearby->extent = (fh_extent){s->pawn.radius, s->pawn.height};
    const fh_vec3 reach = {s->reach, s->reach, s->reach};
    fh_nearby_cover(nearby, nearby->extent, fh_sub(nearby->at, reach), fh_add(nearby->at, reach));
    fh_nearby_measure(nearby);
    nearby->is_gathered = false;
    nearby->overflowed = had_overflowed;
    nearby->filter.scene = &s->world->scene;
}

/* ---- Touching ---- */

static bool touches(const search *s, fh_platform *door) {
    measure(s, door);
    for (int i = 0; i < s->nearby->count; i++) {
        if (fh_nearby_gap(s->nearby, i) <= s->reach) {
            return true;
        }
    }
    return false;
}

static search search_in_step(const fh_step *step, float reach) {
    return (search){step->world,         step->nearby,         FH_TICK_END,
                    fh_own_layers(step), fh_own_capsule(step), reach};
}

/* Touching goes on asking, which holds the door open. Only the first tick of it is an event. */
void fh_touch_doors(fh_step *step) {
    const fh_scene *scene = &step->world->scene;
    const search now = search_in_step(step, TOUCH);
    const fh_box bounds = bounds_within_reach(&now);
    for (int i = 0; i < scene->platform_count; i++) {
        fh_platform *door = scene->platforms[i];
        if (!fh_boxes_touch(door->bounds[FH_TICK_END], bounds)) {
            continue;
        }
        const fh_door_opens opens = opening_of(step->world, door->solid);
        bool is_new = step->left_base != door->solid;
        if (opens == FH_OPENS_TOUCH && touches(&now, door)) {
            search before = now;
            before.moment = FH_TICK_START;
            before.pawn.position = step->began_at;
            is_new = !touches(&before, door);
        } else if (opens != FH_OPENS_STAND || step->core->base != door->solid ||
                   !fh_step_has_tag(step, &fh_tag_on_ground)) {
            continue;
        }
        fh_step_open_door(step, door->solid);
        if (is_new) {
            fh_step_emit(step, &fh_event_use, door->solid);
        }
    }
}

/* ---- Using ---- */

/* `way` leads from a point of the pawn's axis to the thing, and no other solid may be on it. */
static void consider(search *s, fh_solid_id solid, float gap, fh_point from, fh_vec3 way) {
    float distance = gap + BEHIND * (1 - fh_dot(fh_unit(fh_flat(way)), s->view)) / 2;
    const fh_filter others = {&s->world->scene, s->moment, s->layers, solid};
    if (gap <= s->reach && (!s->best || distance < s->best_distance) &&
        !fh_cast_ray(&others, from, way, &(fh_hit){0})) {
        s->best = solid;
        s->best_distance = distance;
    }
}

static void consider_door(search *s, fh_platform *door) {
    const fh_nearby *nearby = s->nearby;
    measure(s, door);
    for (int i = 0; i < nearby->count; i++) {
        float gap = fh_nearby_gap(nearby, i);
        float height = s->pawn.radius + fh_nearby_batch(nearby, i)->height[i % FH_BATCH];
        /* It stops short, since a door's nearest edge is often in its frame. */
        float length = fh_max(gap + s->pawn.radius - TOUCH, 0);
        consider(s, door->solid, gap, fh_point_offset(s->pawn.position, fh_vec(0, height, 0)),
                 fh_scale(fh_nearby_away(nearby, i), -length));
    }
}

static void consider_doors(search *s) {
    const fh_scene *scene = &s->world->scene;
    const fh_box bounds = bounds_within_reach(s);
    for (int i = 0; i < scene->platform_count; i++) {
        fh_platform *door = scene->platforms[i];
        if (fh_boxes_touch(door->bounds[s->moment], bounds)) {
            fh_door_opens opens = opening_of(s->world, door->solid);
            if (opens == FH_OPENS_USE || opens == FH_OPENS_TOUCH) {
                consider_door(s, door);
            }
        }
    }
}

static void consider_vehicle(search *s, fh_body_id body, const fh_body_pose *at) {
    const fh_body_form *form = fh_world_body_form(s->world, body);
    if (form && *form->drive && (form->layers & s->layers)) {
        const fh_pose pose = fh_pose_of_body(at);
        float gap =
            fh_primitive_gap(&(fh_primitive){form->half_size, form->radius}, &pose, s->pawn);
        fh_point middle = fh_point_offset(s->pawn.position, fh_vec(0, s->pawn.height / 2, 0));
        consider(s, fh_solid_of_body(body), gap, middle, fh_between(middle, pose.position));
    }
}

void fh_use(fh_step *step) {
    if (fh_step_mode(step) == &fh_mode_seated) {
        return;
    }
    search s = search_in_step(step, fh_step_settings(step)->use_reach);
    s.view = fh_turn(fh_vec(0, 0, -1), step->inputs.input.view_yaw);
    consider_doors(&s);
    const fh_body_input *bodies = &step->external->bodies;
    for (int i = 0; i < bodies->count && i < FH_MAX_NEAR_BODIES; i++) {
        const fh_near_body *near = &bodies->near[i];
        if (near->driver == 0 || near->driver == (int32_t)step->pawn) {
            consider_vehicle(&s, near->body, &near->poses[FH_TICK_END]);
        }
    }
    if (s.best && (!fh_is_body(s.best) || fh_board(step, s.best))) {
        fh_step_open_door(step, s.best);
        fh_step_emit(step, &fh_event_use, s.best);
    }
}

fh_solid_id fh_pawn_usable(const fh_pawn *pawn) {
    const fh_world *world = pawn->world;
    if (pawn->watching || pawn->mode == &fh_mode_seated) {
        return pawn->watching ? 0 : pawn->state->core.base;
    }
    fh_input input = {.view_yaw = pawn->yaw};
    if (pawn->command) {
        fh_input_unpack(world->rules, pawn->command->words, &input);
    }
    const fh_settings *settings = fh_world_settings(world, pawn->id);
    search s = {world,
                &world->workspace->nearby,
                FH_TICK_START,
                (uint32_t)settings->layers,
                fh_clamp_capsule((fh_capsule){pawn->position, pawn->radius, pawn->height}),
                settings->use_reach,
                fh_turn(fh_vec(0, 0, -1), input.view_yaw)};
    consider_doors(&s);
    for (fh_body_id body = 1; body <= fh_world_body_slots(world); body++) {
        const fh_shown_body *shown = fh_world_shown_body(world, body);
        if (shown->is_known && shown->driver == 0) {
            consider_vehicle(&s, body, &shown->state.pose);
        }
    }
    return s.best;
}
