/* Finding overlaps, and getting out of them. */
#include "shared/collision/slide.h"

#define INSIDE (-FH_SKIN - FH_TOUCH)
/* A surface that moves across itself more slowly than this, in m/s, is only sliding. */
#define LEAST_CRUSHING_SPEED 0.002F

/* The cosine below which a way runs against a motion, and the m/s within which two are the same. */
#define AGAINST (-0.5F)
#define SAME_SPEED 0.001F

enum { MAX_PUSHES = 8, RELAXATIONS = 48, ROOM_RINGS = 12 };

static float worst_gap(const fh_nearby *nearby) {
    float worst = 0;
    for (int i = 0; i < nearby->contact_count; i++) {
        worst = fh_min(worst, nearby->contacts[i].gap);
    }
    return worst;
}

static fh_point middle_of(const fh_probe *probe) {
    fh_vec3 middle = fh_add(probe->at, fh_vec(0, probe->extent.height / 2, 0));
    return fh_point_offset(probe->nearby->origin, middle);
}

static bool is_in_solid(const fh_probe *probe) {
    return fh_inside_solid(&probe->nearby->filter, middle_of(probe));
}

bool fh_probe_overlaps(const fh_probe *probe) {
    fh_nearby_touch(probe->nearby, probe->extent, probe->at);
    return probe->nearby->is_partial || worst_gap(probe->nearby) < INSIDE || is_in_solid(probe);
}

static bool is_body(const fh_nearby *nearby, const fh_contact *contact) {
    return fh_is_body(nearby->solids[contact->triangle]);
}

/* A body gives way, so it never counts as a solid that moves. */
static bool is_moving(const fh_nearby *nearby, const fh_contact *contact) {
    return !is_body(nearby, contact) &&
           nearby->filter.scene->solids[nearby->solids[contact->triangle]].moving_layers != 0;
}

/* Of the solids that squeeze a capsule, the one whose surface moves fastest along its normal; or 0.
 * The sign is left out because a normal turns round once its surface is past the axis. */
static fh_solid_id find_crusher(const fh_nearby *nearby) {
    fh_solid_id crusher = 0;
    float fastest = LEAST_CRUSHING_SPEED;
    for (int i = 0; i < nearby->contact_count; i++) {
        const fh_contact *contact = &nearby->contacts[i];
        if (is_moving(nearby, contact)) {
            const fh_platform *platform =
                nearby->filter.scene->solids[nearby->solids[contact->triangle]].platform;
            fh_point axis = fh_filter_pose(&nearby->filter, platform).position;
            fh_vec3 arm = fh_sub(contact->point, fh_between(nearby->origin, axis));
            float speed = fabsf(fh_dot(fh_platform_velocity(platform, arm), contact->normal));
            crusher = speed > fastest ? platform->solid : crusher;
            fastest = fh_max(fastest, speed);
        }
    }
    return crusher;
}

/* Besides a solid's id, what a push may leave out. All but the first leave out the bodies too. */
enum { NO_SOLID = 0, BODIES = -1, ALL_THAT_MOVE = -2 };

static bool is_left_out(const fh_nearby *nearby, const fh_contact *contact, int left_out) {
    fh_solid_id solid = nearby->solids[contact->triangle];
    if (fh_is_body(solid)) {
        return left_out != NO_SOLID;
    }
    return left_out == ALL_THAT_MOVE ? is_moving(nearby, contact)
                                     : solid == (left_out == BODIES ? NO_SOLID : left_out);
}

/* A push that leaves every contact a gap of at least `least`, if there is one. */
static bool solve(const fh_nearby *nearby, float least, int left_out, fh_vec3 *push) {
    *push = fh_vec(0, 0, 0);
    for (int round = 0; round < RELAXATIONS; round++) {
        float most_needed = 0;
        for (int i = 0; i < nearby->contact_count; i++) {
            const fh_contact *contact = &nearby->contacts[i];
            float needed = least - contact->gap - fh_dot(contact->normal, *push);
            if (needed > 0 && !is_left_out(nearby, contact, left_out)) {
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

/* In a squeeze it gives up the skin, then the bodies, then the crusher, then every moving solid.
 * With none of those it gives up half the depth. */
static fh_vec3 best_push(const fh_nearby *nearby) {
    fh_vec3 push;
    if (solve(nearby, 0, NO_SOLID, &push) || solve(nearby, -FH_SKIN, NO_SOLID, &push)) {
        return push;
    }
    if (nearby->filter.scene->body_count > 0 &&
        (solve(nearby, 0, BODIES, &push) || solve(nearby, -FH_SKIN, BODIES, &push))) {
        return push;
    }
    fh_solid_id crusher = find_crusher(nearby);
    if (crusher && solve(nearby, 0, crusher, &push)) {
        return push;
    }
    bool is_crushed = false;
    for (int i = 0; i < nearby->contact_count; i++) {
        is_crushed |= is_moving(nearby, &nearby->contacts[i]);
    }
    float least = is_crushed ? 0 : worst_gap(nearby) / 2;
    return solve(nearby, least, is_crushed ? ALL_THAT_MOVE : BODIES, &push) ? push
                                                                            : fh_vec(0, 0, 0);
}

bool fh_probe_clear(fh_probe *probe) {
    fh_nearby *nearby = probe->nearby;
    fh_nearby_touch(nearby, probe->extent, probe->at);
    for (int i = 0; i < MAX_PUSHES && worst_gap(nearby) < FH_SETTLED; i++) {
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
    if (!suspected && worst_gap(probe->nearby) >= INSIDE) {
        return false;
    }
    fh_filter filter = probe->nearby->filter;
    fh_scene solids = *filter.scene;
    while (solids.platform_count > 0 &&
           fh_is_body(solids.platforms[solids.platform_count - 1]->solid)) {
        solids.platform_count--;
    }
    filter.scene = &solids;
    return fh_inside_solid(&filter, middle_of(probe));
}

/* A door may be made of several solids. Those that come at the capsule just as the crusher does,
 * and that `way` runs against, are left out of the scene. `kept` is room for its platforms. */
static fh_scene without_parts_of(const fh_scene *scene, fh_solid_id crusher, fh_vec3 way,
                                 fh_platform **kept) {
    const fh_platform *whole = crusher ? scene->solids[crusher].platform : NULL;
    fh_scene rest = *scene;
    if (!whole || whole->spin != 0 || fh_dot(fh_unit(way), fh_unit(whole->velocity)) > AGAINST) {
        return rest;
    }
    rest.platforms = kept;
    rest.platform_count = 0;
    for (int i = 0; i < scene->platform_count; i++) {
        fh_platform *other = scene->platforms[i];
        if (fh_is_body(other->solid) || other->spin != 0 ||
            fh_length(fh_sub(other->velocity, whole->velocity)) > SAME_SPEED) {
            kept[rest.platform_count++] = other;
        }
    }
    return rest;
}

/* A ray leaves the filled solids that it starts in freely. Of the rest only the crusher may be
 * crossed: a door at rest, or a wall that slides along itself, is a wall like any other. */
static bool is_way_open(const fh_probe *from, fh_vec3 to, fh_solid_id crusher) {
    fh_nearby *nearby = from->nearby;
    const fh_filter usual = nearby->filter;
    fh_filter rest = usual;
    bool is_buried = is_in_solid(from);
    rest.skipped = is_buried ? 0 : crusher;
    const fh_extent whole = from->extent;
    fh_vec3 way = fh_sub(to, from->at);
    fh_platform *kept[FH_MAX_MOVING_SOLIDS + FH_MAX_NEAR_BODIES];
    const fh_scene scene = without_parts_of(usual.scene, rest.skipped, way, kept);
    rest.scene = &scene;
    fh_vec3 middle = fh_add(from->at, fh_vec(0, whole.height / 2, 0));
    if (fh_cast_ray(&rest, fh_point_offset(nearby->origin, middle), way, NULL)) {
        return false;
    }
    if (is_buried) {
        return true;
    }
    /* At half its size, since the whole of it may be in a wall already. */
    fh_probe half = *from;
    half.extent = (fh_extent){whole.radius / 2, whole.height / 2};
    half.at.y += whole.height / 4;
    fh_nearby_begin(nearby, &rest, nearby->origin);
    bool is_open = !fh_probe_sweep(&half, way, NULL);
    fh_nearby_begin(nearby, &usual, nearby->origin);
    return is_open;
}

typedef struct room_search {
    float reach;
    bool by_open_way;
    fh_solid_id crusher;
} room_search;

static bool try_place(fh_probe *probe, fh_vec3 offset, const room_search *search) {
    fh_probe trial = *probe;
    trial.at = fh_add(trial.at, offset);
    if (is_in_solid(&trial)) {
        return false;
    }
    fh_probe_clear(&trial);
    if (fh_length(fh_sub(trial.at, probe->at)) > search->reach || fh_probe_overlaps(&trial) ||
        (search->by_open_way && !is_way_open(probe, trial.at, search->crusher))) {
        return false;
    }
    *probe = trial;
    return true;
}

static bool search_for_room(fh_probe *probe, room_search search) {
    if (try_place(probe, fh_vec(0, 0, 0), &search)) {
        return true;
    }
    for (int ring = 1; ring <= ROOM_RINGS; ring++) {
        float distance = search.reach * (float)ring / (ROOM_RINGS + 1);
        for (int direction = 0; direction <= 8; direction++) {
            fh_vec3 way = direction == 0 ? fh_vec(0, 1, 0) : fh_direction_vector(direction);
            if (try_place(probe, fh_scale(way, distance), &search)) {
                return true;
            }
        }
    }
    return false;
}

bool fh_probe_find_room(fh_probe *probe, float reach, bool by_open_way) {
    return !fh_probe_overlaps(probe) ||
           search_for_room(probe, (room_search){reach, by_open_way, find_crusher(probe->nearby)});
}

fh_solid_id fh_probe_deepest_moving(const fh_probe *probe, float *depth) {
    const fh_nearby *nearby = probe->nearby;
    fh_nearby_touch(probe->nearby, probe->extent, probe->at);
    fh_solid_id deepest = 0;
    float least = INSIDE;
    for (int i = 0; i < nearby->contact_count; i++) {
        const fh_contact *contact = &nearby->contacts[i];
        if (contact->gap < least && is_moving(nearby, contact)) {
            least = contact->gap;
            deepest = nearby->solids[contact->triangle];
        }
    }
    *depth = -least - FH_SKIN;
    return deepest;
}

bool fh_probe_find_room_through(fh_probe *probe, float reach, fh_solid_id solid) {
    return search_for_room(probe, (room_search){reach, true, solid});
}
