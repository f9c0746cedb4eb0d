/* What a soak's page shows of time and place, kept in fixed memory however long the run. */
#ifndef FH_PAGE_TIMELINE_H
#define FH_PAGE_TIMELINE_H

#include "shared/math/box.h"
#include "tools/harness/harness.h"

enum {
    FH_TIMELINE_PERIODS = 120,
    FH_TIMELINE_PATHS = 16,
    FH_TIMELINE_PATH_POINTS = 1200,
    FH_TIMELINE_POINTS_A_SECOND = 10,
    FH_TIMELINE_MARKS = 200 /* of each kind */
};

/* The kinds before it are the causes of corrections. */
enum { FH_MARK_VIOLATION = FH_CAUSE_COUNT, FH_MARK_RESPAWN, FH_MARK_STUCK, FH_MARK_KINDS };

/* A bot is stuck once it has tried to move for this long, and stayed in a cube this wide. */
enum { FH_STUCK_SECONDS = 15, FH_STUCK_METRES = 4 };

typedef struct fh_period {
    double end;       /* seconds since counting began */
    fh_totals totals; /* of this period alone */
    int deepest_rollback;
} fh_period;

typedef struct fh_mark {
    int client;
    fh_tick tick;
    fh_point position;
} fh_mark;

typedef struct fh_path_point {
    fh_point position;
    bool joined; /* to the point before it */
} fh_path_point;

typedef struct fh_bot_path {
    fh_path_point points[FH_TIMELINE_PATH_POINTS];
    int count;
    fh_pawn_id pawn;
    int32_t warps;
} fh_bot_path;

/* Where one bot has been lately. */
typedef struct fh_bot_whereabouts {
    fh_pawn_id pawn;
    int32_t warps;
    fh_tick tick;
    fh_point stood;             /* the last place that it was not in the air */
    fh_point stood_before_warp; /* or its first */
    fh_box range;
    fh_tick ticks_trying; /* to move, within that range */
    bool is_stuck;
} fh_bot_whereabouts;

typedef struct fh_soak_timeline {
    double period_seconds;
    fh_totals counted;
    fh_period periods[FH_TIMELINE_PERIODS + 1]; /* the extra one takes what stalls add */
    int period_count;
    uint64_t level_hash; /* of the level that the paths and marks are in, once it is known */
    int path_samples;
    fh_bot_path paths[FH_TIMELINE_PATHS];
    fh_bot_whereabouts whereabouts[FH_MAX_TEST_PLAYERS];
    fh_mark marks[FH_MARK_KINDS][FH_TIMELINE_MARKS]; /* an even sample of all there were */
    uint64_t mark_counts[FH_MARK_KINDS];
} fh_soak_timeline;

/* In memory from malloc. */
fh_soak_timeline *fh_timeline_create(double duration);
/* Call it between advances, and once more at the end with `ending` set. */
void fh_timeline_update(fh_soak_timeline *timeline, const fh_harness *harness, bool ending);
/* Call it in each of a bot's frames, before its events are read. It marks a bot that is stuck. */
void fh_timeline_follow(fh_soak_timeline *timeline, const fh_test_client *bot);
void fh_timeline_respawn(fh_soak_timeline *timeline, const fh_test_client *bot, fh_tick tick);
void fh_timeline_correction(fh_soak_timeline *timeline, const fh_test_client *bot,
                            const fh_correction *correction);
void fh_timeline_mark(fh_soak_timeline *timeline, int kind, const fh_test_client *bot, fh_tick tick,
                      fh_point position);

#endif
