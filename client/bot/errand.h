/* What a bot sets out to do next, found by looking at the level around it. */
#ifndef FH_BOT_ERRAND_H
#define FH_BOT_ERRAND_H

#include "shared/base/hash.h"

#include <foothold/world.h>

typedef enum fh_errand_kind {
    FH_ERRAND_REST,
    FH_ERRAND_ROAM,     /* along `direction` */
    FH_ERRAND_LEDGE,    /* to the wall at `target`, and up it */
    FH_ERRAND_GUIDE,    /* to `target`, and then along `direction` */
    FH_ERRAND_PLATFORM, /* onto `solid` */
    FH_ERRAND_WATER,    /* to `target` */
    FH_ERRAND_VOLUME    /* to `target`, and on through it */
} fh_errand_kind;

typedef struct fh_errand {
    fh_errand_kind kind;
    fh_point target;
    fh_vec3 direction;
    fh_solid_id solid;
    float seconds_left;
} fh_errand;

fh_errand fh_errand_choose(const fh_pawn *pawn, fh_random *random);

#endif
