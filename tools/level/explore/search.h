/* The search. Every node first walks in eight directions. Then it jumps and crouches where those
 * walks were blocked or dropped, and then it makes random attempts, a few in each round. A new node
 * always catches up before the older ones go on, so stopping early loses only the rarest routes.
 *
 * Once a button has opened a door, all that was reached is reached again, as copies. Those matter
 * only as a way to that door, so they hurry, and they share a limit of steps. */
#ifndef FH_EXPLORE_SEARCH_H
#define FH_EXPLORE_SEARCH_H

#include "shared/base/hash.h"
#include "tools/level/explore/goals.h"
#include "tools/level/explore/graph.h"

enum { FH_ROUND_WALK, FH_ROUND_OBSTACLES, FH_ROUND_RANDOM, FH_ROUNDS = FH_ROUND_RANDOM + 6 };

/* The copies that have one set of doors open, and have yet to be tried from. */
typedef struct fh_copy_queue {
    uint64_t doors;
    int first, last;
} fh_copy_queue;

enum { FH_MOST_COPY_QUEUES = 256 };

typedef struct fh_search_progress {
    void (*report)(void *user, const char *stage, double share_of_steps);
    void *user;
} fh_search_progress;

typedef struct fh_level_search {
    fh_runner runner;
    fh_cell_grid grid;
    fh_graph graph;
    fh_marker_goals goals;
    fh_random random;
    float effort;     /* multiplies the random attempts */
    int *spawn_nodes; /* a negative one if its pawn never comes to rest */
    int spawn_count;

    uint64_t first_step, step_limit; /* of the present stage */
    const char *stage;
    fh_search_progress progress;
    uint64_t attempts;
    int next[FH_ROUNDS]; /* the first node that has yet to have each round */
    int from;            /* the node whose attempt is being played */
    fh_copy_queue copies[FH_MOST_COPY_QUEUES];
    int copy_queue_count, next_copy_queue;
    int64_t copy_steps; /* that are left for them */
    bool splits_cells;  /* new nodes get fine cells */
} fh_level_search;

/* Start from zero. It makes the spawns' nodes. Close it even if this fails. It must not move. */
bool fh_search_open(fh_level_search *search, const fh_level *level, const fh_rules *rules,
                    uint64_t seed, fh_error *error);
void fh_search_close(fh_level_search *search);

static inline bool fh_search_may_go_on(const fh_level_search *search) {
    return search->runner.steps < search->step_limit && !search->graph.is_full;
}

/* Gives every node the rounds before `end_round`. False if it ran out of steps or memory. */
bool fh_search_run(fh_level_search *search, int end_round);
/* One node's part of a round. */
void fh_search_expand(fh_level_search *search, int node, int round);
/* Plays an attempt from a node, and adds what it found. */
fh_attempt_result fh_search_try(fh_level_search *search, int node, fh_attempt attempt);

#endif
