/* One player's snapshot. What the own pawn needs comes first, and the others share the rest. */
#ifndef FH_REPLICATION_BUILDER_H
#define FH_REPLICATION_BUILDER_H

#include "server/replication/remotes.h"

/* Leaves the snapshot sealed in the viewer's `outgoing`, unless its link has no room for one. */
void fh_snapshot_build(fh_snapshot_builder *builder, fh_viewer *viewer);

#endif
