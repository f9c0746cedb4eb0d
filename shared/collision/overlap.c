/* Finding overlaps, and getting out of them. */
#include "shared/collision/slide.h"

/* Less than this into the skin is rounding, and left alone so that a resting pawn stays still. */
#define SETTLED (-0.0003F)
#define INSIDE (-FH_SKIN - FH_TOUCH)

enum { MAX_PUSHES = 8, RELAXATIONS = 48, ROOM_RINGS = 12 };

static float worst_gap(const fh_nearby *nearby) {
    float worst = 0;
    for (int i = 0; i < nearby->contact_count; i++) {
        worst = fh_min(worst, nearby->contacts[i].gap);
    }
    return worst;
}

static bool is_in_solid(const fh_probe *probe) {
    fh_vec3 middle = fh_add(probe->at, fh_vec(0, probe->extent.height / 2, 0));
    return fh_inside_solid(&probe->nearby->filter, fh_point_offset(probe->nearby->origin, middle));
}

bool fh_probe_overlaps(const fh_probe *probe) {
    fh_nearby_touch(probe->nearby, probe->extent, probe->at);
    return probe->nearby->is_partial || worst_gap(probe->nearby) < INSIDE || is_in_solid(probe);
}

static bool is_moving(const fh_nearby *nearby, const fh_contact *contact) {
    return nearby->filter.scene->solids[nearby->solids[contact->triangle]].moving_layers != 0;
}

/* A push that leaves every contact a gap of at least `least`, if there is one. */
static bool solve(const fh_nearby *nearby, float least, bool fixed_only, fh_vec3 *push) {
    *push = fh_vec(0, 0, 0);
    for (int round = 0; round < RELAXATIONS; round++) {
        float most_needed = 0;
        for (int i = 0; i < nearby->contact_count; i++) {
            const fh_contact *contact = &nearby->contacts[i];
            float needed = least - contact->gap - fh_dot(contact->normal, *push);
            if (needed > 0 && !(fixed_only && is_moving(nearby, contact))) {
                *push = fh_add_scaled(*push, contact->normal, needed);
                most_needed = fh_max(most_needed, needed);
            }
        }
        if (most_needed < 5e-5F) {
            return true;
        }
    }
    return false;
}

/* In a squeeze it gives up the skin, then half the depth, and last of all the moving solids. */
static fh_vec3 best_push(const fh_nearby *nearby) {
    fh_vec3 push;
    if (solve(nearby, 0, false, &push) || solve(nearby, -FH_SKIN, false, &push)) {
        return push;
    }
    bool is_crushed = false;
    for (int i = 0; i < nearby->contact_count; i++) {
        is_crushed |= is_moving(nearby, &nearby->contacts[i]);
    }
    float least = is_crushed ? 0 : worst_gap(nearby) / 2;
    return solve(nearby, least, is_crushed, &push) ? push : fh_vec(0, 0, 0);
}

bool fh_probe_clear(fh_probe *probe) {
    fh_nearby *nearby = probe->nearby;
    fh_nearby_touch(nearby, probe->extent, probe->at);
    for (int i = 0; i < MAX_PUSHES && worst_gap(nearby) < SETTLED; i++) {
        fh_vec3 push = fh_limit(best_push(nearby), probe->extent.radius + FH_SKIN);
        if (fh_is_zero(push)) {
            break;
        }
        fh_nearby_cover(nearby, probe->extent, probe->at, fh_add(probe->at, push));
        fh_nearby_touch(nearby, probe->extent, probe->at);
        probe->at = fh_add_scaled(probe->at, push, fh_nearby_advance(nearby, &push));
        fh_nearby_touch(nearby, probe->extent, probe->at);
    }
    for (int i = 0; i < nearby->contact_count; i++) {
        if (nearby->contacts[i].gap < INSIDE && is_moving(nearby, &nearby->contacts[i])) {
            return false;
        }
    }
    return true;
}

bool fh_probe_is_buried(const fh_probe *probe, bool suspected) {
    return (suspected || worst_gap(probe->nearby) < INSIDE) && is_in_solid(probe);
}

static bool is_in_motion(const fh_scene *scene, fh_solid_id solid) {
    const fh_platform *platform = scene->solids[solid].platform;
    return platform && (!fh_is_zero(platform->velocity) || platform->spin != 0);
}

/* A ray leaves the solids that it starts in freely. It may also cross one that is in motion, which
 * is what does the crushing; a door at rest is a wall like any other. */
static bool is_line_open(const fh_probe *from, fh_vec3 to) {
    fh_filter filter = from->nearby->filter;
    fh_point middle = fh_point_offset(from->nearby->origin,
                                      fh_add(from->at, fh_vec(0, from->extent.height / 2, 0)));
    fh_hit hit;
    if (!fh_cast_ray(&filter, middle, fh_sub(to, from->at), &hit)) {
        return true;
    }
    filter.skipped = hit.solid;
    return is_in_motion(filter.scene, hit.solid) &&
           !fh_cast_ray(&filter, middle, fh_sub(to, from->at), NULL);
}

static bool is_way_open(const fh_probe *from, fh_vec3 to) {
    if (!is_line_open(from, to)) {
        return false;
    }
    if (is_in_solid(from)) {
        return true;
    }
    fh_nearby *nearby = from->nearby;
    fh_filter usual = nearby->filter;
    fh_filter fixed = usual;
    fixed.fixed_only = true;
    fh_nearby_begin(nearby, &fixed, nearby->origin);
    /* The capsule's middle as a thin ball, since the whole of it may be in a wall already. */
    fh_probe middle = *from;
    middle.extent = (fh_extent){from->extent.radius / 2, from->extent.radius};
    middle.at.y += (from->extent.height - middle.extent.height) / 2;
    bool is_open = !fh_probe_sweep(&middle, fh_sub(to, from->at), NULL);
    fh_nearby_begin(nearby, &usual, nearby->origin);
    return is_open;
}

static bool try_place(fh_probe *probe, fh_vec3 offset, float reach, bool by_open_way) {
    fh_probe trial = *probe;
    trial.at = fh_add(trial.at, offset);
    if (is_in_solid(&trial)) {
        return false;
    }
    fh_probe_clear(&trial);
    if (fh_length(fh_sub(trial.at, probe->at)) > reach || fh_probe_overlaps(&trial) ||
        (by_open_way && !is_way_open(probe, trial.at))) {
        return false;
    }
    *probe = trial;
    return true;
}

bool fh_probe_find_room(fh_probe *probe, float reach, bool by_open_way) {
    if (!fh_probe_overlaps(probe) || try_place(probe, fh_vec(0, 0, 0), reach, by_open_way)) {
        return true;
    }
    for (int ring = 1; ring <= ROOM_RINGS; ring++) {
        float distance = reach * (float)ring / (ROOM_RINGS + 1);
        for (int direction = 0; direction <= 8; direction++) {
            fh_vec3 way = direction == 0 ? fh_vec(0, 1, 0) : fh_direction_vector(direction);
            if (try_place(probe, fh_scale(way, distance), reach, by_open_way)) {
                return true;
            }
        }
    }
    return false;
}
