#include "tools/level/explore/leaks.h"

#include "shared/base/report.h"

#include <stdlib.h>

enum { RAYS = 8, RAYS_OUTSIDE = 5, MOST_EXITS = 3000, NARROW_CELLS = 4, WALLS_AN_EXIT = 3 };

/* In cells: exits this near are one leak, and widths are counted on a grid this coarse. */
#define SAME_LEAK 4.0F
#define COUNTING_WIDTH 2.0F

enum { OUTSIDE = 1, INSIDE = 2, WALKED_TO = 4, LEADS_OUT = 8 };

typedef struct survey {
    fh_level_search *search;
    const fh_graph *graph;
    const fh_cooked *level;
    uint8_t *marks; /* by node */
    int *queue;
    uint64_t *keys; /* room to count cells in */
} survey;

static bool is_walk(const fh_attempt *attempt) {
    return !attempt->jump_at && !attempt->dash_at && !attempt->button;
}

static bool sees_out(const survey *all, fh_point feet) {
    const fh_runner *runner = &all->search->runner;
    fh_point eyes = fh_point_offset(feet, fh_vec(0, 0.9F * runner->settings->height, 0));
    float far = fh_length(fh_between(all->level->low, all->level->high));
    int clear = 0;
    for (int i = 0; i < RAYS && clear + RAYS - i >= RAYS_OUTSIDE; i++) {
        fh_vec3 ray = fh_turn(fh_vec(0, 0, far), ((float)i + 0.5F) * 360 / RAYS);
        clear += !fh_world_ray(runner->world, eyes, ray, (uint32_t)runner->settings->layers, NULL);
    }
    return clear >= RAYS_OUTSIDE;
}

/* From the spawns: INSIDE spreads through all that is not outside, and WALKED_TO along walks. */
static void flood(const survey *all, uint8_t mark) {
    int count = 0;
    for (int i = 0; i < all->search->spawn_count; i++) {
        int node = all->search->spawn_nodes[i];
        if (node >= 0 && !(all->marks[node] & mark)) {
            all->marks[all->queue[count++] = node] |= mark;
        }
    }
    for (int i = 0; i < count; i++) {
        fh_each_edge (edge, all->graph, all->queue[i]) {
            if (edge->to >= 0 && !(all->marks[edge->to] & mark) &&
                (mark == INSIDE ? !(all->marks[edge->to] & OUTSIDE) : is_walk(&edge->attempt))) {
                all->marks[all->queue[count++] = edge->to] |= mark;
            }
        }
    }
}

static bool leads_out(const survey *all, const fh_edge *edge) {
    return edge->to == FH_NODE_FALLEN || (edge->to >= 0 && all->marks[edge->to] & LEADS_OUT);
}

/* Later nodes are farther out, so going backward takes few passes. */
static void mark_ways_out(const survey *all) {
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (int node = all->graph->nodes.count - 1; node >= 0; node--) {
            fh_each_edge (edge, all->graph, node) {
                if (!(all->marks[node] & (INSIDE | LEADS_OUT)) && leads_out(all, edge)) {
                    all->marks[node] |= LEADS_OUT;
                    has_grown = true;
                }
            }
        }
    }
}

/* False if the level is plainly open. */
static bool mark_nodes(const survey *all) {
    for (int i = 0; i < all->search->spawn_count; i++) {
        int node = all->search->spawn_nodes[i];
        if (node >= 0 && sees_out(all, fh_node_at(all->graph, node)->position)) {
            return false;
        }
    }
    for (int node = 0; node < all->graph->nodes.count; node++) {
        all->marks[node] = sees_out(all, fh_node_at(all->graph, node)->position) ? OUTSIDE : 0;
    }
    flood(all, INSIDE);
    flood(all, WALKED_TO);
    mark_ways_out(all);
    float balance = 0;
    for (int node = 0; node < all->graph->nodes.count; node++) {
        float area = fh_node_at(all->graph, node)->area;
        balance += all->marks[node] & INSIDE ? area : (all->marks[node] & WALKED_TO ? -area : 0);
    }
    return balance > 0;
}

/* ---- Exits ---- */

typedef struct tracing {
    const survey *all;
    fh_level_exit *exit;
    bool is_out;
} tracing;

/* The exit is the first tick from which there is never again anything under the pawn. */
static void trace(void *user, const fh_runner *runner) {
    tracing *path = user;
    fh_point feet = runner->state.core.position;
    float depth = (float)(fh_metres(feet.y) - fh_metres(path->all->level->kill_y));
    if (!path->is_out) {
        path->exit->tick = fh_world_tick(runner->world);
        path->exit->position = feet;
    }
    path->is_out = !fh_runner_has_tag(runner, &fh_tag_on_ground) &&
                   !fh_world_ray(runner->world, fh_point_offset(feet, fh_vec(0, 0.1F, 0)),
                                 fh_vec(0, -depth, 0), (uint32_t)runner->settings->layers, NULL);
}

static void locate(const survey *all, fh_level_exit *exit) {
    fh_runner *runner = &all->search->runner;
    tracing path = {all, exit};
    runner->observer = (fh_runner_observer){trace, &path};
    fh_runner_restore(runner, fh_node_at(all->graph, exit->node)->saved);
    (void)fh_attempt_play(runner, &exit->attempt);
    runner->observer = (fh_runner_observer){0};
}

/* Walks come before jumps, and among each, falls before the ways to a place outside. */
static bool list_exits(const survey *all, fh_list *exits, fh_error *error) {
    for (int rank = 0; rank < 4; rank++) {
        for (int node = 0; node < all->graph->nodes.count && exits->count <= MOST_EXITS; node++) {
            fh_each_edge (edge, all->graph, node) {
                fh_level_exit exit = {node, edge->attempt, .leak = exits->count};
                if (all->marks[node] & INSIDE && leads_out(all, edge) &&
                    2 * !is_walk(&edge->attempt) + (edge->to >= 0) == rank &&
                    !fh_list_push(exits, &exit, error)) {
                    return false;
                }
            }
        }
    }
    return true;
}

static int leak_of(fh_level_exit *exits, int index) {
    while (exits[index].leak != index) {
        index = exits[index].leak = exits[exits[index].leak].leak;
    }
    return index;
}

static fh_point start_of(const survey *all, const fh_level_exit *exit) {
    return fh_node_at(all->graph, exit->node)->position;
}

/* Jumps through one gap start anywhere, and jumps from one crate end anywhere. So exits are joined
 * by where they end, and then those that no walk explains by where they start. */
static void join_exits(const survey *all, fh_level_exit *exits, int count, bool by_start) {
    for (int a = 0; a < count; a++) {
        for (int b = 0; b < a; b++) {
            fh_vec3 apart = by_start
                                ? fh_between(start_of(all, &exits[a]), start_of(all, &exits[b]))
                                : fh_between(exits[a].position, exits[b].position);
            apart.y /= 3; /* a jump through a doorway is as high as the doorway */
            if (fh_length(apart) > SAME_LEAK * all->search->grid.width) {
                continue;
            }
            int first = leak_of(exits, a), second = leak_of(exits, b);
            if (!by_start ||
                (!is_walk(&exits[first].attempt) && !is_walk(&exits[second].attempt))) {
                exits[first > second ? first : second].leak = first > second ? second : first;
            }
        }
    }
    for (int i = 0; i < count; i++) {
        exits[i].leak = leak_of(exits, i);
    }
}

/* ---- How wide they are, beside the walls ---- */

static uint64_t key_of(const survey *all, fh_point point) {
    double width = COUNTING_WIDTH * all->search->grid.width;
    return (uint64_t)(int64_t)floor(fh_metres(point.x) / width) << 32 |
           (uint32_t)(int32_t)floor(fh_metres(point.z) / width);
}

static int compare_keys(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static int count_distinct(uint64_t *keys, int count) {
    qsort(keys, (size_t)count, sizeof *keys, compare_keys);
    int distinct = count > 0;
    for (int i = 1; i < count; i++) {
        distinct += keys[i] != keys[i - 1];
    }
    return distinct;
}

static int leak_cells(const survey *all, const fh_list *list, int leak, bool by_start) {
    const fh_level_exit *exits = list->items;
    int count = 0;
    for (int i = leak; i < list->count; i++) {
        if (exits[i].leak == leak) {
            all->keys[count++] =
                key_of(all, by_start ? start_of(all, &exits[i]) : exits[i].position);
        }
    }
    return count_distinct(all->keys, count);
}

static bool are_narrow(const survey *all, const fh_list *exits) {
    int width = 0;
    for (int leak = 0; leak < exits->count; leak++) {
        int starts = leak_cells(all, exits, leak, true), ends = leak_cells(all, exits, leak, false);
        width += starts < ends ? starts : ends;
    }
    int count = 0;
    for (int node = 0; node < all->graph->nodes.count; node++) {
        if (all->marks[node] & INSIDE && fh_node_at(all->graph, node)->blocked) {
            all->keys[count++] = key_of(all, fh_node_at(all->graph, node)->position);
        }
    }
    return width <= NARROW_CELLS || width * WALLS_AN_EXIT <= count_distinct(all->keys, count);
}

static bool judge(const survey *all, fh_list *list, bool *is_closed, fh_error *error) {
    if (!mark_nodes(all)) {
        return true;
    }
    if (!list_exits(all, list, error)) {
        return false;
    }
    if (list->count <= MOST_EXITS) {
        fh_level_exit *exits = list->items;
        for (int i = 0; i < list->count; i++) {
            locate(all, &exits[i]);
        }
        join_exits(all, exits, list->count, false);
        join_exits(all, exits, list->count, true);
        *is_closed = are_narrow(all, list);
    }
    list->count = *is_closed ? list->count : 0;
    return true;
}

bool fh_find_leaks(fh_level_search *search, fh_list *exits, bool *is_closed, fh_error *error) {
    size_t room = (size_t)search->graph.nodes.count + MOST_EXITS;
    survey all = {search,
                  &search->graph,
                  fh_level_cooked(fh_world_level(search->runner.world)),
                  calloc(room, sizeof *all.marks),
                  calloc(room, sizeof *all.queue),
                  calloc(room, sizeof *all.keys)};
    *is_closed = false;
    fh_runner_spawn(&search->runner, 0);
    bool is_judged = all.marks && all.queue && all.keys ? judge(&all, exits, is_closed, error)
                                                        : fh_fail_memory(error);
    free(all.marks);
    free(all.queue);
    free(all.keys);
    return is_judged;
}
