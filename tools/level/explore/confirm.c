#include "tools/level/explore/confirm.h"

#include "tools/level/explore/choose.h"

enum {
    NEAREST_NODES = 48,
    ATTEMPTS_AT_A_MARKER = 12, /* from each of those */
    NODES_A_STEP = 64,         /* how many can be looked through in the time of one */
    /* An area's attempts are shared among its nodes, within these bounds for each. */
    ATTEMPTS_AN_AREA = 1500,
    FEWEST_ATTEMPTS = 12,
    MOST_ATTEMPTS = 200,
    MOST_NODES_TO_SPLIT = 100
};

/* ---- Markers ---- */

typedef struct candidate {
    int node;
    float cost;
} candidate;

/* Nearest first. It is easier to come down to a place than to get up to it. */
static int find_nearest(const fh_graph *graph, fh_point target, candidate nearest[NEAREST_NODES]) {
    int count = 0;
    for (int node = 0; node < graph->nodes.count; node++) {
        fh_vec3 way = fh_between(fh_node_at(graph, node)->position, target);
        float cost = fh_length(fh_flat(way)) + (way.y > 0 ? 4 * way.y : -way.y / 2);
        if (count == NEAREST_NODES && cost >= nearest[count - 1].cost) {
            continue;
        }
        count += count < NEAREST_NODES;
        int at = count - 1;
        for (; at > 0 && nearest[at - 1].cost > cost; at--) {
            nearest[at] = nearest[at - 1];
        }
        nearest[at] = (candidate){node, cost};
    }
    return count;
}

static void aim_for(fh_level_search *search, const fh_marker_goal *goal) {
    candidate nearest[NEAREST_NODES];
    int count = find_nearest(&search->graph, goal->position, nearest);
    search->runner.steps += (uint64_t)search->graph.nodes.count / NODES_A_STEP;
    const int attempts = (int)ceilf((float)count * ATTEMPTS_AT_A_MARKER * search->effort);
    for (int i = 0; count > 0 && i < attempts && !goal->is_reached && fh_search_may_go_on(search);
         i++) {
        int node = nearest[i % count].node;
        (void)fh_search_try(
            search, node,
            fh_choose_toward(search, fh_node_at(&search->graph, node), goal->position));
    }
}

void fh_confirm_markers(fh_level_search *search) {
    for (int i = 0; i < search->goals.count && fh_search_may_go_on(search); i++) {
        if (!search->goals.items[i].is_reached) {
            aim_for(search, &search->goals.items[i]);
            search->goals.items[i].was_aimed_for = fh_search_may_go_on(search);
            (void)fh_search_run(search, FH_ROUND_RANDOM);
        }
    }
}

/* ---- Areas ---- */

typedef struct trial {
    fh_level_search *search;
    const fh_areas *areas;
    const fh_graph_area *area;
    int first_new; /* the nodes from this one on were found from the area */
    int attempts;  /* for each node */
} trial;

static bool has_escaped(const trial *from, int node) {
    fh_each_edge (edge, &from->search->graph, node) {
        if (edge->to < 0 || edge->to >= from->first_new) {
            continue;
        }
        if (edge->to >= from->areas->node_count) {
            return true; /* for all that is known yet */
        }
        const fh_graph_area *other = &from->areas->items[from->areas->of_node[edge->to]];
        if (other != from->area && (other->leads_to_main || !from->area->has_exit)) {
            return true;
        }
    }
    return false;
}

/* False if it found a way out, or ran out of steps. */
static bool holds(const trial *from, int node) {
    fh_level_search *search = from->search;
    if (fh_node_at(&search->graph, node)->is_confirmed) {
        return true;
    }
    if (has_escaped(from, node)) {
        return false;
    }
    fh_search_expand(search, node, FH_ROUND_WALK);
    fh_search_expand(search, node, FH_ROUND_OBSTACLES);
    for (int i = 0; i < from->attempts; i++) {
        if (has_escaped(from, node) || !fh_search_may_go_on(search)) {
            return false;
        }
        (void)fh_search_try(search, node,
                            fh_choose_random(search, fh_node_at(&search->graph, node)));
    }
    fh_node_at(&search->graph, node)->is_confirmed = true;
    return !has_escaped(from, node);
}

static void try_to_leave(fh_level_search *search, const fh_areas *areas,
                         const fh_graph_area *area) {
    trial from = {search, areas, area, search->graph.nodes.count};
    const float most_to_split = MOST_NODES_TO_SPLIT * search->effort;
    bool is_held = true;
    /* Its own nodes, and then those that are found from them. */
    for (int i = 0, count = area->node_count; is_held && i < count; i++) {
        float share = fh_clamp(ATTEMPTS_AN_AREA / (float)count, FEWEST_ATTEMPTS, MOST_ATTEMPTS);
        from.attempts = (int)ceilf(share * search->effort);
        search->splits_cells =
            (float)area->node_count <= most_to_split && (float)count <= 6 * most_to_split;
        is_held = holds(&from, i < area->node_count ? area->nodes[i]
                                                    : from.first_new + i - area->node_count);
        count = area->node_count + search->graph.nodes.count - from.first_new;
    }
    search->splits_cells = false;
}

static bool is_suspect(const fh_graph_area *area, const fh_level_search *search) {
    return !area->is_confirmed &&
           (fh_area_is_stuck(area, search) || fh_area_is_trap(area) || fh_area_is_cut_off(area));
}

/* Smallest first, so that one vast area cannot use up the steps of all the others. */
static bool try_suspects(fh_level_search *search, const fh_areas *areas) {
    bool has_tried = false;
    for (int64_t least = 1; least <= areas->node_count; least *= 4) {
        for (int i = 0; i < areas->count && fh_search_may_go_on(search); i++) {
            const fh_graph_area *area = &areas->items[i];
            if (area->node_count >= least && area->node_count < 4 * least &&
                is_suspect(area, search)) {
                try_to_leave(search, areas, area);
                has_tried = true;
            }
        }
    }
    return has_tried;
}

bool fh_confirm_areas(fh_level_search *search, fh_areas *areas, fh_error *error) {
    do {
        (void)fh_search_run(search, FH_ROUND_WALK + 1);
        if (!fh_areas_find(areas, search, error)) {
            return false;
        }
        search->runner.steps += (uint64_t)search->graph.edges.count / NODES_A_STEP + 1;
    } while (try_suspects(search, areas));
    return true;
}
