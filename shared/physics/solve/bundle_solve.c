/* Solving bundles, one row after another.
 *
 * A point with a gap lets its bodies close by just that gap, so nothing fast gets through. One that
 * overlaps is a stiff spring. Friction holds the place at which the pass found it, and not only the
 * speed, or a stack would creep by a little in every tick and topple. */
#include "shared/physics/solve/bundle.h"

#define HERTZ 90.0F
#define DAMPING_RATIO 10.0F
#define LONGEST_SLIP 3e-4F /* that friction takes back */
#define SETTLED_SPEED 0.1F /* a round that changes no speed by more is the last */
#define IMPACT_GAP 0.005F

enum { IMPACT_ROUNDS = 4 };

/* A damped spring that is solved implicitly, and so adds no energy. */
typedef struct softness {
    float rate;  /* the speed asked for, for each metre of overlap */
    float share; /* of the impulse that a rigid contact would give */
    float leak;  /* the share of the impulse so far that is taken back */
} softness;

static softness softness_of(float seconds) {
    const float frequency = 6.2831853F * HERTZ;
    const float damping = 2 * DAMPING_RATIO + seconds * frequency;
    const float stiffness = seconds * frequency * damping;
    return (softness){frequency / damping, stiffness / (1 + stiffness), 1 / (1 + stiffness)};
}

/* The velocities of a bundle's bodies, while it is being solved. */
typedef struct motion {
    fh_wide linear_a, angular_a, linear_b, angular_b;
} motion;

FH_LANES_INLINE motion load(const fh_bundle *bundle) {
    return (motion){FH_GATHER(bundle->a, velocity.linear), FH_GATHER(bundle->a, velocity.angular),
                    FH_GATHER(bundle->b, velocity.linear), FH_GATHER(bundle->b, velocity.angular)};
}

#define SCATTER(value, to, member)                                                                 \
    fh_wide_split(value, &(to)[0]->member, &(to)[1]->member, &(to)[2]->member, &(to)[3]->member)

FH_LANES_INLINE void store(const fh_bundle *bundle, const motion *now) {
    SCATTER(now->linear_a, bundle->a, velocity.linear);
    SCATTER(now->angular_a, bundle->a, velocity.angular);
    SCATTER(now->linear_b, bundle->b, velocity.linear);
    SCATTER(now->angular_b, bundle->b, velocity.angular);
}

FH_LANES_INLINE fh_lanes linear_speed(const motion *now, fh_wide along) {
    return fh_wide_dot(fh_wide_sub(now->linear_a, now->linear_b), along);
}

FH_LANES_INLINE fh_lanes angular_speed(const motion *now, const fh_row *row) {
    return fh_wide_dot(now->angular_a, row->lever_a) - fh_wide_dot(now->angular_b, row->lever_b);
}

FH_LANES_INLINE void push(motion *now, const fh_bundle *bundle, fh_wide along, fh_lanes impulse) {
    now->linear_a = fh_wide_add_scaled(now->linear_a, along, impulse * bundle->inverse_mass_a);
    now->linear_b = fh_wide_sub_scaled(now->linear_b, along, impulse * bundle->inverse_mass_b);
}

/* Makes `impulse` the row's, turns the bodies by the difference, and returns that. */
FH_LANES_INLINE fh_lanes turn(motion *now, fh_row *row, fh_lanes impulse) {
    const fh_lanes change = impulse - row->impulse;
    row->impulse = impulse;
    now->angular_a = fh_wide_add_scaled(now->angular_a, row->spin_a, change);
    now->angular_b = fh_wide_sub_scaled(now->angular_b, row->spin_b, change);
    return change;
}

/* Returns how much it changed the speed between the centres. Without `soft`, overlap is left as it
 * is. */
FH_LANES_INLINE fh_lanes solve_points_once(fh_bundle *bundle, motion *now, const softness *soft,
                                           float rate) {
    const fh_lanes inverse_mass = bundle->inverse_mass_a + bundle->inverse_mass_b, zero = {0};
    const fh_lanes linear = linear_speed(now, bundle->normal);
    fh_lanes added = zero;
    for (int i = 0; i < bundle->point_count; i++) {
        fh_point_row *point = &bundle->points[soft ? i : bundle->point_count - 1 - i];
        fh_lanes bias = fh_greater(point->gap, zero) * rate, mass = point->mass,
                 kept = point->row.impulse;
        if (soft) {
            const fh_lane_mask overlaps = point->gap <= 0;
            bias = fh_pick(overlaps,
                           fh_greater(point->gap * soft->rate, fh_splat(-bundle->parting)), bias);
            const fh_lane_mask gives = overlaps & (point->gap > -bundle->give);
            mass = fh_pick(gives, mass * soft->share, mass);
            kept -= fh_only(gives, kept * soft->leak);
        } else {
            /* One that has yet to arrive keeps its speed, which its rebound is a share of. */
            const fh_lane_mask bears = kept > 0;
            mass = fh_only(bears | (point->gap < IMPACT_GAP), mass);
        }
        const fh_lanes speed =
            linear + bias + added * inverse_mass + angular_speed(now, &point->row);
        added += turn(now, &point->row, fh_greater(kept - mass * speed, zero));
    }
    push(now, bundle, bundle->normal, added);
    return added * inverse_mass;
}

/* Returns the load: the sum of the points' impulses. A blow gets more rounds, since after one a
 * crate that lands flat is turning, and friction would send it aside. */
FH_LANES_INLINE fh_lanes solve_points(fh_bundle *bundle, motion *now, const softness *soft,
                                      float rate, bool *is_shaken) {
    for (int round = 0; round < IMPACT_ROUNDS; round++) {
        const fh_lanes change = solve_points_once(bundle, now, soft, rate);
        const bool is_blow = fh_any(change * change > SETTLED_SPEED * SETTLED_SPEED);
        *is_shaken |= is_blow;
        if (!is_blow || bundle->point_count == 1) {
            break;
        }
    }
    fh_lanes sum = {0};
    for (int i = 0; i < bundle->point_count; i++) {
        sum += bundle->points[i].row.impulse;
    }
    return sum;
}

/* Shortens two impulses, as one vector, to `limit`. */
FH_LANES_INLINE void limit_pair(fh_lanes *first, fh_lanes *second, fh_lanes limit) {
    const fh_lanes length = fh_roots(*first * *first + *second * *second);
    const fh_lanes scale = fh_lesser(limit / fh_greater(length, fh_splat(1e-15F)), fh_splat(1));
    *first *= scale;
    *second *= scale;
}

FH_LANES_INLINE void solve_friction(fh_bundle *bundle, motion *now, fh_lanes sum, float slip_rate) {
    fh_row *twist = &bundle->twist, *roll = bundle->roll, *slide = bundle->slide;
    turn(now, twist,
         fh_within(twist->impulse - bundle->twist_mass * angular_speed(now, twist),
                   sum * bundle->twist_friction));
    if (bundle->rolls) {
        fh_lanes first = roll[0].impulse - bundle->roll_mass * angular_speed(now, &roll[0]);
        fh_lanes second = roll[1].impulse - bundle->roll_mass * angular_speed(now, &roll[1]);
        limit_pair(&first, &second, sum * bundle->rolling_friction);
        turn(now, &roll[0], first);
        turn(now, &roll[1], second);
    }
    fh_lanes first = bundle->slips[0] * slip_rate + linear_speed(now, bundle->tangents[0]) +
                     angular_speed(now, &slide[0]);
    fh_lanes second = bundle->slips[1] * slip_rate + linear_speed(now, bundle->tangents[1]) +
                      angular_speed(now, &slide[1]);
    first = slide[0].impulse - bundle->slide_mass * first;
    second = slide[1].impulse - bundle->slide_mass * second;
    limit_pair(&first, &second, sum * bundle->friction);
    push(now, bundle, bundle->tangents[0], turn(now, &slide[0], first));
    push(now, bundle, bundle->tangents[1], turn(now, &slide[1], second));
}

FH_LANES_INLINE void note_touches(fh_bundle *bundle) {
    for (int i = 0; bundle->may_strike && i < bundle->point_count; i++) {
        bundle->points[i].has_touched |= bundle->points[i].row.impulse > 0;
    }
}

/* The solids come last, so that a light body that is squeezed sinks into what squeezes it, and not
 * into the wall. */
bool fh_bundles_push(fh_bundle *bundles, int count, float seconds) {
    const softness soft = softness_of(seconds);
    const float rate = 1 / seconds;
    bool is_shaken = false;
    for (int i = count - 1; i >= 0; i--) {
        fh_bundle *bundle = &bundles[i];
        motion now = load(bundle);
        solve_friction(bundle, &now, solve_points(bundle, &now, &soft, rate, &is_shaken), rate / 2);
        note_touches(bundle);
        store(bundle, &now);
    }
    return is_shaken;
}

/* Gaps and slips follow from how far the bodies have gone, as speeds do from their velocities. */
FH_LANES_INLINE void measure(fh_bundle *bundle) {
    const motion gone = {FH_GATHER(bundle->a, moved), FH_GATHER(bundle->a, turned),
                         FH_GATHER(bundle->b, moved), FH_GATHER(bundle->b, turned)};
    const fh_lanes parted = linear_speed(&gone, bundle->normal);
    for (int i = 0; i < bundle->point_count; i++) {
        fh_point_row *point = &bundle->points[i];
        point->gap = point->first_gap + parted + angular_speed(&gone, &point->row);
    }
    for (int i = 0; i < 2; i++) {
        bundle->slips[i] = fh_within(linear_speed(&gone, bundle->tangents[i]) +
                                         angular_speed(&gone, &bundle->slide[i]),
                                     fh_splat(LONGEST_SLIP));
    }
}

/* In the other order, so that neither end of a chain of contacts is favoured. */
bool fh_bundles_relax(fh_bundle *bundles, int count, float seconds) {
    const float rate = 1 / seconds;
    bool is_shaken = false;
    for (fh_bundle *bundle = bundles; bundle < bundles + count; bundle++) {
        measure(bundle);
        motion now = load(bundle);
        const fh_lanes sum = solve_points(bundle, &now, NULL, rate, &is_shaken);
        solve_friction(bundle, &now, sum, 0);
        note_touches(bundle);
        store(bundle, &now);
        bundle->load = sum;
    }
    return is_shaken;
}

void fh_bundles_tally(fh_bundle *bundles, int count) {
    for (int i = 0; i < count; i++) {
        bundles[i].total += bundles[i].load;
    }
}

/* The speed at which a point struck, or 0. */
FH_LANES_INLINE fh_lanes impact_at(const fh_point_row *point) {
    return fh_only((point->closing > FH_SLOWEST_IMPACT) & point->has_touched, point->closing);
}

/* With no restitution this still stops a body that arrived in the very last substep, which would
 * otherwise strike again in the next tick. */
static void rebound(fh_bundle *bundle) {
    motion now = load(bundle);
    for (int i = 0; i < bundle->point_count; i++) {
        bundle->points[i].row.impulse = fh_splat(0);
    }
    for (int round = 0; round < IMPACT_ROUNDS; round++) {
        for (int i = 0; i < bundle->point_count; i++) {
            fh_point_row *point = &bundle->points[i];
            const fh_lanes impact = impact_at(point);
            const fh_lanes short_by = impact * bundle->restitution -
                                      linear_speed(&now, bundle->normal) -
                                      angular_speed(&now, &point->row);
            const fh_lanes impulse =
                fh_greater(point->row.impulse + point->mass * short_by, fh_splat(0));
            push(&now, bundle, bundle->normal,
                 turn(&now, &point->row, fh_only(impact > 0, impulse)));
        }
    }
    store(bundle, &now);
}

void fh_bundles_finish(fh_bundle *bundles, int count) {
    for (fh_bundle *bundle = bundles; bundle < bundles + count; bundle++) {
        fh_lanes impact = {0};
        for (int i = 0; i < bundle->point_count; i++) {
            impact = fh_greater(impact, impact_at(&bundle->points[i]));
        }
        if (fh_any(impact > 0)) {
            rebound(bundle);
        }
        for (int lane = 0; lane < bundle->count; lane++) {
            bundle->manifolds[lane]->impulse = bundle->total[lane];
            bundle->manifolds[lane]->impact_speed = impact[lane];
        }
    }
}
