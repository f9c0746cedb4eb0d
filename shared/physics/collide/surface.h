/* One shape against the triangles around it, all in the shape's own frame.
 *
 * A level is loose triangles, and a floor may be many solids side by side, so no triangle knows its
 * neighbours. Alone, each would stop a sliding body with its rim. What removes such seams is the
 * rule that pawns use too: whatever lies on or behind the plane of a nearer contact cannot be
 * reached, and so pushes only the way that the plane does. */
#ifndef FH_PHYSICS_COLLIDE_SURFACE_H
#define FH_PHYSICS_COLLIDE_SURFACE_H

#include "shared/base/limits.h"
#include "shared/physics/collide/patch.h"

#include <foothold/level.h>

/* What stands out from a plane by less than this is no obstacle. */
#define FH_SEAM_HEIGHT 0.003F
/* Normals whose cosine is above this share a patch. */
#define FH_SAME_NORMAL 0.998F

enum { FH_SURFACE_PATCHES = 16 };

typedef struct fh_surface_triangle {
    fh_vec3 corners[3]; /* counter-clockwise about the normal */
    fh_vec3 normal;     /* on the side of the shape's centre */
    float height;       /* of that centre above its plane */
    fh_solid_id solid;
    bool moves;

    /* Scratch, for a box: the corners of its nearest face, clipped to the triangle's sides. */
    bool is_faced;
    fh_polygon over;
} fh_surface_triangle;

typedef struct fh_surface_patch {
    fh_patch patch;
    fh_solid_id solid; /* solids that stand still share patches, which name the first */
    bool moves;
} fh_surface_patch;

typedef struct fh_surface {
    float margin;
    fh_vec3 travel; /* that the shape is expected to make */
    int triangle_count, patch_count;
    fh_surface_patch patches[FH_SURFACE_PATCHES];
    fh_surface_triangle triangles[FH_MAX_BODY_TRIANGLES];
} fh_surface;

/* Points inward from the side that starts at a corner. It is not of unit length. */
static inline fh_vec3 fh_side_normal(const fh_surface_triangle *triangle, int corner) {
    return fh_cross(triangle->normal, fh_sub(triangle->corners[corner == 2 ? 0 : corner + 1],
                                             triangle->corners[corner]));
}

static inline fh_line fh_side_line(const fh_surface_triangle *triangle, int corner) {
    fh_vec3 from = triangle->corners[corner];
    return (fh_line){from, fh_sub(triangle->corners[corner == 2 ? 0 : corner + 1], from)};
}

static inline bool fh_is_over_triangle(const fh_surface_triangle *triangle, fh_vec3 point) {
    for (int i = 0; i < 3; i++) {
        if (fh_dot(fh_side_normal(triangle, i), fh_sub(point, triangle->corners[i])) < 0) {
            return false;
        }
    }
    return true;
}

/* The patch that a triangle's points with that normal belong in, with room for a polygon's worth.
 * With no room for another patch, one with a wider gap gives way; failing that, it is NULL. */
fh_patch *fh_surface_patch_for(fh_surface *surface, const fh_surface_triangle *triangle,
                               fh_vec3 normal, float gap);

/* Each adds to the patches, which may be left with more than FH_PATCH_POINTS. */
void fh_surface_meet_box(fh_surface *surface, const fh_collider *box);
void fh_surface_meet_round(fh_surface *surface, const fh_collider *round);
/* In the triangle that it overlaps most, or 0. The patches miss one whose shortest way out is
 * hidden.
 */
float fh_surface_depth_of_box(const fh_surface *surface, const fh_collider *box);

#endif
