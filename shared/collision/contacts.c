/* From distances to contacts, and to how far a capsule may move. Each triangle's nearest point
 * gives a plane that the triangle lies wholly behind, so a move that respects the planes is safe.
 */
#include "shared/base/assert.h"
#include "shared/collision/nearby.h"

/* An edge must be clearly nearer than a face to count first, or seams would tilt the normal. */
#define EDGE_HANDICAP 0.0002F

static inline void measure(fh_nearby *nearby) {
    const fh_segment axis = fh_axis_of(nearby->extent, nearby->at);
    nearby->touching_count = nearby->count == 0
                                 ? 0
                                 : nearby->kernel->measure(nearby->batches, nearby->count, &axis,
                                                           FH_TOUCH, nearby->touching);
}

void fh_nearby_measure(fh_nearby *nearby) {
    nearby->is_measured = false;
    measure(nearby);
}

static inline bool is_behind(const fh_nearby *nearby, int triangle, const fh_plane *plane) {
    return fh_dot(plane->normal, fh_nearby_corner(nearby, triangle, 0)) <= plane->limit &&
           fh_dot(plane->normal, fh_nearby_corner(nearby, triangle, 1)) <= plane->limit &&
           fh_dot(plane->normal, fh_nearby_corner(nearby, triangle, 2)) <= plane->limit;
}

FH_HOT fh_contact contact_with(const fh_nearby *nearby, int triangle) {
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
    static const float handicaps[] = {EDGE_HANDICAP, 0};
    return fh_nearby_gap(nearby, triangle) + handicaps[fh_nearby_is_on_face(nearby, triangle)];
}

static bool moves(const fh_nearby *nearby, int triangle) {
    const fh_solid_id solid = nearby->solids[triangle];
    return fh_is_body(solid) || nearby->filter.scene->solids[solid].moving_layers != 0;
}

/* A body may be left to overlap the capsule, and so may a moving solid that leaves it no way out.
 */
static bool is_sunk(const fh_nearby *nearby, const fh_contact *contact) {
    return contact->gap < -FH_TOUCH &&
           (fh_is_body(nearby->solids[contact->triangle]) ||
            (contact->gap < -FH_SKIN - FH_TOUCH && moves(nearby, contact->triangle)));
}

static fh_plane plane_of(const fh_contact *contact) {
    return (fh_plane){contact->normal, fh_dot(contact->normal, contact->point) + FH_FLUSH};
}

/* What such a contact hides, beside all that lies beyond the capsule. A body is convex, so that is
 * the rest of it. A wall that the capsule can reach must go on stopping it. */
static bool is_hidden_by_sunk(const fh_nearby *nearby, const fh_contact *contact, int triangle) {
    const fh_solid_id solid = nearby->solids[contact->triangle];
    const fh_plane plane = plane_of(contact);
    return fh_is_body(solid) ? nearby->solids[triangle] == solid
                             : moves(nearby, triangle) && is_behind(nearby, triangle, &plane);
}

/* Moves the plane back to the capsule's surface. The gap does not tell how far that is, once the
 * triangle cuts the axis. Returns how many of the `open` triangles are left. */
static int set_aside_sunk(fh_nearby *nearby, const fh_contact *contact, fh_plane *plane, int open) {
    const fh_extent extent = nearby->extent;
    fh_vec3 hindmost = nearby->at;
    hindmost.y += plane->normal.y < 0 ? extent.height - extent.radius : extent.radius;
    plane->limit = fh_dot(plane->normal, hindmost) - (extent.radius + FH_SKIN) + FH_FLUSH;
    uint16_t *touching = nearby->touching;
    for (int i = open - 1; i >= 0; i--) {
        uint16_t triangle = touching[i];
        if (is_hidden_by_sunk(nearby, contact, triangle)) {
            touching[i] = touching[--open];
            touching[open] = triangle;
        }
    }
    return open;
}

static bool is_set_aside(const fh_nearby *nearby, int triangle) {
    for (int i = 0; i < nearby->contact_count; i++) {
        const fh_contact *contact = &nearby->contacts[i];
        if (contact->triangle == triangle ||
            (is_sunk(nearby, contact) && is_hidden_by_sunk(nearby, contact, triangle))) {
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
    float best_rank = rank_of(nearby, best);
    for (int i = 1; i < open; i++) {
        const int triangle = touching[i];
        const float rank = rank_of(nearby, triangle);
        best = rank < best_rank ? triangle : best;
        best_rank = fh_min(rank, best_rank);
    }
    fh_contact contact = contact_with(nearby, best);
    fh_plane plane = plane_of(&contact);
    if (is_sunk(nearby, &contact)) {
        open = set_aside_sunk(nearby, &contact, &plane, open);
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
    fh_nearby_cover_box(nearby, nearby->extent, nearby->at, nearby->at);
    measure(nearby);
    int open = nearby->touching_count;
    nearby->contact_count = 0;
    while (open > 0 && nearby->contact_count < FH_MAX_CONTACTS) {
        open = take_contact(nearby, open);
    }
    nearby->is_measured = true;
}

static float share_of(const fh_nearby *nearby, int triangle) {
    return fh_nearby_batch(nearby, triangle)->share[(unsigned)triangle % FH_BATCH];
}

static float least_share(const fh_nearby *nearby) {
    float least = 1;
    for (int i = 0; i < nearby->count; i++) {
        if (share_of(nearby, i) < least && !is_set_aside(nearby, i)) {
            least = share_of(nearby, i);
        }
    }
    return least;
}

float fh_nearby_advance(fh_nearby *nearby, const fh_vec3 *travel) {
    if (nearby->is_partial || nearby->count == 0) {
        return nearby->is_partial ? 0 : 1;
    }
    const float share = nearby->kernel->advance(nearby->batches, nearby->count, travel,
                                                nearby->planes, nearby->contact_count);
    /* As a rule a contact's plane has hidden its own triangle already. */
    for (int i = 0; share < 1 && i < nearby->contact_count; i++) {
        const fh_contact *contact = &nearby->contacts[i];
        if (share_of(nearby, contact->triangle) < 1 || is_sunk(nearby, contact)) {
            return least_share(nearby);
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
