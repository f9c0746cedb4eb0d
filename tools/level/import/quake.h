/* The classes of the Quake games that move or act, carried over to a level's own. Their keys are in
 * map units, are read as leniently as those games read them, and stay for a game to read too. */
#ifndef FH_TOOLS_LEVEL_QUAKE_H
#define FH_TOOLS_LEVEL_QUAKE_H

#include "tools/level/import/entity.h"

/* Sets the kind and the mechanism of every such entity. Their targets must have been indexed. */
bool fh_read_quake_classes(fh_import *import, fh_error *error);

/* ---- Its parts ---- */

bool fh_is_class(const fh_level_entity *entity, const char *pattern);
/* As in Quake, a zero counts as missing. */
double fh_quake_number(const fh_level_entity *entity, const char *key, double usual);
bool fh_quake_flag(const fh_level_entity *entity, unsigned bit);
/* In the level, from "angles", or from "angle" where -1 is up and -2 is down. */
fh_dvec fh_quake_direction(const fh_import *import, const fh_level_entity *entity);
/* A direction in the map's axes, as one in the level. */
fh_dvec fh_quake_axis(const fh_import *import, fh_dvec direction);
/* The first that its "target" names, or NULL. It warns of none and of several. */
fh_level_entity *fh_quake_target(fh_import *import, const fh_level_entity *entity);

/* Doors, buttons, lifts, trains and what rotates. It leaves other classes alone. */
bool fh_read_quake_mover(fh_import *import, fh_level_entity *entity, fh_error *error);
/* With every mover read: teleporters, pads and hazards, and what opens which door. */
bool fh_read_quake_triggers(fh_import *import, fh_error *error);

#endif
