/* The places that the search has reached, and the attempts that lead from one to another. A node is
 * the first state that came to rest in its cell, and stands for the later ones. Where a button
 * has opened a door, the same cell has another node for as long as that door is open. */
#ifndef FH_EXPLORE_GRAPH_H
#define FH_EXPLORE_GRAPH_H

#include "tools/level/explore/attempt.h"
#include "tools/level/explore/cells.h"

/* In place of a node's index. */
enum { FH_NO_NODE = -1, FH_NODE_FALLEN = -2, FH_NODE_KILLED = -3 };

/* Exactly how a state was reached: by an attempt, played so many times over. */
typedef struct fh_node_origin {
    int parent; /* FH_NO_NODE at a spawn */
    int spawn;  /* where its route starts */
    fh_attempt attempt;
    int repeats;
} fh_node_origin;

typedef struct fh_graph_node {
    fh_point position;
    fh_cell cell;
    fh_node_origin origin;
    const unsigned char *saved;
    uint64_t doors; /* as from fh_doors_triggered */
    int first_edge; /* or -1 */
    /* What the search has learned of it. The masks are of the eight directions. */
    uint8_t blocked, drops;
    bool is_walked, is_confirmed;
    bool is_copy;   /* of a node in its cell that has fewer doors open */
    int next_copy;  /* with the same doors, or FH_NO_NODE */
    float area;     /* of the ground that it alone stands for, in square metres */
    float farthest; /* that any attempt took it */
} fh_graph_node;

typedef struct fh_edge {
    int to;
    int next; /* of the same node, or -1 */
    fh_attempt attempt;
} fh_edge;

/* Start from zero. */
typedef struct fh_graph {
    fh_list nodes, edges;
    fh_arena saved;
    int *slots; /* one more than a node's index, by its cell's key */
    size_t slot_count;
    bool is_full; /* a node or an edge was left out for want of memory */
} fh_graph;

void fh_graph_free(fh_graph *graph);

/* These last until the next one is added. */
static inline fh_graph_node *fh_node_at(const fh_graph *graph, int index) {
    return (fh_graph_node *)graph->nodes.items + index;
}

static inline const fh_edge *fh_edge_at(const fh_graph *graph, int index) {
    return index < 0 ? NULL : (const fh_edge *)graph->edges.items + index;
}

#define fh_each_edge(edge, graph, node)                                                            \
    for (const fh_edge *(edge) = fh_edge_at(graph, fh_node_at(graph, node)->first_edge); (edge);   \
         (edge) = fh_edge_at(graph, (edge)->next))

/* The node in that cell that stands for the runner's state, or FH_NO_NODE. In that case `twins` are
 * one that would but has fewer doors open, and one that has more; or FH_NO_NODE. */
int fh_graph_find(const fh_graph *graph, const fh_cell_grid *grid, fh_cell cell,
                  const fh_runner *runner, int twins[2]);
/* Saves the runner as a new node. FH_NO_NODE if the graph is full. */
int fh_graph_add(fh_graph *graph, fh_cell cell, const fh_runner *runner, fh_node_origin origin);
/* Keeps the first attempt of each kind, waiting or moving. Returns whether this one is new. */
bool fh_graph_link(fh_graph *graph, int from, int to, const fh_attempt *attempt);

#endif
