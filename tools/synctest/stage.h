/* Pawns stepped with no network, exactly as a server would step them. */
#ifndef FH_SYNCTEST_STAGE_H
#define FH_SYNCTEST_STAGE_H

#include "shared/sim/push.h"
#include "shared/sim/schedule.h"
#include "shared/world/timeline.h"
#include "tools/synctest/rewind.h"

typedef struct fh_stage_pawn {
    fh_pawn_id pawn;
    fh_state state;
    fh_accumulator input;
    fh_schedule schedule;
} fh_stage_pawn;

typedef struct fh_stage_def {
    fh_world_def world;
    fh_tick start_tick;
    int actor_count;
    bool synctest;
    fh_audit *audit;
    /* After each actor's step, with the world still at its tick. */
    void (*stepped)(void *user, const fh_world *world, int actor, const fh_pawn_step *step);
    void *user;
} fh_stage_def;

typedef struct fh_stage {
    fh_stage_def def;
    fh_world *world;
    fh_stage_pawn *actors; /* the caller spawns their states */
    fh_pawn_pose *bodies;
    fh_workspace *workspace;
    fh_rewind *rewind;
} fh_stage;

/* Close it even if this fails. */
bool fh_stage_open(fh_stage *stage, const fh_stage_def *def, fh_error *error);
void fh_stage_close(fh_stage *stage);
fh_handle fh_stage_order(fh_stage *stage, int actor, fh_tick tick, const fh_order *order,
                         fh_error *error);
/* Where an actor's moving target is; NULL for nowhere. */
void fh_stage_aim(fh_stage *stage, int actor, const fh_point *target);
/* False, with a failure in the audit's report, if the sync test found a difference. */
bool fh_stage_tick(fh_stage *stage);
/* Fills in the report: ticks, presses, the final hash and all that the audit knows. */
void fh_stage_report(const fh_stage *stage);

#endif
