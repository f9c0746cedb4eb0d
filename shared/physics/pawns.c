#include "shared/physics/pawns.h"

#include "shared/collision/nearby.h"
#include "shared/physics/solve/sort.h"
#include "shared/schema/state.h"

#include <string.h>

/* In masses of the body: the most that a pawn has for it. A light body between a far heavier one
 * and the ground would take more substeps to solve than a tick has. */
#define HEAVIEST_RIDER 4.0F
#define HEAVIEST_PUSHER 16.0F
/* A low body with this share of the pawn's mass is stepped onto, and a lighter one is kicked. */
#define LIGHTEST_STEP 0.25F
/* How far ahead of itself it keeps what it kicks, or its own step would climb onto that. */
#define KICK_GAP 0.03F
/* The cosine within which a solid is behind a pawn that a body presses on. */
#define BACKING 0.7F
#define GROUND_NORMAL 0.7F
#define GROUND_GAP 0.01F
#define SLOWEST_KNOCK 0.25F

static fh_island_pawn *pawn_of(fh_body_island *island, const fh_rigid *capsule) {
    return &island->pawns[capsule - island->rigids - island->body_count];
}

/* ---- Loading ---- */

/* Leaves their indexes in `keys`, by rising id, and returns how many there are. */
static int find_proxies(fh_body_island *island) {
    const fh_roster *roster = island->roster;
    int count = 0;
    for (int place = 0; place < island->body_count && roster->proxy_bounds.count > 0; place++) {
        const int body = island->members[place];
        const int found = fh_box_index_find(&roster->proxy_bounds, roster->body_bounds.boxes[body],
                                            island->found);
        for (int i = 0; i < found; i++) {
            const int index = island->found[i];
            if (!island->is_met[index] &&
                fh_roster_reaches(roster, &roster->proxies[index], body)) {
                island->is_met[index] = true;
                island->keys[count++] = fh_sort_key(roster->proxies[index].pawn, index);
            }
        }
    }
    for (int i = 0; i < count; i++) {
        island->is_met[fh_sorted_index(island->keys[i])] = false;
    }
    fh_sort_keys(island->keys, count);
    return count;
}

static void load_mass(fh_rigid *rigid, fh_rigid_kind kind, float mass, fh_point origin,
                      fh_vec3 shift) {
    memset(rigid, 0, sizeof *rigid);
    rigid->kind = kind;
    rigid->mass = mass;
    rigid->inverse_mass = 1 / mass;
    rigid->kept = 1;
    rigid->origin = origin;
    rigid->shift = shift;
}

/* It presses on the point of the base that is nearest to the pawn's foot, which may overhang. */
static void load_weight(fh_body_island *island, fh_island_pawn *pawn) {
    const fh_pawn_proxy *proxy = pawn->proxy;
    const fh_rigid *base = pawn->base;
    fh_vec3 foot = fh_between(base->origin, proxy->capsule.position);
    foot.y += proxy->capsule.radius;
    foot = fh_into_frame(&base->shape, foot);
    const fh_vec3 core = fh_nearest_in_core(base->shape.half, foot);
    const fh_vec3 arm = fh_out_of_frame(
        &base->shape, fh_add_scaled(core, fh_unit(fh_sub(foot, core)), base->shape.radius));
    fh_rigid *weight = pawn->weight = &island->rigids[island->rigid_count++];
    load_mass(weight, FH_RIGID_WEIGHT, fh_min(proxy->mass, HEAVIEST_RIDER * base->mass),
              base->origin, arm);
    weight->velocity.linear = fh_lanes_of(fh_rigid_velocity_at(base, arm));
    weight->pull.linear[1] = -proxy->gravity * island->substep_seconds;
}

/* NULL for one in another island, of which nothing may be read. */
static fh_rigid *find_base(fh_body_island *island, fh_body_id id) {
    const int index = fh_roster_find(island->roster, id);
    const int place = index >= 0 ? island->roster->entries[index].place : -1;
    return place >= 0 && place < island->body_count && island->members[place] == index
               ? &island->rigids[place]
               : NULL;
}

static void load_pawn(fh_body_island *island, int place, const fh_pawn_proxy *proxy) {
    fh_island_pawn *pawn = &island->pawns[place];
    fh_rigid *capsule = &island->rigids[island->body_count + place];
    *pawn = (fh_island_pawn){proxy, capsule, find_base(island, proxy->base),
                             .first_velocity = proxy->velocity, proxy->wanted_velocity};
    /* With the skin that the pawn keeps between itself and what it leans on. */
    fh_collider shape = fh_upright_capsule(proxy->capsule.radius, proxy->capsule.height);
    load_mass(capsule, FH_RIGID_CAPSULE, proxy->mass, proxy->capsule.position,
              fh_vec(0, shape.half.y + shape.radius, 0));
    shape.radius += FH_SKIN;
    capsule->shape = shape;
    capsule->layers = proxy->layers;
    if (pawn->base) {
        load_weight(island, pawn);
        const fh_vec3 carried = fh_vec_of(pawn->weight->velocity.linear);
        pawn->first_velocity = fh_add(pawn->first_velocity, carried);
        pawn->wanted_velocity = fh_add(pawn->wanted_velocity, carried);
    }
    capsule->velocity.linear = fh_lanes_of(pawn->first_velocity);
    fh_twist_limit(&capsule->velocity);
}

void fh_pawns_load(fh_body_island *island) {
    island->pawn_count = find_proxies(island);
    if (island->pawn_count > FH_MAX_ISLAND_PAWNS) {
        island->pawn_count = FH_MAX_ISLAND_PAWNS;
        island->fault = "too many pawns touch its island";
    }
    island->rigid_count = island->body_count + island->pawn_count;
    for (int i = 0; i < island->pawn_count; i++) {
        load_pawn(island, i, &island->roster->proxies[fh_sorted_index(island->keys[i])]);
    }
}

/* ---- Contacts ---- */

/* A walker's velocity is level, and it keeps all of that on a slope. */
static void follow_slope(fh_island_pawn *pawn, const fh_manifold *ground) {
    const fh_vec3 normal = fh_vec_of(ground->normal);
    if (pawn->proxy->is_grounded && normal.y > GROUND_NORMAL && ground->points[0][3] < GROUND_GAP) {
        const fh_vec3 under = fh_rigid_velocity_at(ground->b, fh_vec_of(-ground->offset));
        pawn->first_velocity.y -= fh_dot(fh_sub(pawn->first_velocity, under), normal) / normal.y;
        pawn->capsule->velocity.linear[1] = pawn->first_velocity.y;
    }
}

void fh_pawns_meet_ground(fh_body_island *island) {
    for (int i = 0; i < island->pawn_count; i++) {
        island->pawns[i].solid_count = 0;
    }
    for (int i = island->manifold_count - 1;
         i >= 0 && island->manifolds[i].a->kind == FH_RIGID_CAPSULE; i--) {
        fh_island_pawn *pawn = pawn_of(island, island->manifolds[i].a);
        pawn->first_solid = i;
        pawn->solid_count++;
        if (island->substeps_done == 0) {
            follow_slope(pawn, &island->manifolds[i]);
        }
    }
    for (int i = 0; i < island->pawn_count; i++) {
        if (island->pawns[i].weight) {
            fh_island_add_manifold(island, island->pawns[i].weight, island->pawns[i].base,
                                   &(fh_patch){{0, 1, 0}, 1});
        }
    }
}

static bool is_low(const fh_island_pawn *pawn, const fh_rigid *body, const fh_patch *patch) {
    const fh_collider *shape = &pawn->capsule->shape;
    float top = patch->points[0].at.y;
    for (int i = 1; i < patch->count; i++) {
        top = fh_max(top, patch->points[i].at.y);
    }
    top += shape->half.y + shape->radius + body->shape.radius * (1 - patch->normal.y) -
           patch->normal.y * fh_patch_gap(patch);
    return top <= pawn->proxy->step_height;
}

/* A walker's round foot would otherwise press what is low into the ground, and ride up over it. */
static void level_out(fh_patch *patch, const fh_rigid *body) {
    const float across = fh_length(fh_flat(patch->normal)), upward = patch->normal.y;
    patch->normal = fh_scale(fh_flat(patch->normal), 1 / across);
    for (int i = 0; i < patch->count; i++) {
        patch->points[i].at.y -= (patch->points[i].gap + body->shape.radius) * upward;
        patch->points[i].gap /= across;
    }
}

static bool is_backed(const fh_body_island *island, const fh_island_pawn *pawn, fh_vec3 normal) {
    for (int i = pawn->first_solid; i < pawn->first_solid + pawn->solid_count; i++) {
        if (fh_dot(fh_vec_of(island->manifolds[i].normal), normal) < -BACKING) {
            return true;
        }
    }
    return false;
}

/* False if the pawn's own step will take it onto the body. */
static bool fit_to_walker(const fh_island_pawn *pawn, const fh_rigid *body, fh_patch *patch) {
    const bool is_below_step = is_low(pawn, body, patch);
    if (patch->normal.y > GROUND_NORMAL ||
        (is_below_step && body->mass >= LIGHTEST_STEP * pawn->proxy->mass)) {
        return false;
    }
    if (patch->normal.y > 0) {
        level_out(patch, body);
    }
    for (int i = 0; i < patch->count && is_below_step && pawn->proxy->is_moving; i++) {
        patch->points[i].at.y = fh_rigid_offset(pawn->capsule, body).y;
        patch->points[i].gap -= KICK_GAP;
    }
    return true;
}

void fh_pawns_meet_body(fh_body_island *island, fh_rigid *capsule, fh_rigid *body,
                        fh_patch *patch) {
    fh_island_pawn *pawn = pawn_of(island, capsule);
    if (body == pawn->base || (pawn->proxy->is_grounded && !fit_to_walker(pawn, body, patch))) {
        return;
    }
    fh_manifold *manifold = fh_island_add_manifold(island, capsule, body, patch);
    if (manifold) {
        /* With a wall behind it, it must be able to stop any body. */
        const float mass = body->mass > capsule->mass && is_backed(island, pawn, patch->normal)
                               ? body->mass
                               : fh_min(capsule->mass, HEAVIEST_PUSHER * body->mass);
        manifold->inverse_masses[0] = 1 / mass;
        pawn->felt_mass = fh_max(pawn->felt_mass, mass);
    }
}

/* ---- Moving ---- */

void fh_pawns_steer(fh_body_island *island) {
    const float seconds = island->substep_seconds;
    for (const fh_island_pawn *pawn = island->pawns; pawn < island->pawns + island->pawn_count;
         pawn++) {
        const fh_pawn_proxy *proxy = pawn->proxy;
        const float mass = pawn->felt_mass > 0 ? pawn->felt_mass : proxy->mass;
        const float acceleration = fh_min(proxy->acceleration, proxy->push_force / mass);
        const fh_vec3 short_by =
            fh_flat(fh_sub(pawn->wanted_velocity, fh_vec_of(pawn->capsule->velocity.linear)));
        fh_vec3 pull = fh_limit(short_by, acceleration * seconds);
        pull.y = proxy->is_grounded ? 0 : -proxy->gravity * seconds;
        pawn->capsule->pull.linear = fh_lanes_of(pull);
    }
}

void fh_pawns_feel(fh_body_island *island, const fh_manifold *manifold) {
    if (manifold->a->kind == FH_RIGID_CAPSULE && manifold->b->kind == FH_RIGID_BODY) {
        fh_island_pawn *pawn = pawn_of(island, manifold->a);
        pawn->impulse =
            fh_add_scaled(pawn->impulse, fh_vec_of(manifold->normal), manifold->impulse);
    }
}

/* A body that only holds a pawn back gives no knock, since the pawn's own step stops at it. */
void fh_pawns_store(const fh_body_island *island) {
    for (const fh_island_pawn *pawn = island->pawns; pawn < island->pawns + island->pawn_count;
         pawn++) {
        const fh_vec3 away = fh_unit(pawn->impulse);
        const float before = fh_dot(pawn->first_velocity, away);
        const float gained =
            fh_min(fh_dot(fh_vec_of(pawn->capsule->velocity.linear), away) - before,
                   fh_length(pawn->impulse) / pawn->proxy->mass);
        if (gained + fh_min(before, 0) < SLOWEST_KNOCK) {
            continue;
        }
        fh_vec3 knock = fh_scale(away, gained);
        knock.y = pawn->proxy->is_grounded ? fh_max(knock.y, 0) : knock.y;
        int32_t words[3];
        fh_pack_vec(knock, FH_SPEED_UNITS, FH_MAX_BODY_SPEED * FH_SPEED_UNITS, words);
        for (int i = 0; i < 3; i++) {
            /* Islands on other threads may add to it too. Sums of integers have no order. */
            __atomic_fetch_add(&pawn->proxy->knock[i], words[i], __ATOMIC_RELAXED);
        }
    }
}
