/* Rigid bodies, as a pawn meets them. Those in its external input join the solids that move, for
 * this one step, and differ from them in two ways. A body yields to a pawn that walks into it, so
 * the pawn keeps the speed that the body has. And a body never crushes: it is left to overlap a
 * pawn that has no room to give, and the body's own step then parts them. */
#include "shared/mover/context.h"

#include <string.h>

/* In radii. A body that is deeper in than this has as good as reached the pawn's axis, and its
 * faces would hold the pawn in. The pawn passes through it instead. */
#define DEEPEST_OVERLAP 0.9F
#define PARTING_SPEED 2.0F

static int place_bodies(const fh_step *step, fh_platform *bodies) {
    const fh_body_input *input = &step->external->bodies;
    int count = 0;
    for (int i = 0; i < input->count && i < FH_MAX_NEAR_BODIES; i++) {
        const fh_near_body *near = &input->near[i];
        const fh_body_form *form = fh_world_body_form(step->world, near->body);
        if (form && (count == 0 || fh_solid_of_body(near->body) > bodies[count - 1].solid)) {
            fh_platform_of_body(&bodies[count++], near->body, form, near->poses,
                                step->world->tick_seconds);
        }
    }
    return count;
}

static bool is_around(const fh_platform *body, float share, fh_capsule pawn) {
    fh_pose pose = share < 1 ? fh_platform_pose_within(body, share) : body->poses[FH_TICK_END];
    return fh_primitive_gap(&body->primitive, &pose, pawn) < -DEEPEST_OVERLAP * pawn.radius;
}

/* Those that the pawn passes through go last, where one scene can leave them off. */
static void pass_through(fh_step *step, int place) {
    fh_step_scene *own = &step->workspace->step_scene;
    fh_platform *body = own->platforms[place];
    own->platforms[place] = own->platforms[--own->obstacles.platform_count];
    own->platforms[own->obstacles.platform_count] = body;
    step->obstacles = &own->obstacles;
    step->nearby->is_gathered = false;
}

void fh_pass_through_bodies(fh_step *step, fh_capsule pawn, float share) {
    const int first = step->world->scene.platform_count;
    for (int i = step->obstacles->platform_count - 1; i >= first; i--) {
        if (is_around(step->obstacles->platforms[i], share, pawn)) {
            pass_through(step, i);
        }
    }
}

void fh_meet_bodies(fh_step *step) {
    fh_step_scene *own = &step->workspace->step_scene;
    fh_scene *all = &own->all;
    *all = step->world->scene;
    memcpy((void *)own->platforms, (const void *)all->platforms,
           (size_t)all->platform_count * sizeof(fh_platform *));
    all->platforms = own->platforms;
    all->bodies = own->bodies;
    all->body_count = place_bodies(step, own->bodies);
    for (int i = 0; i < all->body_count; i++) {
        own->platforms[all->platform_count++] = &own->bodies[i];
    }
    own->obstacles = *all;
    step->scene = step->obstacles = all;
    if (fh_state_is_seated(step->world, step->state)) {
        own->obstacles.platform_count -= all->body_count;
        step->obstacles = &own->obstacles;
    } else {
        /* The settings do not hold its size yet, if it is crouched. */
        const fh_core_state *core = step->core;
        const fh_capsule pawn = {core->position, (float)core->radius / FH_GRID,
                                 (float)core->height / FH_GRID};
        fh_pass_through_bodies(step, fh_clamp_capsule(pawn), 0);
        fh_vec3 knock = fh_unpack_vec(step->external->bodies.knock, FH_SPEED_UNITS);
        step->velocity = fh_limit(fh_add(step->velocity, knock), FH_MAX_SPEED);
    }
}

void fh_part_from_bodies(fh_step *step) {
    const fh_filter filter = fh_own_filter(step, fh_own_layers(step));
    fh_vec3 away = {0, 0, 0};
    for (int i = step->obstacles->platform_count; i < step->scene->platform_count; i++) {
        const fh_platform *body = step->scene->platforms[i];
        if (fh_filter_sees(&filter, body)) {
            fh_vec3 off =
                fh_flat(fh_between(body->poses[FH_TICK_END].position, step->core->position));
            away = fh_add(away, fh_is_zero(off) ? fh_vec(1, 0, 0) : fh_unit(off));
        }
    }
    if (!fh_is_zero(away) && !fh_step_mode(step)->ignores_push) {
        fh_probe probe = fh_probe_begin(step->nearby, &filter, fh_own_capsule(step));
        fh_probe_slide(&probe, &(fh_slide){FH_SLIDE_FREE,
                                           fh_scale(fh_unit(away), PARTING_SPEED * step->seconds)});
        step->core->position = fh_probe_position(&probe);
    }
}

/* The speeds are means over the tick. A body that the pawn reached late in it has made all of its
 * way since then. One that it reached at the very end has made too little to tell by, so the masses
 * say what they share. */
static float pace_after_meeting(const fh_step *step, fh_solid_id solid, float body, float achieved,
                                float wished) {
    const float together = wished > 0 && body >= 0 ? fh_min(1 - (achieved - body) / wished, 1) : 1;
    const float own = fh_step_settings(step)->pawn_mass,
                other = fh_world_body_form(step->world, fh_body_of_solid(solid))->mass;
    return fh_min(together > 0.1F ? body / together : fh_max(body, wished * own / (own + other)),
                  wished);
}

fh_vec3 fh_keep_pace_with_bodies(const fh_step *step, const fh_probe *probe, fh_vec3 wished,
                                 fh_vec3 left, bool is_level) {
    fh_nearby *nearby = probe->nearby;
    fh_nearby_touch(nearby, probe->extent, probe->at);
    const fh_vec3 achieved = fh_scale(fh_between(step->core->position, fh_probe_position(probe)),
                                      1 / fh_max(step->seconds, 1e-6F));
    for (int i = 0; i < nearby->contact_count; i++) {
        const fh_contact *contact = &nearby->contacts[i];
        fh_solid_id solid = nearby->solids[contact->triangle];
        if (!fh_is_body(solid) || contact->normal.y >= probe->walkable) {
            continue;
        }
        fh_point at = fh_point_offset(nearby->origin, contact->point);
        fh_vec3 surface = fh_sub(fh_step_solid_velocity(step, solid, at),
                                 fh_step_solid_velocity(step, step->left_base, at));
        fh_vec3 normal = is_level ? fh_flat(contact->normal) : contact->normal;
        float share = fh_length(normal);
        if (share > 0.1F) {
            fh_vec3 inward = fh_scale(normal, -1 / share);
            float pace = pace_after_meeting(step, solid, -fh_dot(surface, contact->normal) / share,
                                            fh_dot(achieved, inward), fh_dot(wished, inward));
            left = fh_add_scaled(left, inward, fh_max(pace - fh_dot(left, inward), 0));
        }
    }
    return left;
}
