/* Pawns in the simulation with no network, audited at every step. */
#ifndef FH_SYNCTEST_OFFLINE_H
#define FH_SYNCTEST_OFFLINE_H

#include "shared/world/timeline.h"
#include "tools/players/player.h"
#include "tools/synctest/rollback.h"

/* How far ahead an order or a change that is no surprise is given. */
enum { FH_OFFLINE_NOTICE_TICKS = 4 };

typedef struct fh_offline_def {
    fh_world_def world;
    fh_tick start_tick;
    int pawn_count;
    bool synctest;
    fh_audit *audit;
    /* For each pawn's step, with the world still at its tick. */
    void (*stepped)(void *user, const fh_world *world, int index, const fh_pawn_step *step);
    void *user;
    void (*committed)(void *user, const fh_world *world); /* after those; it may be NULL */
} fh_offline_def;

typedef struct fh_offline {
    fh_offline_def def;
    fh_world *world;
    fh_sim sim;
    fh_local_pawn *pawns;        /* with ids from 1; the caller spawns their states */
    fh_rollback_check *rollback; /* NULL without the sync test */
} fh_offline;

/* Close it even if this fails. */
bool fh_offline_open(fh_offline *offline, const fh_offline_def *def, fh_error *error);
void fh_offline_close(fh_offline *offline);
fh_test_backend fh_offline_backend(fh_offline *offline);
/* False, with a failure in the audit's report, if the sync test found a difference. */
bool fh_offline_tick(fh_offline *offline);
/* Fills in the report: ticks, presses, the final hash and all that the audit knows. */
void fh_offline_report(const fh_offline *offline);

#endif
