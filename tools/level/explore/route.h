/* From a node of the search to a scenario that takes a pawn there. */
#ifndef FH_EXPLORE_ROUTE_H
#define FH_EXPLORE_ROUTE_H

#include "tools/level/explore/search.h"

#include <cJSON.h>

/* From a spawn to a node, and then, if there is one, through an attempt up to `last_tick`. */
typedef struct fh_graph_route {
    int node;
    const fh_attempt *attempt;
    fh_tick last_tick;
} fh_graph_route;

/* Plays the route again and writes down its controls. The scenario expects to be at `end`. */
cJSON *fh_route_scenario(fh_level_search *search, fh_graph_route route, const char *level_path,
                         fh_point *end, fh_error *error);
/* Reads and plays a scenario as `foothold run` does, with all that the search leaves out. */
bool fh_scenario_ends_at(const cJSON *scenario, const fh_level *level, fh_point end, bool *holds,
                         fh_error *error);
/* Exactly, as [x, y, z]. */
cJSON *fh_point_json(fh_point point);

#endif
