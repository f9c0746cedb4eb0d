/* Which attempts are worth making from a node. A direction is from 0 to 7. */
#ifndef FH_EXPLORE_CHOOSE_H
#define FH_EXPLORE_CHOOSE_H

#include "tools/level/explore/search.h"

/* To the next cell. */
fh_attempt fh_choose_walk(const fh_graph_node *node, int direction);
/* Under what blocks that walk, and over it. */
fh_attempt fh_choose_crawl(const fh_graph_node *node, int direction);
fh_attempt fh_choose_climb(fh_level_search *search, const fh_graph_node *node, int direction);
/* Across the drop that the walk met. */
fh_attempt fh_choose_leap(fh_level_search *search, const fh_graph_node *node, int direction);
/* Waits for a moving solid to come near, and goes for it. False if none ever does. */
bool fh_choose_boarding(fh_level_search *search, const fh_graph_node *node, fh_attempt *attempt);
fh_attempt fh_choose_toward(fh_level_search *search, const fh_graph_node *node, fh_point target);
/* As fast as it can go: for one of the node's open doors, or else anywhere. */
fh_attempt fh_choose_run(fh_level_search *search, const fh_graph_node *node, bool is_for_door);
fh_attempt fh_choose_random(fh_level_search *search, const fh_graph_node *node);

#endif
