/* A game's objects, as the authority keeps them. This is what the game's rules and the replication
 * see. One that has a step is also in the simulation, and each tick brings the two into line. */
#ifndef FH_MATCH_OBJECTS_H
#define FH_MATCH_OBJECTS_H

#include "server/match/match.h"

/* An object as its owner sees it, or as the others do. */
typedef struct fh_object_state {
    int32_t words[FH_MAX_RECORD_WORDS];
    uint32_t version;
    fh_tick changed, began; /* the first states to show its last change, and its last run of them */
} fh_object_state;

/* An object that is removed stays in its slot until that is needed again. */
typedef struct fh_stored_object {
    fh_object object;
    const fh_record_type *type;
    bool removed;
    fh_object_state exact, shared;
    bool is_predicted; /* by its owner, who is sent it in snapshots */
    fh_record_memory data;

    /* If it has a step. */
    fh_tick born; /* the state that `birth` is of */
    int32_t birth[FH_MAX_RECORD_WORDS];
    uint32_t event_count;
    fh_timed_event events[FH_MAX_OBJECT_EVENTS]; /* a ring */
} fh_stored_object;

typedef struct fh_object_store {
    fh_match *match;
    fh_stored_object *slots;
    int slot_count, live_count;
    /* A ring, longest vacant first, so that players have time to hear of a removal. */
    uint16_t *vacant;
    int first_vacant, vacant_count;
    uint16_t *listed; /* oldest first: the live ones, and those removed since the last sweep */
    int listed_count;
} fh_object_store;

/* A game with no type of object gets no slots. False if memory runs out. */
bool fh_object_store_init(fh_object_store *store, fh_match *match);
/* NULL, with an error, unless it is live. */
fh_stored_object *fh_object_store_find(const fh_object_store *store, fh_object_id id,
                                       fh_error *error);
fh_object_id fh_object_store_add(fh_object_store *store, const fh_new_object *object,
                                 fh_error *error);
bool fh_object_store_set(fh_object_store *store, fh_stored_object *stored, const void *data,
                         fh_error *error);
void fh_object_store_remove(fh_object_store *store, fh_stored_object *stored);
/* Removes those that have a position, which means nothing in another level. */
void fh_object_store_leave_level(fh_object_store *store);
/* Frees the slots of those that were gone by a tick. Call it once replication has seen that. */
void fh_object_store_sweep(fh_object_store *store, fh_tick tick);

/* Before a tick: gives the simulation what the game has changed or removed since the last. */
void fh_object_store_begin_tick(fh_object_store *store);
/* The simulation's `object_stepped` and `admit_object`. */
void fh_object_store_commit(fh_object_store *store, const fh_sim_object *object);
fh_object_id fh_object_store_admit(fh_object_store *store, const fh_sim_object *object);

#endif
