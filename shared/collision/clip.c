#include "shared/collision/clip.h"

/* Shares of a vector's length by which it may run into a plane: when choosing, and when checking.
 */
#define CHOICE_SLACK 2e-5F
#define CHECK_SLACK 4e-4F
/* A normal with less than this along an axis is square to it. */
#define SQUARE 2e-4F

FH_HOT bool respects(const fh_nearby *nearby, fh_vec3 v, float slack) {
    for (int i = 0; i < nearby->contact_count; i++) {
        if (fh_dot(nearby->contacts[i].normal, v) < -slack) {
            return false;
        }
    }
    return true;
}

bool fh_clip_allows(const fh_nearby *nearby, const fh_vec3 *v) {
    return respects(nearby, *v, 1e-6F) || respects(nearby, *v, CHECK_SLACK * fh_length(*v));
}

/* The answer lies in one plane, along the crease of two, or is zero. */
FH_HOT fh_vec3 nearest_allowed(const fh_nearby *nearby, fh_vec3 v) {
    if (respects(nearby, v, 0)) {
        return v;
    }
    const fh_contact *contacts = nearby->contacts;
    float slack = CHOICE_SLACK * fh_length(v);
    for (int i = 0; i < nearby->contact_count; i++) {
        float into = fh_dot(contacts[i].normal, v);
        fh_vec3 along = fh_add_scaled(v, contacts[i].normal, -into);
        if (into < 0 && respects(nearby, along, slack)) {
            return along;
        }
    }
    fh_vec3 best = {0, 0, 0};
    for (int i = 1; i < nearby->contact_count; i++) {
        for (int j = 0; j < i; j++) {
            fh_vec3 crease = fh_unit(fh_cross(contacts[i].normal, contacts[j].normal));
            fh_vec3 along = fh_scale(crease, fh_dot(crease, v));
            if (fh_dot(along, along) > fh_dot(best, best) && respects(nearby, along, slack)) {
                best = along;
            }
        }
    }
    return best;
}

void fh_clip_free(const fh_nearby *nearby, fh_vec3 *v) {
    *v = nearest_allowed(nearby, *v);
}

/* Each asks that a horizontal vector goes at least `least` along its horizontal `normal`. */
typedef struct walls {
    fh_vec3 normal[2 * FH_MAX_CONTACTS];
    float least[2 * FH_MAX_CONTACTS];
    int count;
} walls;

FH_HOT void add_wall(walls *all, fh_vec3 normal, float least) {
    normal.y = 0;
    if (fh_dot(normal, normal) > SQUARE * SQUARE) {
        float scale = 1 / fh_length(normal);
        all->normal[all->count] = fh_scale(normal, scale);
        all->least[all->count++] = least * scale;
    }
}

FH_HOT bool clears(const walls *all, fh_vec3 v, float slack) {
    for (int i = 0; i < all->count; i++) {
        if (fh_dot(all->normal[i], v) < all->least[i] - slack) {
            return false;
        }
    }
    return true;
}

/* The nearest point where two walls meet that clears the rest, or zero. */
FH_HOT fh_vec3 nearest_corner(const walls *all, fh_vec3 v, float slack) {
    fh_vec3 best = {0, 0, 0};
    for (int i = 1; i < all->count; i++) {
        for (int j = 0; j < i; j++) {
            fh_vec3 a = all->normal[i];
            fh_vec3 b = all->normal[j];
            float spread = a.x * b.z - a.z * b.x;
            if (fabsf(spread) < SQUARE) {
                continue;
            }
            fh_vec3 corner = fh_vec((all->least[i] * b.z - all->least[j] * a.z) / spread, 0,
                                    (all->least[j] * a.x - all->least[i] * b.x) / spread);
            if (fh_length(fh_sub(corner, v)) < fh_length(fh_sub(best, v)) &&
                clears(all, corner, slack)) {
                best = corner;
            }
        }
    }
    return best;
}

static __attribute__((noinline)) void turn_aside(const walls *all, fh_vec3 *flat) {
    const fh_vec3 v = fh_flat(*flat);
    float slack = CHOICE_SLACK * fh_length(v);
    for (int i = 0; i < all->count; i++) {
        float shortfall = all->least[i] - fh_dot(all->normal[i], v);
        fh_vec3 along = fh_add_scaled(v, all->normal[i], shortfall);
        if (shortfall > 0 && clears(all, along, slack)) {
            *flat = along;
            return;
        }
    }
    *flat = nearest_corner(all, v, slack);
}

FH_HOT fh_vec3 along_walls(const walls *all, fh_vec3 v) {
    fh_vec3 flat = {v.x, 0, v.z};
    if (!clears(all, flat, 0)) {
        turn_aside(all, &flat);
    }
    return fh_flat(flat);
}

FH_HOT fh_vec3 at_fixed_rise(const fh_nearby *nearby, fh_vec3 v, float rise) {
    walls all;
    all.count = 0;
    for (int i = 0; i < nearby->contact_count; i++) {
        add_wall(&all, nearby->contacts[i].normal, -nearby->contacts[i].normal.y * rise);
    }
    fh_vec3 clipped = along_walls(&all, v);
    clipped.y = rise;
    return clipped;
}

void fh_clip_flat(const fh_nearby *nearby, fh_vec3 *v) {
    *v = at_fixed_rise(nearby, *v, 0);
}

void fh_clip_uphill(const fh_nearby *nearby, fh_vec3 *v) {
    walls all;
    all.count = 0;
    bool has_slope = false;
    for (int i = 0; i < nearby->contact_count; i++) {
        has_slope |= nearby->contacts[i].normal.y > SQUARE;
        add_wall(&all, nearby->contacts[i].normal, 0);
    }
    if (has_slope) {
        *v = along_walls(&all, *v);
    }
}

void fh_clip_falling(const fh_nearby *nearby, fh_vec3 *v) {
    const float y = v->y;
    if (y < 0 && (v->x != 0 || v->z != 0)) {
        /* Speed into a slope would otherwise break the fall. */
        fh_clip_uphill(nearby, v);
        v->y = y;
    }
    const fh_vec3 flat = fh_flat(*v);
    const float rise = fh_max(y, 0);
    fh_clip_free(nearby, v);
    if (v->y > rise) {
        *v = at_fixed_rise(nearby, flat, rise);
    }
}

/* How much the ground rises for each metre along X and Z, where it rises most along `flat`. */
FH_HOT fh_vec3 gradient_along(const fh_nearby *nearby, fh_vec3 flat, float walkable) {
    fh_vec3 steepest = {0, 0, 0};
    for (int i = 0; i < nearby->contact_count; i++) {
        fh_vec3 normal = nearby->contacts[i].normal;
        if (normal.y >= walkable && fh_dot(normal, flat) < 0) {
            fh_vec3 gradient = fh_scale(fh_flat(normal), -1 / normal.y);
            steepest = fh_dot(gradient, flat) > fh_dot(steepest, flat) ? gradient : steepest;
        }
    }
    return steepest;
}

/* The walkable contact, if there is just one and it is with the inside of a face. Beside a leaning
 * wall an edge counts too, or that wall would turn a walker one way on a face and another way on
 * the face's rim. */
static const fh_contact *only_ground(const fh_nearby *nearby, float walkable) {
    const fh_contact *ground = NULL;
    bool has_leaning_wall = false;
    for (int i = 0; i < nearby->contact_count; i++) {
        const fh_contact *contact = &nearby->contacts[i];
        if (contact->normal.y < walkable) {
            has_leaning_wall |=
                contact->normal.y > SQUARE && fh_nearby_is_on_face(nearby, contact->triangle);
        } else if (ground) {
            return NULL;
        } else {
            ground = contact;
        }
    }
    return ground && (has_leaning_wall || fh_nearby_is_on_face(nearby, ground->triangle)) ? ground
                                                                                          : NULL;
}

/* Each other contact is a wall along the line where it meets the ground. */
FH_HOT fh_vec3 along_ground(const fh_nearby *nearby, const fh_contact *ground, fh_vec3 v) {
    fh_vec3 gradient = fh_scale(fh_flat(ground->normal), -1 / ground->normal.y);
    walls all;
    all.count = 0;
    for (int i = 0; i < nearby->contact_count; i++) {
        fh_vec3 normal = nearby->contacts[i].normal;
        if (&nearby->contacts[i] != ground) {
            add_wall(&all, fh_add_scaled(normal, gradient, normal.y), 0);
        }
    }
    fh_vec3 flat = along_walls(&all, v);
    flat.y = fh_dot(gradient, flat);
    return flat;
}

FH_HOT fh_vec3 along_ground_and_walls(const fh_nearby *nearby, fh_vec3 v, float walkable) {
    const fh_contact *ground = only_ground(nearby, walkable);
    if (ground) {
        return along_ground(nearby, ground, v);
    }
    walls all;
    all.count = 0;
    bool has_overhang = false;
    for (int i = 0; i < nearby->contact_count; i++) {
        fh_vec3 normal = nearby->contacts[i].normal;
        has_overhang |= normal.y < -SQUARE;
        if (normal.y < walkable) {
            add_wall(&all, normal, 0);
        }
    }
    fh_vec3 flat = along_walls(&all, v);
    fh_vec3 gradient = gradient_along(nearby, flat, walkable);
    if (has_overhang && !fh_is_zero(gradient)) {
        /* Where the ground rises to meet an overhang, the line between them is a wall too. */
        for (int i = 0; i < nearby->contact_count; i++) {
            fh_vec3 normal = nearby->contacts[i].normal;
            if (normal.y < -SQUARE) {
                add_wall(&all, fh_add_scaled(normal, gradient, normal.y), 0);
            }
        }
        flat = along_walls(&all, v);
        gradient = gradient_along(nearby, flat, walkable);
    }
    flat.y = fh_dot(gradient, flat);
    return flat;
}

void fh_clip_walking(const fh_nearby *nearby, fh_vec3 *v, float walkable) {
    *v = along_ground_and_walls(nearby, *v, walkable);
}
