#include "tools/level/explore/areas.h"

#include "shared/base/report.h"

#include <stdlib.h>

/* Tarjan's algorithm, with a stack of its own in place of recursion. */
typedef struct visit {
    int order, low; /* from 1; 0 until it is visited */
    int next_edge, caller;
    int below; /* on the stack of nodes that have no area yet */
} visit;

typedef struct numbering {
    const fh_graph *graph;
    fh_areas *areas;
    visit *visits;
    int visited, top;
} numbering;

static int enter(numbering *work, int node, int caller) {
    work->visited++;
    work->visits[node] = (visit){work->visited, work->visited,
                                 fh_node_at(work->graph, node)->first_edge, caller, work->top};
    work->areas->of_node[node] = -1;
    work->top = node;
    return node;
}

/* Returns its caller. */
static int leave(numbering *work, int node) {
    const visit *own = &work->visits[node];
    if (own->low == own->order) {
        for (; work->top != own->below; work->top = work->visits[work->top].below) {
            work->areas->of_node[work->top] = work->areas->count;
        }
        work->areas->count++;
    } else if (own->low < work->visits[own->caller].low) {
        work->visits[own->caller].low = own->low;
    }
    return own->caller;
}

static void number_from(numbering *work, int root) {
    for (int node = enter(work, root, FH_NO_NODE); node != FH_NO_NODE;) {
        visit *own = &work->visits[node];
        const fh_edge *edge = fh_edge_at(work->graph, own->next_edge);
        if (!edge) {
            node = leave(work, node);
            continue;
        }
        own->next_edge = edge->next;
        if (edge->to < 0) {
            continue;
        }
        int order = work->visits[edge->to].order;
        if (order == 0) {
            node = enter(work, edge->to, node);
        } else if (work->areas->of_node[edge->to] < 0 && order < own->low) {
            own->low = order;
        }
    }
}

static bool number_nodes(fh_areas *areas, const fh_graph *graph) {
    numbering work = {graph, areas, calloc((size_t)areas->node_count + 1, sizeof(visit)),
                      .top = FH_NO_NODE};
    if (!work.visits) {
        return false;
    }
    for (int node = 0; node < areas->node_count; node++) {
        if (work.visits[node].order == 0) {
            number_from(&work, node);
        }
    }
    free(work.visits);
    return true;
}

static fh_graph_area *area_of(const fh_areas *areas, int node) {
    return &areas->items[areas->of_node[node]];
}

static void list_nodes(fh_areas *areas, const fh_graph *graph) {
    for (int node = 0; node < areas->node_count; node++) {
        area_of(areas, node)->node_count++;
    }
    for (int i = 0, first = 0; i < areas->count; i++) {
        int count = areas->items[i].node_count;
        areas->items[i] =
            (fh_graph_area){areas->nodes + first, .first_spawn = -1, .is_confirmed = true};
        first += count;
    }
    for (int node = 0; node < areas->node_count; node++) {
        fh_graph_area *area = area_of(areas, node);
        const fh_graph_node *own = fh_node_at(graph, node);
        areas->nodes[area->nodes - areas->nodes + area->node_count++] = node;
        area->size += own->area;
        area->farthest = fh_max(area->farthest, own->farthest);
        area->is_confirmed &= own->is_confirmed;
        fh_each_edge (edge, graph, node) {
            area->can_die |= edge->to < 0;
            area->has_exit |= edge->to >= 0 && area_of(areas, edge->to) != area;
        }
    }
}

static void place_spawns_and_markers(fh_areas *areas, const fh_level_search *search) {
    for (int i = search->spawn_count - 1; i >= 0; i--) {
        if (search->spawn_nodes[i] >= 0) {
            fh_graph_area *area = area_of(areas, search->spawn_nodes[i]);
            area->first_spawn = i;
            area->spawns |= UINT64_C(1) << i % 64;
        }
    }
    for (int i = 0; i < search->goals.count; i++) {
        const fh_marker_goal *goal = &search->goals.items[i];
        if (goal->is_reached && goal->reached_from >= 0) {
            area_of(areas, goal->reached_from)->has_marker = true;
        }
    }
}

/* Hands on, along the edges, which spawns lead to each area and whether it is entered. */
static void spread_forward(fh_areas *areas, const fh_graph *graph) {
    for (int i = areas->node_count - 1; i >= 0; i--) {
        const fh_graph_area *area = area_of(areas, areas->nodes[i]);
        fh_each_edge (edge, graph, areas->nodes[i]) {
            if (edge->to >= 0 && area_of(areas, edge->to) != area) {
                area_of(areas, edge->to)->spawns |= area->spawns;
                area_of(areas, edge->to)->is_entered |= area->is_entered || area->leads_to_main;
            }
        }
    }
}

/* The largest, weighed by the spawns that lead to it. It need not hold one, since players may drop
 * in from a balcony. But a floor with nothing on it, under a course with markers, is not it. */
static void choose_main(fh_areas *areas, bool has_markers) {
    float best = -1;
    for (int i = 0; i < areas->count; i++) {
        const fh_graph_area *area = &areas->items[i];
        float weight = area->size * (float)__builtin_popcountll(area->spawns);
        if (weight >= best && (area->first_spawn >= 0 || area->has_marker || !has_markers)) {
            best = weight;
            areas->main = i;
        }
    }
}

static void spread_back_from_main(fh_areas *areas, const fh_graph *graph) {
    for (int i = 0; i < areas->node_count; i++) {
        fh_graph_area *area = area_of(areas, areas->nodes[i]);
        area->leads_to_main |= area == &areas->items[areas->main];
        fh_each_edge (edge, graph, areas->nodes[i]) {
            area->leads_to_main |= edge->to >= 0 && area_of(areas, edge->to)->leads_to_main;
        }
    }
}

bool fh_areas_find(fh_areas *areas, const fh_level_search *search, fh_error *error) {
    const fh_graph *graph = &search->graph;
    size_t room = (size_t)graph->nodes.count + 1;
    fh_areas_free(areas);
    areas->main = -1;
    areas->of_node = calloc(room, sizeof(int));
    areas->nodes = calloc(room, sizeof(int));
    areas->node_count = graph->nodes.count;
    if (!areas->of_node || !areas->nodes || !number_nodes(areas, graph) ||
        !(areas->items = calloc((size_t)areas->count + 1, sizeof *areas->items))) {
        return fh_fail_memory(error);
    }
    list_nodes(areas, graph);
    place_spawns_and_markers(areas, search);
    spread_forward(areas, graph);
    choose_main(areas, search->goals.reached > 0);
    spread_back_from_main(areas, graph);
    spread_forward(areas, graph);
    return true;
}

void fh_areas_free(fh_areas *areas) {
    free(areas->items);
    free(areas->of_node);
    free(areas->nodes);
    *areas = (fh_areas){0};
}

bool fh_area_is_stuck(const fh_graph_area *area, const fh_level_search *search) {
    return !area->has_exit && area->farthest < search->runner.settings->radius;
}

bool fh_area_is_trap(const fh_graph_area *area) {
    return !area->has_exit && !area->leads_to_main && (area->is_entered || area->first_spawn < 0);
}

bool fh_area_is_cut_off(const fh_graph_area *area) {
    return area->first_spawn >= 0 && !area->leads_to_main;
}
