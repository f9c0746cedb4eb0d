#include "tools/level/explore/graph.h"

#include "shared/base/limits.h"

#include <stdlib.h>

/* In rubble every state may be parted from every other. */
enum { MOST_NODES_A_CELL = 6, FIRST_SLOT_COUNT = 1024 };

void fh_graph_free(fh_graph *graph) {
    free(graph->nodes.items);
    free(graph->edges.items);
    free(graph->slots);
    fh_arena_free(&graph->saved);
}

static float height_apart(const fh_graph_node *node, const fh_runner *runner) {
    return fabsf(fh_between(node->position, runner->state.core.position).y);
}

/* Whether a node on the same storey has that cell already. */
static bool is_covered(const fh_graph *graph, fh_cell cell, const fh_runner *runner) {
    const size_t mask = graph->slot_count - 1;
    for (size_t slot = cell.key & mask; graph->slots[slot]; slot = (slot + 1) & mask) {
        const fh_graph_node *node = fh_node_at(graph, graph->slots[slot] - 1);
        if (node->cell.key == cell.key &&
            height_apart(node, runner) < cell.rise + runner->settings->height) {
            return true;
        }
    }
    return false;
}

int fh_graph_find(const fh_graph *graph, const fh_cell_grid *grid, fh_cell cell,
                  const fh_runner *runner, int twins[2]) {
    const size_t mask = graph->slot_count - 1;
    const uint64_t doors = fh_doors_triggered(&runner->doors, runner->world);
    int seen = 0;
    twins[0] = twins[1] = FH_NO_NODE;
    for (size_t slot = cell.key & mask; graph->slots && graph->slots[slot];
         slot = (slot + 1) & mask) {
        const int index = graph->slots[slot] - 1;
        const fh_graph_node *node = fh_node_at(graph, index);
        if (node->cell.key != cell.key || height_apart(node, runner) > cell.rise) {
            continue;
        }
        if (node->doors == doors) {
            if (++seen == MOST_NODES_A_CELL || fh_cell_joins(grid, cell, runner, node->position)) {
                return index;
            }
            continue;
        }
        const uint64_t common = node->doors & doors;
        int *twin = common == node->doors ? &twins[0] : (common == doors ? &twins[1] : NULL);
        if (twin && *twin == FH_NO_NODE && fh_cell_joins(grid, cell, runner, node->position)) {
            *twin = index;
        }
    }
    return FH_NO_NODE;
}

static void index_node(fh_graph *graph, int index) {
    const size_t mask = graph->slot_count - 1;
    size_t slot = fh_node_at(graph, index)->cell.key & mask;
    while (graph->slots[slot]) {
        slot = (slot + 1) & mask;
    }
    graph->slots[slot] = index + 1;
}

static bool make_room(fh_graph *graph) {
    if (2 * (size_t)graph->nodes.count < graph->slot_count) {
        return true;
    }
    size_t count = graph->slot_count ? 2 * graph->slot_count : FIRST_SLOT_COUNT;
    int *slots = calloc(count, sizeof *slots);
    if (!slots) {
        return false;
    }
    free(graph->slots);
    graph->slots = slots;
    graph->slot_count = count;
    for (int i = 0; i < graph->nodes.count; i++) {
        index_node(graph, i);
    }
    return true;
}

int fh_graph_add(fh_graph *graph, fh_cell cell, const fh_runner *runner, fh_node_origin origin) {
    size_t size = fh_runner_saved_size(runner);
    size_t used = (size_t)graph->nodes.count * (sizeof(fh_graph_node) + size) +
                  (size_t)graph->edges.count * sizeof(fh_edge);
    unsigned char *saved = used < FH_MAX_EXPLORE_BYTES && make_room(graph)
                               ? fh_arena_take(&graph->saved, 1, size)
                               : NULL;
    fh_graph_node node = {runner->state.core.position,
                          cell,
                          origin,
                          saved,
                          fh_doors_triggered(&runner->doors, runner->world),
                          -1,
                          .next_copy = FH_NO_NODE};
    if (!saved || !fh_list_push(&graph->nodes, &node, NULL)) {
        graph->is_full = true;
        return FH_NO_NODE;
    }
    fh_runner_save(runner, saved);
    fh_node_at(graph, graph->nodes.count - 1)->area =
        is_covered(graph, cell, runner) ? 0 : cell.width * cell.width;
    index_node(graph, graph->nodes.count - 1);
    return graph->nodes.count - 1;
}

bool fh_graph_link(fh_graph *graph, int from, int to, const fh_attempt *attempt) {
    if (to == from || to == FH_NO_NODE) {
        return false;
    }
    fh_each_edge (edge, graph, from) {
        if (edge->to == to && (edge->attempt.distance > 0) == (attempt->distance > 0)) {
            return false;
        }
    }
    fh_edge edge = {to, fh_node_at(graph, from)->first_edge, *attempt};
    if (!fh_list_push(&graph->edges, &edge, NULL)) {
        graph->is_full = true;
        return false;
    }
    fh_node_at(graph, from)->first_edge = graph->edges.count - 1;
    return true;
}
