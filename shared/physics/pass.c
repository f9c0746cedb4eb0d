#include "shared/physics/pass.h"

#include "shared/physics/contacts.h"
#include "shared/physics/crush.h"
#include "shared/physics/pawns.h"
#include "shared/physics/solids.h"

/* In one pass. Further than this, the contacts found at its start would be too unlike the truth. */
#define LONGEST_TRAVEL 0.3F
#define WIDEST_TURN 0.3F
/* How deep an unforeseen move may sink a body into something, at most and in its inner radii. */
#define DEEPEST_STRAY 0.04F
#define STRAY_RADII 0.25F
#define SHOWN_GAP 0.005F

enum { MOST_CONTACT_ROUNDS = 12, BUNDLES_A_BLOW = 64 };

/* ---- Planning ---- */

/* The rim of a thin body may not sweep further than it is thick. */
static float widest_turn(const fh_rigid *rigid) {
    return fh_clamp(2 * fh_inner_radius(&rigid->shape) / rigid->core_reach, WIDEST_TURN / 4,
                    WIDEST_TURN);
}

/* Returns how many of the `left` substeps the pass is to have. */
static int plan(fh_body_island *island, int left) {
    const float substep = island->substep_seconds;
    float pace = 0; /* passes a second */
    for (fh_rigid *rigid = island->rigids; rigid < island->rigids + island->rigid_count; rigid++) {
        rigid->top_speed = fh_max(sqrtf(fh_lanes_square(rigid->velocity.linear)), rigid->top_speed);
        rigid->top_spin = fh_max(sqrtf(fh_lanes_square(rigid->velocity.angular)), rigid->top_spin);
        pace =
            fh_max(pace, fh_max(rigid->top_speed / LONGEST_TRAVEL,
                                rigid->core_reach > 0 ? rigid->top_spin / widest_turn(rigid) : 0));
    }
    const int passes = 1 + fh_round_within(floorf(pace * substep * (float)left), 0, left - 1);
    const int length = (left + passes - 1) / passes;
    const float seconds = island->pass_seconds = (float)length * substep;
    for (fh_rigid *rigid = island->rigids; rigid < island->rigids + island->rigid_count; rigid++) {
        const float gained = sqrtf(fh_lanes_square(rigid->pull.linear)) * (float)length / 2;
        const float travel = fh_min(rigid->top_speed + gained, FH_MAX_BODY_SPEED) * seconds;
        const float sweep = fh_min(rigid->top_spin, FH_MAX_BODY_SPIN) * seconds * rigid->core_reach;
        const float slack =
            FH_CONTACT_MARGIN + fh_min(STRAY_RADII * fh_inner_radius(&rigid->shape), DEEPEST_STRAY);
        const float turn = (sweep + slack) / fh_max(rigid->core_reach, 1e-6F);
        rigid->reach = travel + sweep;
        rigid->most_moved = travel + sweep + slack;
        rigid->most_turned = turn;
        rigid->top_speed = rigid->top_spin = 0;
    }
    return length;
}

/* ---- One substep ---- */

/* Contacts start from the impulses that they last gave. What those do to a body is what they did to
 * it then, so that is added whole, and not contact by contact. */
static void accelerate(fh_body_island *island) {
    for (fh_rigid *rigid = island->rigids; rigid < island->rigids + island->rigid_count; rigid++) {
        rigid->previous = rigid->velocity;
        fh_twist unaided = {(rigid->velocity.linear + rigid->pull.linear) * rigid->kept,
                            (rigid->velocity.angular + rigid->pull.angular) * rigid->kept};
        fh_twist_limit(&unaided);
        rigid->unaided = unaided;
        rigid->velocity = (fh_twist){unaided.linear + rigid->carried.linear,
                                     unaided.angular + rigid->carried.angular};
    }
    for (int i = 0; i < island->joint_count; i++) {
        fh_joint_warm(&island->joints[i]);
    }
}

static bool strays(const fh_body_island *island) {
    const float seconds = island->substep_seconds;
    bool does = false;
    for (const fh_rigid *rigid = island->rigids; rigid < island->rigids + island->body_count;
         rigid++) {
        const float moved = sqrtf(fh_lanes_square(rigid->moved + rigid->velocity.linear * seconds));
        const float turned =
            sqrtf(fh_lanes_square(rigid->turned + rigid->velocity.angular * seconds));
        does |=
            moved + turned * rigid->core_reach > rigid->most_moved || turned > rigid->most_turned;
    }
    return does;
}

static void take_back(fh_body_island *island) {
    for (fh_rigid *rigid = island->rigids; rigid < island->rigids + island->rigid_count; rigid++) {
        rigid->top_speed = sqrtf(fh_lanes_square(rigid->velocity.linear));
        rigid->top_spin = sqrtf(fh_lanes_square(rigid->velocity.angular));
        rigid->velocity = rigid->previous;
    }
    for (int i = 0; i < island->joint_count; i++) {
        fh_joint_forget(&island->joints[i]);
    }
}

static void move(fh_rigid *rigids, int count, float seconds) {
    for (fh_rigid *rigid = rigids; rigid < rigids + count; rigid++) {
        rigid->moved += rigid->velocity.linear * seconds;
        rigid->turned += rigid->velocity.angular * seconds;
    }
}

/* One round leaves a blow half passed on, so that a crate hops when a pawn lands on it. More are
 * run as far as the size of the island allows. */
static void solve_contacts(fh_body_island *island, bool (*run_round)(fh_bundle *, int, float)) {
    int rounds = fh_clamp_int(BUNDLES_A_BLOW / (island->bundle_count + 1), 1, MOST_CONTACT_ROUNDS);
    while (run_round(island->bundles, island->bundle_count, island->substep_seconds) &&
           rounds > 1) {
        rounds--;
    }
}

/* False if it was taken back. */
static bool run_substep(fh_body_island *island, int extra_rounds, bool may_take_back) {
    const float seconds = island->substep_seconds;
    fh_pawns_steer(island);
    accelerate(island);
    for (int i = 0; i < island->joint_count; i++) {
        fh_joint_solve(&island->joints[i], seconds, true);
    }
    for (int round = 0; round < extra_rounds; round++) {
        fh_bundles_push(island->bundles, island->bundle_count, seconds);
    }
    solve_contacts(island, fh_bundles_push);
    if (may_take_back && strays(island)) {
        take_back(island);
        return false;
    }
    move(island->rigids, island->rigid_count, seconds);
    move(island->platforms, island->platform_count, seconds);
    solve_contacts(island, fh_bundles_relax);
    fh_bundles_tally(island->bundles, island->bundle_count);
    for (int i = island->joint_count - 1; i >= 0; i--) {
        fh_joint_measure(&island->joints[i]);
        fh_joint_solve(&island->joints[i], seconds, false);
    }
    for (fh_rigid *rigid = island->rigids; rigid < island->rigids + island->rigid_count; rigid++) {
        rigid->carried = (fh_twist){rigid->velocity.linear - rigid->unaided.linear,
                                    rigid->velocity.angular - rigid->unaided.angular};
    }
    island->substeps_done++;
    return true;
}

/* ---- What came of a pass ---- */

static void note_impact(fh_rigid *rigid, float speed, fh_solid_id solid) {
    if (speed > rigid->impact_speed) {
        rigid->impact_speed = speed;
        rigid->impact_solid = solid;
    }
}

static void show(const fh_body_island *island, const fh_manifold *manifold) {
    fh_roster *roster = island->roster;
    const bool is_first = manifold->a->kind == FH_RIGID_BODY;
    const fh_rigid *body = is_first ? manifold->a : manifold->b;
    int count = 0;
    for (int i = 0; i < manifold->count; i++) {
        count += manifold->points[i][3] < SHOWN_GAP;
    }
    for (int i = 0; i < manifold->count && body->kind == FH_RIGID_BODY; i++) {
        if (count > 0 && manifold->points[i][3] >= SHOWN_GAP) {
            continue;
        }
        int at = __atomic_fetch_add(&roster->contact_count, 1, __ATOMIC_RELAXED);
        if (at < FH_MAX_SHOWN_CONTACTS) {
            roster->contacts[at] = (fh_body_contact){
                fh_point_shifted(fh_rigid_position(manifold->a), fh_vec_of(manifold->points[i])),
                fh_vec_of(is_first ? manifold->normal : -manifold->normal),
                manifold->impulse / island->pass_seconds /
                    (float)(count > 0 ? count : manifold->count),
                fh_body_of_solid(body->solid)};
        }
    }
}

static void finish(fh_body_island *island) {
    fh_bundles_finish(island->bundles, island->bundle_count);
    const bool is_shown =
        island->roster->is_watched && island->substeps_done == island->substep_count;
    for (const fh_manifold *manifold = island->manifolds;
         manifold < island->manifolds + island->manifold_count; manifold++) {
        if (manifold->a->kind == FH_RIGID_BODY) {
            note_impact(manifold->a, manifold->impact_speed, manifold->solid);
            note_impact(manifold->b, manifold->impact_speed, manifold->a->solid);
        } else {
            fh_pawns_feel(island, manifold);
        }
        if (is_shown && manifold->impulse > 0) {
            show(island, manifold);
        }
    }
    for (int i = 0; i < island->rigid_count; i++) {
        if (i < island->body_count) {
            fh_keep_out_of_solids(island, &island->rigids[i]);
        }
        fh_rigid_advance(&island->rigids[i]);
    }
}

void fh_run_passes(fh_body_island *island, int end) {
    bool is_second_try = false;
    while (island->substeps_done < end) {
        const int length = plan(island, end - island->substeps_done);
        fh_find_contacts(island);
        fh_note_squeezed(island);
        fh_seed_weights(island->rigids, island->rigid_count, island->manifolds,
                        island->manifold_count, island->keys);
        bool is_short = false;
        island->bundle_count = fh_bundles_make(island->manifolds, island->manifold_count,
                                               &island->still, island->bundles, &is_short);
        island->fault = is_short ? FH_TOO_MANY_CONTACTS : island->fault;
        for (int i = 0; i < island->joint_count; i++) {
            fh_joint_measure(&island->joints[i]);
        }
        /* Friction starts a pass from nothing, and until it has built up a pile creeps. */
        const int first_rounds = (length - 1) / 2;
        int done = 0;
        while (done < length &&
               run_substep(island, done > 0 ? 0 : first_rounds, done > 0 || !is_second_try)) {
            done++;
        }
        is_second_try = done < length;
        finish(island);
    }
}
