/* All that takes part in one tick of rigid bodies, and its division into islands.
 *
 * An island is an awake body with everything that it is joined to or whose bounds it could touch in
 * the tick, and so on from those. Nothing of it is remembered, so a rollback has nothing to
 * restore, and a sleeper that is woken wakes its whole pile. Pawns do not join islands: each island
 * has its own copy of those that act on it. So islands can be stepped in any order, on any thread,
 * or alone.
 *
 * Use it in this order: begin, add the proxies, divide, and step each island. */
#ifndef FH_PHYSICS_ROSTER_H
#define FH_PHYSICS_ROSTER_H

#include "shared/physics/body.h"
#include "shared/physics/box_index.h"

/* A pawn, as bodies feel it. */
typedef struct fh_pawn_proxy {
    fh_pawn_id pawn;
    fh_capsule capsule;
    fh_vec3 velocity, wanted_velocity; /* both relative to `base` */
    float mass, push_force;
    float acceleration, gravity, step_height;
    uint32_t layers;
    fh_body_id base; /* that bears its weight, or 0 */
    bool is_grounded;
    bool is_moving; /* or trying to */
    int32_t *knock; /* each island adds to these three, in FH_SPEED_UNITS */
} fh_pawn_proxy;

typedef struct fh_driver {
    fh_pawn view;
    fh_vehicle_controls controls;
} fh_driver;

typedef struct fh_roster_entry {
    const fh_body_form *form; /* NULL leaves the body out */
    bool is_awake;
    bool is_stirred; /* by something that is no body, so it is not calm */
    bool has_jumped; /* out of its bounds, since it was being crushed */
    int first_joint; /* an end of a joint: twice the joint's index, plus 0 or 1; or -1 */
    int place;       /* among the members of its island, or -1 */
} fh_roster_entry;

typedef struct fh_roster {
    const fh_world *world;
    fh_physics_body *bodies;
    int count;
    fh_roster_entry entries[FH_MAX_BODIES];
    fh_driver drivers[FH_MAX_BODIES];    /* of those bodies that have one */
    int16_t index_of[FH_MAX_BODIES + 1]; /* by id; stale for one that is not listed */
    fh_box_index body_bounds;

    const fh_joint_form *joints;
    int next_joints[2 * FH_MAX_JOINTS];

    fh_pawn_proxy proxies[FH_INDEXED_BOXES];
    fh_box_index proxy_bounds;

    int island_count;
    uint16_t members[FH_MAX_BODIES]; /* island by island, and within each by rising id */
    int island_starts[FH_MAX_BODIES + 1];

    /* With `is_watched`, the islands list their contacts here. The count may pass the room. */
    bool is_watched;
    int contact_count;
    fh_body_contact contacts[FH_MAX_SHOWN_CONTACTS];

    uint16_t found[FH_INDEXED_BOXES];
    uint64_t keys[FH_MAX_BODIES];
} fh_roster;

/* `bodies` are by rising id. */
void fh_roster_begin(fh_roster *roster, const fh_world *world, fh_physics_body *bodies, int count);
/* It wakes the bodies that it could move. One that is near none is dropped. */
void fh_roster_add_proxy(fh_roster *roster, const fh_pawn_proxy *proxy);
/* Of two that claim one vehicle, the lower id drives. */
void fh_roster_add_driver(fh_roster *roster, fh_body_id body, const fh_driver *driver);
void fh_roster_divide(fh_roster *roster);
/* After the islands have stepped: widens the bounds of the bodies that have jumped. */
void fh_roster_follow_jumps(fh_roster *roster);

/* The index of a body that takes part, or -1. */
static inline int fh_roster_find(const fh_roster *roster, fh_body_id id) {
    int index = id >= 1 && id <= FH_MAX_BODIES ? roster->index_of[id] : -1;
    return index >= 0 && index < roster->count && roster->bodies[index].id == id &&
                   roster->entries[index].form
               ? index
               : -1;
}

/* Whether a proxy could touch a body in this tick. */
bool fh_roster_reaches(const fh_roster *roster, const fh_pawn_proxy *proxy, int index);

#endif
