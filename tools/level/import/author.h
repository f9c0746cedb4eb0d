/* The rules that turn a designer's entities into a level's definitions. */
#ifndef FH_TOOLS_LEVEL_AUTHOR_H
#define FH_TOOLS_LEVEL_AUTHOR_H

#include "tools/level/import/entity.h"

/* Turns every entity into definitions. Their targets must have been indexed. */
bool fh_author_entities(fh_import *import, fh_error *error);

/* The default of the setting. A jump pad's arc is worked out for it. */
#define FH_USUAL_GRAVITY 9.8

/* What throws a pawn that far, over a peak that is `clearance` above the higher end. */
fh_dvec fh_launch_velocity(fh_dvec to_target, double clearance);

/* ---- Its parts. Each error is about the entity, and leaves out its place. ---- */

/* Works out what a platform, a door or a volume does, from Foothold's keys. */
bool fh_read_mechanism(fh_import *import, fh_level_entity *entity, fh_error *error);
bool fh_author_body(fh_import *import, fh_level_entity *entity, fh_error *error);
/* Before any body is authored, since it may rename one. */
bool fh_author_joint(fh_import *import, fh_level_entity *entity, fh_error *error);
bool fh_author_guides(fh_import *import, fh_level_entity *entity, fh_error *error);

#endif
