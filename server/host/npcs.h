/* --npcs: walkers that wander over the level. */
#ifndef FH_HOST_NPCS_H
#define FH_HOST_NPCS_H

#include <foothold/server.h>

typedef struct fh_npcs fh_npcs;

/* Bakes the server's level, and spreads `count` pawns over it. */
fh_npcs *fh_npcs_create(fh_server *server, int count, fh_logger logger, fh_error *error);
void fh_npcs_destroy(fh_npcs *npcs);
/* Before each tick. When solids or settings have changed, it bakes again beside the ticks. */
void fh_npcs_steer(fh_npcs *npcs);
/* The walkers wait until the new level is baked. */
void fh_npcs_change_level(fh_npcs *npcs);

#endif
