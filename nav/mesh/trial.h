/* A real pawn that tries a link, while the mesh is baked. */
#ifndef FH_NAV_MESH_TRIAL_H
#define FH_NAV_MESH_TRIAL_H

#include "nav/mesh/mesh.h"
#include "shared/mover/step.h"
#include "shared/world/world.h"

typedef struct fh_link_trial {
    fh_navmesh *mesh;
    const fh_world *world;
    float max_drop;
    fh_state state;
    fh_accumulator input;
    fh_tick tick;
    fh_pawn pawn;
    bool has_met_action; /* a ladder, a pad or a teleporter */
    bool has_respawned;
} fh_link_trial;

/* Before a scripted run starts, its world holds every pawn still. Steps only read a world. */
static inline fh_world fh_trial_world(const fh_world *world) {
    fh_world started = *world;
    started.start_tick = 0;
    return started;
}

/* Begins anew at the link's start. False if there is no ground. */
bool fh_trial_stand(fh_link_trial *t, const fh_nav_link *link);
void fh_trial_step(fh_link_trial *t, fh_input input);
float fh_trial_seconds(const fh_link_trial *t);

#endif
