/* From distances to contacts, and to how far a capsule may move. Each triangle's nearest point
 * gives a plane that the triangle lies wholly behind, so a move that respects the planes is safe.
 */
#include "shared/base/assert.h"
#include "shared/collision/nearby.h"

/* Corners that are meant to share a plane miss it by a grid step or two. */
#define FLUSH 0.0003F
/* An edge must be clearly nearer than a face to count first, or seams would tilt the normal. */
#define EDGE_HANDICAP 0.0002F

void fh_nearby_measure(fh_nearby *nearby) {
    const fh_extent extent = nearby->extent;
    const fh_vec3 at = nearby->at;
    nearby->is_measured = false;
    fh_segment axis = {{at.x, at.y + extent.radius, at.z},
                       extent.height - 2 * extent.radius,
                       extent.radius + FH_SKIN};
    nearby->touching_count = nearby->count == 0
                                 ? 0
                                 : nearby->kernel->measure(nearby->batches, nearby->count, &axis,
                                                           FH_TOUCH, nearby->touching);
}

static inline bool is_behind(const fh_nearby *nearby, int triangle, const fh_plane *plane) {
    return fh_dot(plane->normal, fh_nearby_corner(nearby, triangle, 0)) <= plane->limit &&
           fh_dot(plane->normal, fh_nearby_corner(nearby, triangle, 1)) <= plane->limit &&
           fh_dot(plane->normal, fh_nearby_corner(nearby, triangle, 2)) <= plane->limit;
}

static fh_contact contact_with(const fh_nearby *nearby, int triangle) {
    const fh_batch *batch = fh_nearby_batch(nearby, triangle);
    unsigned lane = (unsigned)triangle % FH_BATCH;
    fh_vec3 on_axis = nearby->at;
    on_axis.y += nearby->extent.radius + batch->height[lane];
    fh_vec3 normal = fh_nearby_away(nearby, triangle);
    if (fh_is_zero(normal)) {
        /* The triangle cuts the capsule's axis. The way out is on the side of its middle. */
        fh_vec3 middle = fh_add(nearby->at, fh_vec(0, nearby->extent.height / 2, 0));
        normal = fh_nearby_normal(nearby, triangle);
        if (fh_dot(normal, fh_sub(middle, on_axis)) < 0 && !fh_nearby_is_filled(nearby, triangle)) {
            normal = fh_scale(normal, -1);
        }
    }
    float distance = batch->gap[lane] + (nearby->extent.radius + FH_SKIN);
    return (fh_contact){normal, fh_add_scaled(on_axis, normal, -distance), batch->gap[lane],
                        triangle};
}

static float rank_of(const fh_nearby *nearby, int triangle) {
    return fh_nearby_gap(nearby, triangle) +
           (fh_nearby_is_on_face(nearby, triangle) ? 0 : EDGE_HANDICAP);
}

/* A body may be left to overlap the capsule. It is convex, so its plane still hides the rest of it.
 * But a wall between that plane and the capsule's surface must go on stopping the capsule. Returns
 * how many of the `open` triangles are left. */
static int set_aside_body(fh_nearby *nearby, const fh_contact *contact, fh_plane *plane, int open) {
    plane->limit += contact->gap;
    uint16_t *touching = nearby->touching;
    for (int i = open - 1; i >= 0; i--) {
        uint16_t triangle = touching[i];
        if (nearby->solids[triangle] == nearby->solids[contact->triangle]) {
            touching[i] = touching[--open];
            touching[open] = triangle;
        }
    }
    return open;
}

static bool is_in_body(const fh_nearby *nearby, const fh_contact *contact) {
    return contact->gap < -FH_TOUCH && fh_is_body(nearby->solids[contact->triangle]);
}

static bool is_set_aside(const fh_nearby *nearby, int triangle) {
    for (int i = 0; i < nearby->contact_count; i++) {
        const fh_contact *contact = &nearby->contacts[i];
        if (contact->triangle == triangle ||
            (is_in_body(nearby, contact) &&
             nearby->solids[contact->triangle] == nearby->solids[triangle])) {
            return true;
        }
    }
    return false;
}

/* Takes the nearest of the first `open` touching triangles as a contact. Those that it hides are
 * moved behind the rest, whose number is returned. */
static int take_contact(fh_nearby *nearby, int open) {
    FH_ASSERT(open > 0 && nearby->contact_count < FH_MAX_CONTACTS);
    uint16_t *touching = nearby->touching;
    int best = touching[0];
    for (int i = 1; i < open; i++) {
        best = rank_of(nearby, touching[i]) < rank_of(nearby, best) ? touching[i] : best;
    }
    fh_contact contact = contact_with(nearby, best);
    fh_plane plane = {contact.normal, fh_dot(contact.normal, contact.point) + FLUSH};
    if (is_in_body(nearby, &contact)) {
        open = set_aside_body(nearby, &contact, &plane, open);
    }
    nearby->planes[nearby->contact_count] = plane;
    nearby->contacts[nearby->contact_count++] = contact;
    for (int i = open - 1; i >= 0; i--) {
        uint16_t triangle = touching[i];
        if (triangle == best || is_behind(nearby, triangle, &plane)) {
            touching[i] = touching[--open];
            touching[open] = triangle;
        }
    }
    return open;
}

void fh_nearby_find_contacts(fh_nearby *nearby) {
    fh_nearby_cover(nearby, nearby->extent, nearby->at, nearby->at);
    fh_nearby_measure(nearby);
    int open = nearby->touching_count;
    nearby->contact_count = 0;
    while (open > 0 && nearby->contact_count < FH_MAX_CONTACTS) {
        open = take_contact(nearby, open);
    }
    nearby->is_measured = true;
}

float fh_nearby_advance(fh_nearby *nearby, const fh_vec3 *travel) {
    if (nearby->is_partial || nearby->count == 0) {
        return nearby->is_partial ? 0 : 1;
    }
    int count = nearby->kernel->find_ahead(nearby->batches, nearby->count, travel, nearby->planes,
                                           nearby->contact_count, nearby->ahead);
    float share = 1;
    for (int i = 0; i < count; i++) {
        int triangle = nearby->ahead[i];
        float closing = -fh_dot(fh_nearby_away(nearby, triangle), *travel);
        if (!is_set_aside(nearby, triangle)) {
            share = fh_min(share, fh_max(fh_nearby_gap(nearby, triangle), 0) / closing);
        }
    }
    return share;
}

void fh_nearby_hit(const fh_nearby *nearby, const fh_contact *contact, fh_vec3 cast, fh_hit *hit) {
    *hit = (fh_hit){.point = fh_point_shifted(nearby->origin, contact->point),
                    .normal = contact->normal,
                    .face_normal = contact->normal,
                    .solid = nearby->solids[contact->triangle]};
    if (fh_nearby_is_on_face(nearby, contact->triangle)) {
        return;
    }
    bool is_found = false;
    for (int i = 0; i < nearby->touching_count; i++) {
        int triangle = nearby->touching[i];
        fh_vec3 face = fh_nearby_normal(nearby, triangle);
        if (fh_dot(face, contact->normal) < 0 && !fh_nearby_is_filled(nearby, triangle)) {
            face = fh_scale(face, -1);
        }
        /* A face seen edge-on is inside a wall or floor, where two pieces of it meet. */
        bool shows = fh_dot(face, contact->normal) > 0.03F;
        bool meets_here = fh_dot(fh_nearby_away(nearby, triangle), contact->normal) > 0.9999F;
        if (shows && meets_here &&
            (!is_found || fh_dot(face, cast) < fh_dot(hit->face_normal, cast))) {
            is_found = true;
            hit->face_normal = face;
            hit->solid = nearby->solids[triangle];
        }
    }
}
