/* Solids come first, so that an island with too many contacts still has its floor. Pairs are found
 * by sorting the bounds along X, in an order that depends on nothing outside the island. */
#include "shared/physics/contacts.h"

#include "shared/physics/pawns.h"
#include "shared/physics/solids.h"
#include "shared/physics/solve/sort.h"

static bool are_joined(const fh_body_island *island, const fh_rigid *a, const fh_rigid *b) {
    const fh_roster *roster = island->roster;
    int end = roster->entries[island->members[a - island->rigids]].first_joint;
    for (; end >= 0; end = roster->next_joints[end]) {
        if (roster->joints[end / 2].bodies[1 - end % 2] == fh_body_of_solid(b->solid)) {
            return true;
        }
    }
    return false;
}

/* `a` is the later of the two, so if either is a pawn's capsule, it is. */
static void meet(fh_body_island *island, fh_rigid *a, fh_rigid *b) {
    if (b->kind != FH_RIGID_BODY || !(a->layers & b->layers) ||
        (a->is_jointed && b->is_jointed && are_joined(island, a, b))) {
        return;
    }
    fh_patch patch;
    if (!fh_collide(&a->shape, &b->shape, fh_rigid_offset(a, b),
                    FH_CONTACT_MARGIN + a->reach + b->reach, &patch)) {
        return;
    }
    if (a->kind == FH_RIGID_BODY) {
        fh_island_add_manifold(island, a, b, &patch);
    } else {
        fh_pawns_meet_body(island, a, b, &patch);
    }
}

static void find_pairs(fh_body_island *island, int count) {
    fh_sort_keys(island->keys, count);
    for (int i = 0; i < count; i++) {
        const int first = fh_sorted_index(island->keys[i]);
        const fh_box *own = &island->bounds[first];
        int found = 0;
        for (int j = i + 1; j < count; j++) {
            const int second = fh_sorted_index(island->keys[j]);
            const fh_box *other = &island->bounds[second];
            if (other->low.x > own->high.x) {
                break;
            }
            island->found[found] = (uint16_t)second;
            found += (other->low.y <= own->high.y) & (other->high.y >= own->low.y) &
                     (other->low.z <= own->high.z) & (other->high.z >= own->low.z);
        }
        for (int j = 0; j < found; j++) {
            const int second = island->found[j];
            meet(island, &island->rigids[first > second ? first : second],
                 &island->rigids[first > second ? second : first]);
        }
    }
}

void fh_find_contacts(fh_body_island *island) {
    const int count = island->body_count + island->pawn_count;
    island->manifold_count = island->platform_count = 0;
    for (int i = 0; i < count; i++) {
        fh_rigid *rigid = &island->rigids[i];
        const fh_vec3 reach = fh_collider_reach(&rigid->shape, FH_CONTACT_MARGIN + rigid->reach);
        island->bounds[i] = (fh_box){fh_point_shifted(rigid->origin, fh_sub(rigid->shift, reach)),
                                     fh_point_shifted(rigid->origin, fh_add(rigid->shift, reach))};
        island->keys[i] = fh_sort_key(island->bounds[i].low.x, i);
        fh_meet_solids(island, rigid, &island->bounds[i]);
    }
    fh_pawns_meet_ground(island);
    find_pairs(island, count);
}
