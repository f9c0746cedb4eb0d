#include "shared/collision/slide.h"

#include "shared/collision/clip.h"

/* Each stop closes most of the gap to some triangle, so a few are enough for anything but a crack.
 */
enum { MAX_STOPS = 24 };

FH_HOT fh_vec3 clip(const fh_probe *probe, fh_slide_style style, fh_vec3 v) {
    fh_vec3 clipped = {v.x, v.y, v.z};
    switch (style) {
    case FH_SLIDE_FREE:
        fh_clip_free(probe->nearby, &clipped);
        break;
    case FH_SLIDE_FLAT:
        fh_clip_flat(probe->nearby, &clipped);
        break;
    case FH_SLIDE_WALK:
        fh_clip_walking(probe->nearby, &clipped, probe->walkable);
        break;
    default:
        fh_clip_falling(probe->nearby, &clipped);
    }
    return fh_vec(clipped.x, clipped.y, clipped.z);
}

FH_HOT float stretch_of(fh_vec3 travel) {
    bool is_long = fh_dot(travel, travel) > FH_LONGEST_STRETCH * FH_LONGEST_STRETCH;
    return is_long ? FH_LONGEST_STRETCH / fh_length(travel) : 1;
}

FH_HOT void note_block(const fh_probe *probe, fh_slide *slide, fh_vec3 wanted, fh_vec3 allowed) {
    fh_vec3 lost = fh_flat(fh_sub(allowed, wanted));
    if (!slide->blocked && !fh_is_zero(lost)) {
        slide->blocked = true;
        slide->blocked_at = probe->at;
        slide->blocked_by = fh_unit(lost);
        slide->blocked_share = slide->share_left;
    }
}

static bool is_on_one_face(const fh_probe *probe) {
    const fh_nearby *nearby = probe->nearby;
    const fh_contact *contact = nearby->contacts;
    return nearby->contact_count == 1 && contact->normal.y >= probe->walkable &&
           fh_nearby_is_on_face(nearby, contact->triangle);
}

/* What the contacts leave of `wanted` and of the velocity. Most moves touch nothing, or only the
 * ground, and are spared the general solution. */
FH_HOT fh_vec3 clip_both(const fh_probe *probe, fh_slide *slide, fh_vec3 wanted, fh_vec3 velocity) {
    const fh_nearby *nearby = probe->nearby;
    bool is_walk = slide->style == FH_SLIDE_WALK;
    if (nearby->contact_count == 0) {
        bool is_level = is_walk || slide->style == FH_SLIDE_FLAT;
        slide->velocity = is_level ? fh_flat(velocity) : velocity;
        return is_level ? fh_flat(wanted) : wanted;
    }
    if (is_walk && is_on_one_face(probe)) {
        fh_vec3 normal = nearby->contacts[0].normal;
        slide->velocity = fh_flat(velocity);
        return fh_vec(wanted.x, -fh_dot(normal, fh_flat(wanted)) / normal.y, wanted.z);
    }
    fh_vec3 allowed = clip(probe, slide->style, wanted);
    slide->velocity = fh_is_zero(velocity) ? velocity : clip(probe, slide->style, velocity);
    if (is_walk) {
        note_block(probe, slide, wanted, allowed);
    }
    if (!fh_clip_allows(nearby, &(fh_vec3){allowed.x, allowed.y, allowed.z})) {
        allowed = slide->velocity = fh_vec(0, 0, 0);
    }
    return allowed;
}

static inline bool lands(const fh_probe *probe, fh_slide *slide) {
    if (slide->style == FH_SLIDE_LAND) {
        slide->landed = fh_find_landing(probe, slide->floor);
    }
    return slide->landed;
}

/* Each round clips the original travel, not what the last round left of it. That is what lets a
 * pawn come to rest in a corner, instead of being passed from one wall to the other. */
void fh_probe_slide(fh_probe *probe, fh_slide *slide) {
    fh_nearby *nearby = probe->nearby;
    const fh_vec3 velocity = {slide->velocity.x, slide->velocity.y, slide->velocity.z};
    slide->share_left = 1;
    for (int stops = 0; stops < MAX_STOPS && slide->share_left > 0;) {
        fh_nearby_touch(nearby, probe->extent, probe->at);
        if (lands(probe, slide)) {
            return;
        }
        fh_vec3 wanted = fh_scale(slide->travel, slide->share_left);
        fh_vec3 allowed = clip_both(probe, slide, wanted, velocity);
        if (fh_is_zero(allowed)) {
            break;
        }
        float stretch = stretch_of(allowed);
        allowed = fh_scale(allowed, stretch);
        fh_nearby_cover(nearby, probe->extent, probe->at, fh_add(probe->at, allowed));
        fh_nearby_touch(nearby, probe->extent, probe->at);
        float share = fh_nearby_advance(nearby, &(fh_vec3){allowed.x, allowed.y, allowed.z});
        if (share == 0) {
            slide->velocity = fh_vec(0, 0, 0);
            break;
        }
        probe->at = fh_add_scaled(probe->at, allowed, share);
        slide->share_left *= 1 - share * stretch;
        stops += share < 1;
    }
    slide->share_left = 0;
    lands(probe, slide);
}

/* Leaves out what the capsule started inside, and the faces of filled solids that it started
 * behind: it could only meet those from within. */
static bool ignore_start(const fh_probe *probe, fh_vec3 start) {
    fh_nearby *nearby = probe->nearby;
    fh_extent extent = probe->extent;
    nearby->extent = extent;
    nearby->at = start;
    fh_nearby_measure(nearby);
    int before = nearby->count;
    for (int i = nearby->count - 1; i >= 0; i--) {
        fh_vec3 normal = fh_nearby_normal(nearby, i);
        fh_vec3 foremost = start;
        foremost.y += normal.y > 0 ? extent.height - extent.radius : extent.radius;
        bool is_behind = fh_nearby_is_filled(nearby, i) &&
                         fh_dot(normal, fh_sub(foremost, fh_nearby_corner(nearby, i, 0))) < 0;
        if (is_behind || fh_nearby_gap(nearby, i) < -FH_SKIN - FH_TOUCH) {
            fh_nearby_drop(nearby, i);
        }
    }
    return nearby->count < before;
}

static const fh_contact *contact_ahead(const fh_nearby *nearby, fh_vec3 direction) {
    const fh_contact *ahead = NULL;
    float most = 1e-3F;
    for (int i = 0; i < nearby->contact_count; i++) {
        float against = -fh_dot(nearby->contacts[i].normal, direction);
        if (against > most) {
            most = against;
            ahead = &nearby->contacts[i];
        }
    }
    return ahead;
}

/* False if the probe got to `end`. Otherwise fills all of the hit but its fraction. */
static bool sweep_stretch(fh_probe *probe, fh_vec3 end, fh_vec3 direction, fh_hit *hit) {
    fh_nearby *nearby = probe->nearby;
    for (int stops = 0; stops < MAX_STOPS; stops++) {
        fh_nearby_touch(nearby, probe->extent, probe->at);
        const fh_contact *ahead = contact_ahead(nearby, direction);
        if (ahead) {
            fh_nearby_hit(nearby, ahead, direction, hit);
            return true;
        }
        fh_vec3 rest = fh_sub(end, probe->at);
        float share = fh_nearby_advance(nearby, &rest);
        if (share == 1) {
            probe->at = end;
            return false;
        }
        probe->at = fh_add_scaled(probe->at, rest, share);
    }
    fh_vec3 back = fh_scale(direction, -1);
    *hit = (fh_hit){.point = fh_probe_position(probe), .normal = back, .face_normal = back};
    return true;
}

/* Most sweeps pass through open air, which the planes or one measurement can show. */
FH_HOT bool is_all_clear(fh_nearby *nearby, fh_extent extent, fh_vec3 from, fh_vec3 to) {
    fh_vec3 travel = fh_sub(to, from);
    if (fh_nearby_is_far_from(nearby, extent, from, travel)) {
        return true;
    }
    fh_nearby_touch(nearby, extent, from);
    return nearby->touching_count == 0 && fh_nearby_advance(nearby, &travel) == 1;
}

bool fh_probe_sweep(fh_probe *probe, fh_vec3 travel, fh_hit *hit) {
    const fh_vec3 start = {probe->at.x, probe->at.y, probe->at.z};
    const bool is_short = fh_dot(travel, travel) < 15;
    int stretches = is_short ? 1 : 1 + (int)fh_clamp(fh_length(travel) / 4, 0, 4096);
    for (int i = 1; i <= stretches; i++) {
        fh_vec3 end = fh_add_scaled(start, travel, (float)i / (float)stretches);
        /* A little wider than the way, so that rounding cannot bring back what is left out. */
        fh_extent roomy = {probe->extent.radius + FH_TOUCH, probe->extent.height + 2 * FH_TOUCH};
        fh_vec3 lower = {0, -FH_TOUCH, 0};
        fh_nearby_cover(probe->nearby, roomy, fh_add(probe->at, lower), fh_add(end, lower));
        if (is_all_clear(probe->nearby, probe->extent, probe->at, end)) {
            probe->at = end;
            continue;
        }
        bool has_dropped = ignore_start(probe, start);
        fh_hit found;
        bool is_hit = sweep_stretch(probe, end, fh_unit(travel), &found);
        probe->nearby->is_gathered &= !has_dropped;
        if (is_hit) {
            float gone = fh_length(fh_sub(probe->at, start));
            found.fraction = gone > 0 ? fh_min(gone / fh_length(travel), 1) : 0;
            if (hit) {
                *hit = found;
            }
            return true;
        }
    }
    return false;
}
