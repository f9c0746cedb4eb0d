/* What encoding and decoding a cooked level share.
 *
 * The form is the magic, the version, the size of the body and the body as one zlib stream. Values
 * are as in shared/base/bytes.h. A list is its count and then its items. The body is the name,
 * kill_y, and the lists of settings, solids, guides, water, volumes, spawns and markers. */
#ifndef FH_LEVEL_ENCODING_H
#define FH_LEVEL_ENCODING_H

#include <foothold/math.h>

#define FH_LEVEL_MAGIC "\211FHLEVEL"

enum { FH_LEVEL_MAGIC_BYTES = sizeof FH_LEVEL_MAGIC - 1, FH_LEVEL_ENCODING = 1 };

enum { FH_SOLID_ENABLED = 1, FH_SOLID_MANTLE = 2, FH_SOLID_FILLED = 4, FH_SOLID_VISIBLE = 8 };

/* Neighbouring triangles share corners. So a corner is either its age among the last new ones,
 * from 1, or a 0 and then its offset from the newest. */
enum { FH_RECENT_CORNERS = 32 };

typedef struct fh_recent_corners {
    fh_point corners[FH_RECENT_CORNERS];
    unsigned count;
} fh_recent_corners;

static inline fh_point fh_recent_corner(const fh_recent_corners *recent, unsigned age) {
    return recent->corners[(recent->count - age) % FH_RECENT_CORNERS];
}

static inline void fh_remember_corner(fh_recent_corners *recent, fh_point corner) {
    recent->corners[recent->count++ % FH_RECENT_CORNERS] = corner;
}

#endif
