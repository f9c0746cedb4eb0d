#include "tools/level/explore/search.h"

#include "shared/world/world.h"
#include "tools/level/explore/choose.h"

#include <stdlib.h>

enum {
    DIRECTIONS = 8,
    RUNS_A_COPY = 3,
    RANDOM_ATTEMPTS_A_ROUND = 2,
    ATTEMPTS_A_PROGRESS_REPORT = 256
};

/* A rider is looked at this often. */
#define RIDE_SECONDS 0.1F

static void touch_goals(void *user, const fh_runner *runner) {
    fh_level_search *search = user;
    if (search->goals.reached < search->goals.count) {
        fh_goals_touch(&search->goals, runner, search->from);
    }
}

static void queue_copy(fh_level_search *search, int node) {
    fh_graph_node *copy = fh_node_at(&search->graph, node);
    copy->is_copy = true;
    int at = 0;
    while (at < search->copy_queue_count && search->copies[at].doors != copy->doors) {
        at++;
    }
    if (at == FH_MOST_COPY_QUEUES) {
        return;
    }
    fh_copy_queue *queue = &search->copies[at];
    if (at == search->copy_queue_count || queue->first == FH_NO_NODE) {
        search->copy_queue_count += at == search->copy_queue_count;
        *queue = (fh_copy_queue){copy->doors, node};
    } else {
        fh_node_at(&search->graph, queue->last)->next_copy = node;
    }
    queue->last = node;
}

/* An open door is taken to do no harm, so a node leads wherever its twin with fewer does. */
static int find_or_add(fh_level_search *search, bool is_fine, fh_node_origin origin) {
    fh_graph *graph = &search->graph;
    fh_cell cell = fh_cell_of(&search->grid, &search->runner, is_fine);
    int twins[2];
    int node = fh_graph_find(graph, &search->grid, cell, &search->runner, twins);
    if (node != FH_NO_NODE ||
        (node = fh_graph_add(graph, cell, &search->runner, origin)) == FH_NO_NODE) {
        return node;
    }
    if (twins[0] != FH_NO_NODE) {
        (void)fh_graph_link(graph, node, twins[0], &(fh_attempt){0});
        queue_copy(search, node);
    }
    if (twins[1] != FH_NO_NODE) {
        (void)fh_graph_link(graph, twins[1], node, &(fh_attempt){0});
    }
    return node;
}

/* The node for where an attempt has left the runner. */
static int arrive(fh_level_search *search, fh_attempt_end end, fh_node_origin origin) {
    if (end != FH_ENDED_AT_REST) {
        return end == FH_ENDED_FALLEN ? FH_NODE_FALLEN
                                      : (end == FH_ENDED_KILLED ? FH_NODE_KILLED : FH_NO_NODE);
    }
    int count = search->graph.nodes.count;
    int node = find_or_add(search, false, origin);
    if (!search->splits_cells || node == FH_NO_NODE || node >= count) {
        return node;
    }
    int fine = find_or_add(search, true, origin);
    if (fine >= count) {
        fh_node_at(&search->graph, fine)->area = 0;
        (void)fh_graph_link(&search->graph, fine, node, &(fh_attempt){0});
    }
    return fine;
}

static void begin_attempt(fh_level_search *search, int node) {
    if (++search->attempts % ATTEMPTS_A_PROGRESS_REPORT == 0 && search->progress.report) {
        search->progress.report(search->progress.user, search->stage,
                                (double)(search->runner.steps - search->first_step) /
                                    (double)(search->step_limit + 1 - search->first_step));
    }
    search->from = node;
    fh_runner_restore(&search->runner, fh_node_at(&search->graph, node)->saved);
}

static fh_node_origin origin_at(const fh_level_search *search, int node, fh_attempt attempt) {
    return (fh_node_origin){node, fh_node_at(&search->graph, node)->origin.spawn, attempt, 1};
}

fh_attempt_result fh_search_try(fh_level_search *search, int node, fh_attempt attempt) {
    begin_attempt(search, node);
    fh_attempt_result result = fh_attempt_play(&search->runner, &attempt);
    int to = arrive(search, result.end, origin_at(search, node, attempt));
    (void)fh_graph_link(&search->graph, node, to, &attempt);
    fh_graph_node *from = fh_node_at(&search->graph, node);
    from->farthest = fh_max(from->farthest, result.farthest);
    return result;
}

/* A platform passes each cell on its way out and on its way back, but a cell has one node. So the
 * ride goes on from the true state, and links the nodes that it passes, until it meets a ride that
 * went the same way. */
static void ride(fh_level_search *search, int node) {
    fh_runner *runner = &search->runner;
    const fh_attempt wait = {.wait = (int16_t)fh_runner_ticks(runner, RIDE_SECONDS)};
    fh_node_origin origin = origin_at(search, node, wait);
    begin_attempt(search, node);
    for (int last = node; last >= 0 && fh_moving_platform(runner->world, runner->state.core.base) &&
                          (float)origin.repeats * RIDE_SECONDS < FH_MOTION_SECONDS;
         origin.repeats++) {
        int next = arrive(search, fh_attempt_play(runner, &wait).end, origin);
        if (next != last && !fh_graph_link(&search->graph, last, next, &wait)) {
            return;
        }
        last = next;
        /* A lift stays up for as long as it is stood on. */
        const fh_platform *base = fh_moving_platform(runner->world, runner->state.core.base);
        if (base && fh_platform_rests(base) &&
            fh_world_form(runner->world, base->solid, NULL)->door) {
            return;
        }
    }
}

static void walk(fh_level_search *search, int node) {
    const fh_runner *runner = &search->runner;
    const fh_graph_node start = *fh_node_at(&search->graph, node);
    uint8_t blocked = 0, drops = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        fh_attempt attempt = fh_choose_walk(&start, direction);
        fh_attempt_result result = fh_search_try(search, node, attempt);
        fh_vec3 way = fh_between(start.position, runner->state.core.position);
        float ahead = fh_dot(way, fh_turn(fh_vec(0, 0, -1), attempt.yaw));
        if (result.left_ground) {
            drops |= (uint8_t)(1 << direction);
        } else if (ahead < 0.4F * attempt.distance) {
            blocked |= (uint8_t)(1 << direction);
        }
    }
    fh_graph_node *walked = fh_node_at(&search->graph, node);
    walked->blocked = blocked;
    walked->drops = drops;
    walked->is_walked = true;

    fh_runner_restore(&search->runner, start.saved);
    if (fh_runner_has_tag(runner, &fh_tag_swimming) || fh_runner_has_tag(runner, &fh_tag_flying)) {
        (void)fh_search_try(search, node, (fh_attempt){start.cell.width, .pitch = 90});
        (void)fh_search_try(search, node, (fh_attempt){start.cell.width, .pitch = -90});
    } else if (fh_moving_platform(runner->world, runner->state.core.base)) {
        ride(search, node);
    }
}

/* A door that has let the pawn in may not let it out. */
static void wait_for_doors(fh_level_search *search, int node) {
    fh_runner *runner = &search->runner;
    fh_runner_restore(runner, fh_node_at(&search->graph, node)->saved);
    int ticks = fh_doors_ticks_to_shut(&runner->doors, runner->world,
                                       fh_runner_ticks(runner, FH_MOTION_SECONDS));
    if (ticks > 0) {
        (void)fh_search_try(search, node, (fh_attempt){.wait = (int16_t)ticks});
    }
}

/* Without the diagonals beside a direction that is in the mask: they meet the same obstacle. */
static unsigned thinned(uint8_t mask) {
    unsigned straight = mask & 0x55U;
    return mask & ~(straight << 1 | straight >> 1 | straight << 7);
}

static void pass_obstacles(fh_level_search *search, int node) {
    const fh_graph_node start = *fh_node_at(&search->graph, node);
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        if (thinned(start.blocked) >> direction & 1) {
            (void)fh_search_try(search, node, fh_choose_climb(search, &start, direction));
            (void)fh_search_try(search, node, fh_choose_crawl(&start, direction));
        } else if (thinned(start.drops) >> direction & 1) {
            (void)fh_search_try(search, node, fh_choose_leap(search, &start, direction));
        }
    }
    if (start.doors && !start.is_copy) {
        wait_for_doors(search, node);
    }
    fh_attempt boarding;
    for (int i = 0; i < 2 && fh_choose_boarding(search, &start, &boarding); i++) {
        (void)fh_search_try(search, node, boarding);
    }
}

void fh_search_expand(fh_level_search *search, int node, int round) {
    if (round == FH_ROUND_WALK) {
        if (!fh_node_at(&search->graph, node)->is_walked) {
            walk(search, node);
        }
    } else if (round == FH_ROUND_OBSTACLES) {
        pass_obstacles(search, node);
    } else {
        float share = RANDOM_ATTEMPTS_A_ROUND * search->effort;
        float done = share * (float)(round - FH_ROUND_RANDOM);
        for (int i = (int)done; i < (int)(done + share); i++) {
            (void)fh_search_try(search, node,
                                fh_choose_random(search, fh_node_at(&search->graph, node)));
        }
    }
}

/* The queues take turns. False if they are all empty, or out of steps. */
static bool expand_copy(fh_level_search *search) {
    for (int i = 0; i < search->copy_queue_count && search->copy_steps > 0; i++) {
        search->next_copy_queue = (search->next_copy_queue + 1) % search->copy_queue_count;
        fh_copy_queue *queue = &search->copies[search->next_copy_queue];
        const int node = queue->first;
        if (node == FH_NO_NODE) {
            continue;
        }
        const uint64_t steps = search->runner.steps;
        queue->first = fh_node_at(&search->graph, node)->next_copy;
        for (int run = 0; run < RUNS_A_COPY; run++) {
            (void)fh_search_try(search, node,
                                fh_choose_run(search, fh_node_at(&search->graph, node), run == 0));
        }
        fh_search_expand(search, node, FH_ROUND_WALK);
        fh_search_expand(search, node, FH_ROUND_OBSTACLES);
        search->copy_steps -= (int64_t)(search->runner.steps - steps);
        return true;
    }
    return false;
}

bool fh_search_run(fh_level_search *search, int end_round) {
    for (int round = 0; round < end_round;) {
        if (search->next[round] == search->graph.nodes.count) {
            bool has_copied =
                round == FH_ROUND_OBSTACLES && fh_search_may_go_on(search) && expand_copy(search);
            round = has_copied ? 0 : round + 1;
        } else if (fh_node_at(&search->graph, search->next[round])->is_copy) {
            search->next[round]++;
        } else if (fh_search_may_go_on(search)) {
            fh_search_expand(search, search->next[round]++, round);
            round = 0;
        } else {
            return false;
        }
    }
    return true;
}

/* The places that are found for a level with no spawns repeat. */
static int count_spawns(const fh_world *world) {
    int count = world->cooked->spawn_count;
    if (count > 0) {
        return count;
    }
    fh_point first = fh_world_spawn(world, 0).position;
    do {
        count++;
    } while (!fh_is_zero(fh_between(first, fh_world_spawn(world, (uint32_t)count).position)));
    return count;
}

bool fh_search_open(fh_level_search *search, const fh_level *level, const fh_rules *rules,
                    uint64_t seed, fh_error *error) {
    search->random = fh_random_from(seed, 0);
    search->from = FH_NO_NODE;
    fh_runner *runner = &search->runner;
    if (!fh_runner_open(runner, level, rules, error) ||
        !fh_cell_grid_init(&search->grid, runner, error) ||
        !fh_goals_init(&search->goals, level, error)) {
        return false;
    }
    runner->observer = (fh_runner_observer){touch_goals, search};
    search->spawn_count = count_spawns(runner->world);
    search->spawn_nodes = fh_allocate((size_t)search->spawn_count * sizeof(int), error);
    for (int i = 0; search->spawn_nodes && i < search->spawn_count; i++) {
        fh_node_origin origin = {FH_NO_NODE, i, .repeats = 1};
        fh_runner_spawn(runner, i);
        search->spawn_nodes[i] =
            arrive(search, fh_attempt_play(runner, &origin.attempt).end, origin);
    }
    return search->spawn_nodes != NULL;
}

void fh_search_close(fh_level_search *search) {
    free(search->spawn_nodes);
    free(search->goals.items);
    free(search->grid.ranges.items);
    fh_graph_free(&search->graph);
    fh_runner_close(&search->runner);
}
