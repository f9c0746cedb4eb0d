/* The objects that the own pawn has spawned, as the game sees them. They are drawn at the local
 * clock like that pawn, between their last two predicted ticks, for as long as they live. So the
 * server's word on one never moves it unless it was mispredicted, and then the jump fades out. */
#ifndef FH_CLIENT_OWN_OBJECTS_H
#define FH_CLIENT_OWN_OBJECTS_H

#include "client/interpolation/replicas.h"
#include "client/view.h"

typedef struct fh_own_object {
    fh_sim_object last; /* as it was last predicted */
    fh_vec3 offset;     /* fading */
    fh_object drawn;
    fh_record_memory data;
} fh_own_object;

/* Set the pointers, and the rest to zero. */
typedef struct fh_own_objects {
    const fh_view *view;
    fh_replicas *replicas; /* which tell the game of every object */
    int count;
    /* In the tick that ends some, others may begin. */
    fh_own_object shown[FH_MAX_PREDICTED_OBJECTS + FH_MAX_SPAWNS_A_TICK];
} fh_own_objects;

/* A step has removed one. The game is told of that with this last state. */
void fh_own_objects_end(fh_own_objects *objects, const fh_sim_object *removed);
/* After a rollback. */
void fh_own_objects_smooth(fh_own_objects *objects);
/* Brings them to the local clock, and tells the game what came and went. */
void fh_own_objects_advance(fh_own_objects *objects, double seconds);
/* The game hears of each as out of view. */
void fh_own_objects_clear(fh_own_objects *objects);

int fh_own_objects_list(const fh_own_objects *objects, const fh_object_type *type, fh_object *out,
                        int capacity);
bool fh_own_objects_find(const fh_own_objects *objects, fh_object_id id, fh_object *object);

#endif
