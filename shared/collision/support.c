/* Whether the things that a capsule touches hold it up. */
#include "shared/collision/clip.h"
#include "shared/collision/sliver.h"

/* An edge whose normal is any closer to level is beside the capsule, not under it. */
#define LEAST_EDGE_NORMAL 0.04F
/* A wedge that a sliver is part of holds a capsule only if the way down is as good as level. */
#define STUCK 0.99F

static const fh_vec3 down = {0, -1, 0};

/* A walkable face may meet an edge and yet be buried, like the underside of a steep mesh. So look
 * from above at what lies just beyond the edge. */
static bool is_buried(const fh_probe *probe, const fh_hit *edge) {
    const float beyond = 0.004F;
    const float above = beyond / LEAST_EDGE_NORMAL;
    fh_vec3 offset = fh_scale(fh_unit(fh_flat(edge->normal)), -beyond);
    offset.y = above;
    fh_hit top;
    return fh_cast_ray(&probe->nearby->filter, fh_point_offset(edge->point, offset),
                       fh_scale(down, above), &top) &&
           top.normal.y < probe->walkable;
}

/* The foot is half a radius wide. With a large min_tread it is narrower, since a wall can then be
 * within that of an edge that is nearer the axis. */
static bool is_beside_foot(const fh_probe *probe, const fh_contact *contact) {
    if (fh_nearby_is_on_face(probe->nearby, contact->triangle)) {
        return false;
    }
    float foot = fh_clamp(0.85F - probe->min_tread / probe->extent.radius, 0.1F, 0.5F);
    return 1 - contact->normal.y * contact->normal.y > foot * foot;
}

static const fh_contact *lowest_contact(const fh_nearby *nearby) {
    const fh_contact *lowest = nearby->contacts;
    for (int i = 1; i < nearby->contact_count; i++) {
        lowest = nearby->contacts[i].normal.y > lowest->normal.y ? &nearby->contacts[i] : lowest;
    }
    return lowest;
}

static bool find_edge(const fh_probe *probe, fh_hit *floor, bool *has_sliver) {
    const fh_nearby *nearby = probe->nearby;
    float most_level = LEAST_EDGE_NORMAL;
    bool is_prepared = false;
    for (int i = 0; i < nearby->contact_count; i++) {
        const fh_contact *contact = &nearby->contacts[i];
        bool is_gentle = contact->normal.y >= probe->walkable;
        if (contact->normal.y <= most_level ||
            (!is_gentle && fh_nearby_is_on_face(nearby, contact->triangle))) {
            continue;
        }
        fh_hit edge;
        fh_nearby_hit(nearby, contact, down, &edge);
        if (!is_gentle && edge.face_normal.y < probe->walkable) {
            continue;
        }
        const bool is_beside = is_beside_foot(probe, contact);
        if (is_beside && !is_prepared && fh_sliver_prepare(probe, &contact->point)) {
            /* Start again, with the new contacts. */
            is_prepared = true;
            most_level = LEAST_EDGE_NORMAL;
            i = -1;
        } else if (is_beside &&
                   fh_is_sliver(probe, contact->point,
                                edge.face_normal.y >= probe->walkable ? edge.face_normal
                                                                      : contact->normal)) {
            *has_sliver = true;
        } else if (is_gentle || !is_buried(probe, &edge)) {
            most_level = edge.normal.y;
            *floor = edge;
        }
    }
    return most_level > LEAST_EDGE_NORMAL;
}

/* For a capsule that touches something, but has no plain ground under it. */
static fh_support find_edge_or_wedge(const fh_probe *probe, fh_hit *floor) {
    const fh_nearby *nearby = probe->nearby;
    bool has_sliver = false;
    if (find_edge(probe, floor, &has_sliver)) {
        return FH_ON_EDGE;
    }
    /* Steep faces hold a capsule if the way down between them is no steeper than walkable. */
    if (nearby->contact_count < 2) {
        return FH_UNSUPPORTED;
    }
    fh_vec3 way = down;
    fh_clip_free(nearby, &way);
    const fh_vec3 held = fh_sub(way, down);
    if (fh_length(held) < (has_sliver ? STUCK : probe->walkable)) {
        return FH_UNSUPPORTED;
    }
    fh_nearby_hit(nearby, lowest_contact(nearby), down, floor);
    floor->normal = floor->face_normal = fh_unit(held);
    return FH_WEDGED;
}

static inline fh_support find(const fh_probe *probe, bool is_landing, fh_hit *floor) {
    const fh_nearby *nearby = probe->nearby;
    fh_nearby_touch(probe->nearby, probe->extent, probe->at);
    if (nearby->contact_count == 0) {
        return FH_UNSUPPORTED;
    }
    const fh_contact *lowest = lowest_contact(nearby);
    if (lowest->normal.y >= probe->walkable && !(is_landing && is_beside_foot(probe, lowest))) {
        fh_nearby_hit(nearby, lowest, down, floor);
        return FH_ON_FACE;
    }
    return find_edge_or_wedge(probe, floor);
}

fh_support fh_find_support(const fh_probe *probe, fh_hit *floor) {
    return find(probe, false, floor);
}

fh_support fh_find_landing(const fh_probe *probe, fh_hit *floor) {
    return find(probe, true, floor);
}
