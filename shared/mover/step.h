/* The simulation: one pure function of world, state, command and external input. */
#ifndef FH_MOVER_STEP_H
#define FH_MOVER_STEP_H

#include "shared/schema/body_state.h"
#include "shared/schema/command.h"
#include "shared/schema/state.h"
#include "shared/schema/stepped.h"
#include "shared/world/timeline.h"

#include <string.h>

/* The solid pawns that are below and above a pawn in one tick. Lengths are on the grid. */
typedef struct fh_stack_input {
    int32_t below;       /* the key of the one whose head is a floor, or 0 for none */
    fh_point head;       /* where the middle of that is expected as the tick ends */
    int32_t velocity[3]; /* of the head */
    int32_t reach;       /* how far from the middle the pawn can stand */
    int32_t has_ceiling;
    int32_t ceiling; /* the Y that the pawn's top may rise to */
    int32_t load;    /* the height of the riders that make it, if they can be lifted */
} fh_stack_input;

typedef struct fh_near_body {
    int32_t body;
    int32_t driver;        /* a pawn's id, or 0 */
    fh_body_pose poses[2]; /* as the tick starts, and as it ends */
} fh_near_body;

/* The rigid bodies that a pawn meets in one tick. It meets no others. */
typedef struct fh_body_input {
    int32_t count;
    int32_t knock[3];                      /* added to its velocity, in FH_SPEED_UNITS */
    fh_near_body near[FH_MAX_NEAR_BODIES]; /* by rising id */
} fh_body_input;

/* All that others do to a pawn in one tick. Unused parts are zero, so two compare with memcmp. */
typedef struct fh_external_input {
    int32_t push[2]; /* along X and Z, on the grid */
    fh_stack_input stack;
    fh_body_input bodies;
    int32_t has_target;
    fh_point target;
    int32_t order_count;
    fh_packed_order orders[FH_MAX_ORDERS_A_TICK];
} fh_external_input;

/* Bodies and orders are large and rare, and those not in use are zero already. */
static inline void fh_external_clear(fh_external_input *external) {
    if (external->bodies.count != 0) {
        memset(&external->bodies, 0, sizeof external->bodies);
    }
    memset(external, 0, offsetof(fh_external_input, bodies.near));
    memset((char *)external + offsetof(fh_external_input, has_target), 0,
           offsetof(fh_external_input, orders) - offsetof(fh_external_input, has_target) +
               (size_t)external->order_count * sizeof *external->orders);
}

typedef struct fh_step_event {
    uint8_t type; /* an index for fh_rules_event */
    uint8_t occurrence;
    int32_t value;
    int32_t data[FH_MAX_EVENT_WORDS]; /* by fh_event_layout; the rest are zero */
} fh_step_event;

typedef struct fh_step_result {
    fh_step_event events[FH_MAX_EVENTS_A_TICK];
    int event_count;
    int presses_applied, presses_skipped;
    fh_vec3 travel;  /* horizontal: where the pawn itself tried to go, before walls and its push */
    fh_vec3 carried; /* horizontal: how far the head that it stands on took it */
    /* The first mistake that a part made, or NULL; and the name of what it concerned. */
    const char *fault, *fault_subject;
    /* A body that is not in its input, and that one of its queries would have met; or 0. */
    fh_body_id wanted_body;
    int door_count;
    fh_solid_id doors[FH_MAX_DOORS_A_TICK]; /* that it asks to open */
    int spawn_count;
    fh_stepped_state spawns[FH_MAX_SPAWNS_A_TICK];
} fh_step_result;

/* A new pawn. All FH_MAX_STATE_WORDS are written. */
void fh_state_spawn(const fh_world *world, fh_pawn_id pawn, fh_point position, float yaw,
                    uint32_t seed, fh_state *state);
/* Copies the fields that outlast a respawn or a change of level. */
void fh_state_keep_lasting(const fh_world *world, const fh_state *old, fh_state *fresh);
/* Any words that are in range make a state that is safe to view and to step. */
fh_pawn fh_state_view(const fh_world *world, fh_pawn_id pawn, const fh_state *state);
/* Whether it sits in a body, and so passes through them all. */
bool fh_state_is_seated(const fh_world *world, const fh_state *state);
/* The state to draw between two, or beyond the second. It does not blend across a warp, and it
 * blends a rider in its platform's frame, placed where the platform is at `tick` + `fraction`. */
void fh_state_blend(const fh_world *world, const fh_state *from, const fh_state *to, float share,
                    fh_tick tick, float fraction, fh_state *out);

/* Steps `state` from fh_world_tick to the next. `external` may be NULL. Any words are safe in
 * `command` and `external`. */
void fh_step_pawn(const fh_world *world, fh_workspace *workspace, fh_pawn_id pawn, fh_state *state,
                  const fh_command *command, const fh_external_input *external,
                  fh_step_result *result);

/* A step's event as a game sees it, as FH_EVENT_FINAL. `event.type` must be registered. */
fh_event fh_event_from_step(const fh_world *world, fh_pawn_id pawn, fh_tick tick,
                            fh_step_event event);
/* Fills in the data of an event that has its type. */
void fh_event_unpack(const fh_rules *rules, const int32_t *words, fh_event *event);

#endif
