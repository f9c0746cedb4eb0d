/* A navigation mesh being baked on a thread of its own, since that can take seconds. */
#ifndef FH_WINDOW_BAKE_H
#define FH_WINDOW_BAKE_H

#include <foothold/nav.h>

typedef struct fh_bake fh_bake;

/* It works on a copy of the world as it is now. */
fh_bake *fh_bake_start(const fh_world *world, fh_error *error);
bool fh_bake_is_done(fh_bake *bake);
/* Waits for the mesh if it must, and frees the bake. */
fh_nav *fh_bake_finish(fh_bake *bake, fh_error *error);

#endif
