/* Sorting manifolds into bundles, and working out their rows. */
#include "shared/physics/solve/bundle.h"

#define FASTEST_PARTING 2.0F
#define SLOWEST_PARTING 0.2F
#define DEEP_OVERLAP 0.05F
/* A spring is as stiff as the lighter body needs, so a car could press a crate far into a wall. */
#define SOLID_GIVE 0.01F

enum { OPEN_BUNDLES = 8 };

/* ---- Rows ---- */

typedef struct inertias {
    fh_wide a[3], b[3];
} inertias;

FH_LANES_INLINE fh_wide transformed(const fh_wide matrix[3], fh_wide v) {
    return (fh_wide){fh_wide_dot(matrix[0], v), fh_wide_dot(matrix[1], v),
                     fh_wide_dot(matrix[2], v)};
}

/* The speed along one row that a unit of impulse along another gives by turning. */
FH_LANES_INLINE fh_lanes coupling(const fh_row *first, const fh_row *second) {
    return fh_wide_dot(first->lever_a, second->spin_a) +
           fh_wide_dot(first->lever_b, second->spin_b);
}

FH_LANES_INLINE void set_row(fh_row *row, const inertias *inverse, fh_wide lever_a,
                             fh_wide lever_b) {
    *row = (fh_row){lever_a, lever_b, transformed(inverse->a, lever_a),
                    transformed(inverse->b, lever_b), fh_splat(0)};
}

FH_LANES_INLINE fh_lanes mass_of(fh_lanes inverse) {
    return fh_only(inverse > 0, 1 / fh_greater(inverse, fh_splat(1e-20F)));
}

/* Two rows that are limited together need the same mass, or friction would not oppose the slip.
 * This one is small enough for every direction between them. */
FH_LANES_INLINE fh_lanes mass_of_pair(const fh_row rows[2], fh_lanes linear) {
    fh_lanes first = coupling(&rows[0], &rows[0]), second = coupling(&rows[1], &rows[1]);
    fh_lanes across = coupling(&rows[0], &rows[1]), half = (first - second) * 0.5F;
    return mass_of(linear + second + half + fh_roots(half * half + across * across));
}

/* A box on its face cannot roll, and is spared those rows. */
static bool lies_flat(const fh_manifold *manifold) {
    const fh_lanes *points = manifold->points;
    return manifold->count > 2 && fh_is_box(&manifold->a->shape) &&
           fh_is_box(&manifold->b->shape) &&
           fh_length(fh_cross(fh_vec_of(points[1] - points[0]), fh_vec_of(points[2] - points[0]))) >
               1e-4F;
}

static void set_materials(fh_bundle *bundle) {
    fh_lanes product = {0};
    bundle->rolls = false;
    for (int i = 0; i < FH_LANES; i++) {
        const fh_rigid *a = bundle->a[i], *b = bundle->b[i];
        product[i] = a->friction * (b->kind == FH_RIGID_SOLID ? a->friction : b->friction);
        bundle->rolling_friction[i] = product[i] > 0 && !lies_flat(bundle->manifolds[i])
                                          ? fh_max(a->rolling_friction, b->rolling_friction)
                                          : 0;
        bundle->restitution[i] = fh_max(a->restitution, b->restitution);
        bundle->inverse_mass_a[i] = bundle->manifolds[i]->inverse_masses[0];
        bundle->inverse_mass_b[i] = bundle->manifolds[i]->inverse_masses[1];
        bundle->rolls |= bundle->rolling_friction[i] > 0;
    }
    bundle->friction = fh_roots(product);
}

static void set_tangents(fh_bundle *bundle) {
    const fh_wide n = bundle->normal;
    const fh_lane_mask is_along_x = n.x * n.x > 0.36F;
    fh_wide across = {fh_only(is_along_x, -n.z), fh_only(~is_along_x, n.z),
                      fh_pick(is_along_x, n.x, -n.y)};
    bundle->tangents[0] = fh_wide_scale(across, mass_of(fh_roots(fh_wide_dot(across, across))));
    bundle->tangents[1] = fh_wide_cross(n, bundle->tangents[0]);
}

/* Friction acts at the middle of the points, where those that are not touching yet count for less.
 */
static void set_friction(fh_bundle *bundle, const inertias *inverse, const fh_wide *arms,
                         const fh_lanes *is_used) {
    fh_wide middle = {0};
    fh_lanes weights[FH_PATCH_POINTS], sum = {0}, gap = {0}, spread = {0};
    for (int i = 0; i < bundle->point_count; i++) {
        weights[i] =
            is_used[i] / (1 + 1000 * fh_greater(bundle->points[i].gap - 0.004F, fh_splat(0)));
        sum += weights[i];
    }
    const fh_lanes scale = mass_of(sum);
    for (int i = 0; i < bundle->point_count; i++) {
        weights[i] *= scale;
        middle = fh_wide_add_scaled(middle, arms[i], weights[i]);
        gap += bundle->points[i].gap * weights[i];
    }
    for (int i = 0; i < bundle->point_count; i++) {
        fh_wide way = fh_wide_sub(arms[i], middle);
        spread += fh_roots(fh_wide_dot(way, way)) * weights[i];
    }
    const fh_wide on_b = fh_wide_sub_scaled(
        fh_wide_sub(middle, FH_GATHER(bundle->manifolds, offset)), bundle->normal, gap);
    for (int i = 0; i < 2; i++) {
        const fh_wide tangent = bundle->tangents[i];
        set_row(&bundle->slide[i], inverse, fh_wide_cross(middle, tangent),
                fh_wide_cross(on_b, tangent));
        bundle->slips[i] = fh_splat(0);
    }
    bundle->slide_mass =
        mass_of_pair(bundle->slide, bundle->inverse_mass_a + bundle->inverse_mass_b);
    set_row(&bundle->twist, inverse, bundle->normal, bundle->normal);
    bundle->twist_mass = mass_of(coupling(&bundle->twist, &bundle->twist));
    bundle->twist_friction = bundle->friction * spread + bundle->rolling_friction;
    if (bundle->rolls) {
        set_row(&bundle->roll[0], inverse, bundle->tangents[0], bundle->tangents[0]);
        set_row(&bundle->roll[1], inverse, bundle->tangents[1], bundle->tangents[1]);
        bundle->roll_mass = mass_of_pair(bundle->roll, fh_splat(0));
    }
}

static void set_rows(fh_bundle *bundle) {
    fh_manifold *const *of = bundle->manifolds;
    inertias inverse;
    for (int i = 0; i < 3; i++) {
        inverse.a[i] = FH_GATHER(bundle->a, inverse_inertia[i]);
        inverse.b[i] = FH_GATHER(bundle->b, inverse_inertia[i]);
    }
    const fh_wide normal = bundle->normal = FH_GATHER(of, normal), offset = FH_GATHER(of, offset);
    const fh_wide spin_a = FH_GATHER(bundle->a, velocity.angular),
                  spin_b = FH_GATHER(bundle->b, velocity.angular);
    const fh_lanes closing =
        fh_wide_dot(normal, fh_wide_sub(FH_GATHER(bundle->b, velocity.linear),
                                        FH_GATHER(bundle->a, velocity.linear)));
    const fh_lane_mask counts = {of[0]->count, of[1]->count, of[2]->count, of[3]->count};
    fh_lanes seeds[FH_PATCH_POINTS] = {of[0]->seeds, of[1]->seeds, of[2]->seeds, of[3]->seeds};
    fh_transpose(&seeds[0], &seeds[1], &seeds[2], &seeds[3]);
    fh_wide arms[FH_PATCH_POINTS];
    fh_lanes is_used[FH_PATCH_POINTS];
    bundle->may_strike = false;
    for (int i = 0; i < bundle->point_count; i++) {
        fh_point_row *point = &bundle->points[i];
        fh_row *row = &point->row;
        arms[i] = (fh_wide){of[0]->points[i], of[1]->points[i], of[2]->points[i]};
        point->gap = of[3]->points[i];
        fh_transpose(&arms[i].x, &arms[i].y, &arms[i].z, &point->gap);
        point->first_gap = point->gap;
        is_used[i] = fh_only(counts > i, fh_splat(1));
        set_row(row, &inverse, fh_wide_cross(arms[i], normal),
                fh_wide_cross(fh_wide_sub(arms[i], offset), normal));
        row->impulse = seeds[i];
        point->mass = is_used[i] *
                      mass_of(bundle->inverse_mass_a + bundle->inverse_mass_b + coupling(row, row));
        point->closing =
            closing + fh_wide_dot(spin_b, row->lever_b) - fh_wide_dot(spin_a, row->lever_a);
        point->has_touched = (fh_lane_mask){0};
        bundle->may_strike |= fh_any((point->closing > FH_SLOWEST_IMPACT) & (counts > i));
    }
    set_tangents(bundle);
    set_friction(bundle, &inverse, arms, is_used);
    bundle->total = fh_splat(0);
}

/* ---- Sorting ---- */

static bool fits(const fh_bundle *bundle, const fh_manifold *manifold) {
    const fh_rigid *a = manifold->a, *b = manifold->b->kind == FH_RIGID_SOLID ? a : manifold->b;
    bool is_shared = false;
    for (int i = 0; i < bundle->count; i++) {
        is_shared |=
            (bundle->a[i] == a) | (bundle->b[i] == a) | (bundle->a[i] == b) | (bundle->b[i] == b);
    }
    return !is_shared && bundle->count < FH_LANES;
}

/* Into the first of the last few bundles in which it fits, or else a new one. */
static bool place(fh_manifold *manifold, fh_bundle *bundles, int *first_open, int *made) {
    while (*first_open < *made &&
           (bundles[*first_open].count == FH_LANES || *made - *first_open > OPEN_BUNDLES)) {
        ++*first_open;
    }
    int at = *first_open;
    while (at < *made && !fits(&bundles[at], manifold)) {
        at++;
    }
    if (at == FH_MAX_BUNDLES) {
        return false;
    }
    fh_bundle *bundle = &bundles[at];
    if (at == *made) {
        ++*made;
        bundle->count = 0;
        bundle->point_count = manifold->count;
    }
    bundle->a[bundle->count] = manifold->a;
    bundle->b[bundle->count] = manifold->b;
    bundle->manifolds[bundle->count++] = manifold;
    return true;
}

/* Places the manifolds that are with solids, or else the others, after the bundles made so far. */
static bool place_all(fh_manifold *manifolds, int count, bool with_solids, fh_bundle *bundles,
                      int *made) {
    bool has_room = true;
    int first_open = *made;
    /* A bundle costs as much as its largest manifold, so like goes with like. */
    for (int points = FH_PATCH_POINTS; points > 0; points--) {
        for (int i = 0; i < count; i++) {
            if (manifolds[i].count == points &&
                (manifolds[i].b->kind == FH_RIGID_SOLID) == with_solids) {
                has_room &= place(&manifolds[i], bundles, &first_open, made);
            }
        }
    }
    return has_room;
}

/* Along a row of bodies that overlap, the speeds add up, and those at its ends would be flung. */
static float parting_of_bodies(const fh_manifold *manifolds, int count) {
    int deep = 0;
    for (const fh_manifold *manifold = manifolds; manifold < manifolds + count; manifold++) {
        deep += manifold->points[0][3] < -DEEP_OVERLAP && manifold->a->kind == FH_RIGID_BODY &&
                manifold->b->kind == FH_RIGID_BODY;
    }
    return deep > 2 ? fh_max(2 * FASTEST_PARTING / (float)deep, SLOWEST_PARTING) : FASTEST_PARTING;
}

int fh_bundles_make(fh_manifold *manifolds, int count, fh_rigid *still, fh_bundle *bundles,
                    bool *is_short) {
    int made = 0;
    *is_short = !place_all(manifolds, count, true, bundles, &made);
    *is_short |= !place_all(manifolds, count, false, bundles, &made);
    const float parting = parting_of_bodies(manifolds, count);
    fh_manifold nothing = {0};
    for (int i = 0; i < made; i++) {
        fh_bundle *bundle = &bundles[i];
        for (int lane = bundle->count; lane < FH_LANES; lane++) {
            bundle->a[lane] = bundle->b[lane] = still;
            bundle->manifolds[lane] = &nothing;
        }
        const bool is_with_solids = bundle->b[0]->kind == FH_RIGID_SOLID;
        bundle->parting = is_with_solids ? FASTEST_PARTING : parting;
        bundle->give = is_with_solids ? SOLID_GIVE : FH_MAX_BODY_METRES;
        set_materials(bundle);
        set_rows(bundle);
        for (int lane = bundle->count; lane < FH_LANES; lane++) {
            bundle->manifolds[lane] = NULL;
        }
    }
    return made;
}
