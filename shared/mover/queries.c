/* Looking at the world from inside a step. */
#include "shared/mover/context.h"

static fh_probe probe_of(fh_step *step, fh_capsule capsule, uint32_t layers) {
    fh_filter filter = fh_step_filter(step, layers);
    return fh_probe_begin(step->nearby, &filter, capsule);
}

bool fh_step_ray(fh_step *step, fh_point from, fh_vec3 travel, uint32_t layers, fh_hit *hit) {
    fh_filter filter = fh_step_filter(step, layers);
    return fh_step_accepts(step, travel, "ray") && fh_cast_ray(&filter, from, travel, hit);
}

bool fh_step_sweep(fh_step *step, fh_capsule capsule, fh_vec3 travel, uint32_t layers,
                   fh_hit *hit) {
    fh_probe probe = probe_of(step, capsule, layers);
    return fh_step_accepts(step, travel, "sweep") && fh_probe_sweep(&probe, travel, hit);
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
    return fh_probe_overlaps(&probe);
}

bool fh_step_find_room(fh_step *step, fh_capsule *capsule, float reach, uint32_t layers) {
    fh_probe probe = probe_of(step, *capsule, layers);
    if (!fh_probe_find_room(&probe, fh_clamp(reach, 0, FH_MAX_ROOM_METRES), false)) {
        return false;
    }
    capsule->position = fh_probe_position(&probe);
    return true;
}
