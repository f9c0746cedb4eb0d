/* Looking at the world from inside a step. */
#include "shared/mover/context.h"

FH_HOT fh_probe probe_of(fh_step *step, fh_capsule capsule, uint32_t layers) {
    fh_filter filter = fh_step_filter(step, layers);
    return fh_probe_begin(step->nearby, &filter, capsule);
}

/* A step meets only the bodies in its input. If another would have answered, the step says so, and
 * its back end can step it again with that one too. Nothing else may depend on these. */
static bool may_want_body(const fh_step *step) {
    return step->world->bodies.count > 0 && !step->result->wanted_body;
}

static void want_body_in(fh_step *step, fh_capsule capsule, uint32_t layers) {
    if (may_want_body(step)) {
        step->result->wanted_body =
            fh_body_overlapping(step->world, step->scene, fh_clamp_capsule(capsule), layers);
    }
}

/* `found` is what the cast hit, or NULL. */
static bool finish_cast(fh_step *step, fh_capsule capsule, fh_vec3 travel, uint32_t layers,
                        const fh_hit *found, fh_hit *hit) {
    fh_hit nearer = {.fraction = found ? found->fraction : 1};
    if (may_want_body(step) &&
        fh_cast_at_bodies(step->world, step->scene, capsule, travel, layers, &nearer)) {
        step->result->wanted_body = fh_body_of_solid(nearer.solid);
    }
    if (found && hit) {
        *hit = *found;
    }
    return found != NULL;
}

bool fh_step_ray(fh_step *step, fh_point from, fh_vec3 travel, uint32_t layers, fh_hit *hit) {
    fh_filter filter = fh_step_filter(step, layers);
    fh_hit found;
    return fh_step_accepts(step, travel, "ray") &&
           finish_cast(step, (fh_capsule){from}, travel, layers,
                       fh_cast_ray(&filter, from, travel, &found) ? &found : NULL, hit);
}

bool fh_step_sweep(fh_step *step, fh_capsule capsule, fh_vec3 travel, uint32_t layers,
                   fh_hit *hit) {
    if (!fh_step_accepts(step, travel, "sweep")) {
        return false;
    }
    fh_probe probe = probe_of(step, capsule, layers);
    if (!may_want_body(step)) {
        return fh_probe_sweep(&probe, travel, hit);
    }
    fh_hit found;
    return finish_cast(step, fh_clamp_capsule(capsule), travel, layers,
                       fh_probe_sweep(&probe, travel, &found) ? &found : NULL, hit);
}

fh_point fh_step_slide_capsule(fh_step *step, fh_capsule capsule, fh_vec3 travel, uint32_t layers) {
    fh_probe probe = probe_of(step, capsule, layers);
    if (fh_step_accepts(step, travel, "slide")) {
        fh_probe_slide(&probe, &(fh_slide){FH_SLIDE_FREE, fh_limit(travel, FH_MAX_SLIDE_METRES)});
    }
    return fh_probe_position(&probe);
}

bool fh_step_overlaps(fh_step *step, fh_capsule capsule, uint32_t layers) {
    fh_probe probe = probe_of(step, capsule, layers);
    if (fh_probe_overlaps(&probe)) {
        return true;
    }
    want_body_in(step, capsule, layers);
    return false;
}

bool fh_step_find_room(fh_step *step, fh_capsule *capsule, float reach, uint32_t layers) {
    fh_probe probe = probe_of(step, *capsule, layers);
    if (!fh_probe_find_room(&probe, fh_clamp(reach, 0, FH_MAX_ROOM_METRES), false)) {
        return false;
    }
    capsule->position = fh_probe_position(&probe);
    want_body_in(step, *capsule, layers);
    return true;
}
