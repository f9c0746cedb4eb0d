/* The markers that a pawn should be able to reach, and which of them it has touched. */
#ifndef FH_EXPLORE_GOALS_H
#define FH_EXPLORE_GOALS_H

#include "tools/level/explore/runner.h"

typedef struct fh_marker_goal {
    int marker;
    fh_point position;
    int reached_from; /* the node whose attempt first touched it */
    bool is_reached;
    bool was_aimed_for; /* by the second search, to the end */
} fh_marker_goal;

/* Give `items` to free(). */
typedef struct fh_marker_goals {
    fh_marker_goal *items; /* from west to east */
    int count, reached;
} fh_marker_goals;

bool fh_goals_init(fh_marker_goals *goals, const fh_level *level, fh_error *error);
/* Marks those that the runner touches now. */
void fh_goals_touch(fh_marker_goals *goals, const fh_runner *runner, int node);

#endif
