/* An area is a strongly connected component of the graph: every place in it can be reached from
 * every other, without dying. */
#ifndef FH_EXPLORE_AREAS_H
#define FH_EXPLORE_AREAS_H

#include "tools/level/explore/search.h"

typedef struct fh_graph_area {
    const int *nodes; /* in the order found */
    int node_count;
    float size;      /* square metres */
    float farthest;  /* of its nodes */
    int first_spawn; /* or -1 */
    uint64_t spawns; /* a bit for each that leads here, by its index modulo 64 */
    bool has_marker;
    bool has_exit; /* to another area */
    bool can_die;
    bool leads_to_main; /* or is it */
    bool is_entered;    /* from an area that leads to the main one */
    bool is_confirmed;  /* all its nodes are */
} fh_graph_area;

/* Start from zero. */
typedef struct fh_areas {
    fh_graph_area *items; /* an edge never leads to a later one */
    int count;
    int main; /* where the level is played; -1 if there are no nodes */
    int *of_node, *nodes;
    int node_count; /* when they were found */
} fh_areas;

/* Replaces what `areas` held. */
bool fh_areas_find(fh_areas *areas, const fh_level_search *search, fh_error *error);
void fh_areas_free(fh_areas *areas);

/* No attempt has moved the pawn by its own radius. */
bool fh_area_is_stuck(const fh_graph_area *area, const fh_level_search *search);
bool fh_area_is_trap(const fh_graph_area *area);
/* It holds a spawn whose pawn cannot join the others. */
bool fh_area_is_cut_off(const fh_graph_area *area);

#endif
