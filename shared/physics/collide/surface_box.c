/* A box against triangles.
 *
 * A triangle is faced if the part of the box that is nearest to its plane is over it. Those are
 * what the box rests on or is about to, and their planes hide the seams. Any other triangle is met
 * along the axis that parts it from the box most widely, unless all that it would touch is hidden.
 */
#include "shared/physics/collide/surface.h"

#include <string.h>

#define FLAT 0.9999F /* the cosine between the normals of one plane */
#define SLACK 0.001F
/* A corner that is further behind a hidden triangle than this did not come through it. */
#define DEEPEST_CORNER 0.02F

enum { MOST_PLANES = 16 };

typedef struct planes {
    int count;
    const fh_surface_triangle *of[MOST_PLANES];
} planes;

static inline float height_over(const fh_surface_triangle *triangle, fh_vec3 point) {
    return fh_dot(triangle->normal, point) + triangle->height;
}

static inline float plane_gap(const fh_surface_triangle *triangle, fh_vec3 half) {
    return triangle->height - fh_dot(fh_absolute(triangle->normal), half);
}

/* ---- Hiding ---- */

static bool holds_plane(const planes *known, const fh_surface_triangle *triangle) {
    for (int i = 0; i < known->count; i++) {
        if (fh_dot(known->of[i]->normal, triangle->normal) > FLAT &&
            fabsf(known->of[i]->height - triangle->height) < FH_SEAM_HEIGHT) {
            return true;
        }
    }
    return false;
}

static void add_plane(planes *known, const fh_surface_triangle *triangle) {
    if (known->count < MOST_PLANES && !holds_plane(known, triangle)) {
        known->of[known->count++] = triangle;
    }
}

/* Whether points are all behind one plane whose normal's cosine with `normal` is under `agreement`.
 */
static bool are_hidden(const planes *known, const fh_vec3 *points, int count, fh_vec3 normal,
                       float agreement) {
    for (int i = 0; i < known->count; i++) {
        bool is_hidden = fh_dot(known->of[i]->normal, normal) < agreement;
        for (int j = 0; is_hidden && j < count; j++) {
            is_hidden = height_over(known->of[i], points[j]) < FH_SEAM_HEIGHT;
        }
        if (is_hidden) {
            return true;
        }
    }
    return false;
}

/* ---- Axes ---- */

typedef struct parting {
    float gap;
    int axis, side; /* of the box, and of the triangle */
    fh_vec3 toward; /* the triangle */
} parting;

static inline parting part_along(const fh_surface_triangle *triangle, fh_vec3 half, fh_vec3 axis) {
    float a = fh_dot(axis, triangle->corners[0]), b = fh_dot(axis, triangle->corners[1]),
          c = fh_dot(axis, triangle->corners[2]);
    float ahead = fh_min(a, fh_min(b, c)), behind = -fh_max(a, fh_max(b, c));
    return (parting){fh_max(ahead, behind) - fh_dot(fh_absolute(axis), half),
                     .toward = fh_scale(axis, ahead > behind ? 1.0F : -1.0F)};
}

static parting widest_face(const fh_surface_triangle *triangle, fh_vec3 half) {
    parting widest = {-1e9F};
    for (int axis = 0; axis < 3; axis++) {
        parting face = part_along(triangle, half, fh_basis(axis));
        face.axis = axis;
        widest = face.gap > widest.gap ? face : widest;
    }
    return widest;
}

static parting widest_edges(const fh_surface_triangle *triangle, fh_vec3 half) {
    parting widest = {-1e9F};
    for (int side = 0; side < 3; side++) {
        const fh_line line = fh_side_line(triangle, side);
        const fh_vec3 opposite = triangle->corners[(side + 2) % 3];
        for (int axis = 0; axis < 3; axis++) {
            fh_vec3 across = fh_cross(line.along, fh_basis(axis));
            float square = fh_dot(across, across);
            if (square < 1e-3F * fh_dot(line.along, line.along)) {
                continue;
            }
            /* This side is the nearest only from the way that leads on into the triangle. */
            float scale = 1 / sqrtf(square);
            across =
                fh_scale(across, fh_dot(across, fh_sub(opposite, line.from)) < 0 ? -scale : scale);
            float gap = fh_dot(across, line.from) - fh_dot(fh_absolute(across), half);
            if (gap > widest.gap) {
                widest = (parting){gap, axis, side, across};
            }
        }
    }
    return widest;
}

/* ---- Points ---- */

static void add_patch(fh_surface *surface, const fh_surface_triangle *triangle,
                      const fh_patch *made) {
    fh_patch *patch =
        made->count > 0 ? fh_surface_patch_for(surface, triangle, made->normal, fh_patch_gap(made))
                        : NULL;
    if (patch) {
        memcpy(&patch->points[patch->count], made->points,
               (size_t)made->count * sizeof *made->points);
        patch->count += made->count;
    }
}

static void patch_over_triangle(const fh_surface_triangle *triangle, float margin,
                                fh_patch *patch) {
    patch->normal = triangle->normal;
    patch->count = 0;
    for (int i = 0; i < triangle->over.count; i++) {
        float gap = height_over(triangle, triangle->over.corners[i]);
        patch->points[patch->count] = (fh_touch){triangle->over.corners[i], gap};
        patch->count += gap < margin;
    }
}

/* The box's own corners can never catch on a rim, so they may meet a hidden triangle. One that is
 * on its way to the foot of a ramp meets that ramp. `side` is 1 for those on the centre's side of
 * the plane, and -1 for those beyond it. */
static void meet_corners(fh_surface *surface, const fh_surface_triangle *triangle, fh_vec3 half,
                         float side, float least_gap) {
    fh_patch patch;
    patch.normal = fh_scale(triangle->normal, side);
    patch.count = 0;
    fh_polygon face;
    fh_face_toward(half, fh_negated(patch.normal), &face);
    const bool is_closing = fh_dot(surface->travel, patch.normal) < 0;
    for (int i = 0; i < face.count; i++) {
        fh_vec3 corner = face.corners[i];
        float gap = side * height_over(triangle, corner);
        if (gap < surface->margin && gap > least_gap &&
            (fh_is_over_triangle(triangle, corner) ||
             (is_closing && gap > 0 &&
              fh_is_over_triangle(triangle, fh_add(corner, surface->travel))))) {
            patch.points[patch.count++] = (fh_touch){corner, gap};
        }
    }
    add_patch(surface, triangle, &patch);
}

static void add_unless_hidden(fh_surface *surface, const planes *shown,
                              const fh_surface_triangle *triangle, const fh_patch *patch) {
    fh_vec3 touched[FH_POLYGON_ROOM];
    for (int i = 0; i < patch->count; i++) {
        touched[i] = fh_add_scaled(patch->points[i].at, patch->normal, -patch->points[i].gap);
    }
    if (patch->count > 0 &&
        !are_hidden(shown, touched, patch->count, patch->normal, FH_SAME_NORMAL)) {
        add_patch(surface, triangle, patch);
    }
}

/* Two edges cross at one point, about which the box can turn. So where the triangle's side goes on
 * over either face beside the box's edge, it meets that face too. */
static void meet_edges(fh_surface *surface, const planes *shown,
                       const fh_surface_triangle *triangle, fh_vec3 half, const parting *edges) {
    const fh_line own = fh_edge_toward(half, edges->axis, edges->toward),
                  side = fh_side_line(triangle, edges->side);
    const fh_vec3 crossing = fh_line_at(&own, fh_lines_nearest(&own, &side));
    fh_patch patch;
    patch.normal = fh_negated(edges->toward);
    patch.points[0] = (fh_touch){crossing, edges->gap};
    patch.count = 1;
    add_unless_hidden(surface, shown, triangle, &patch);
    for (int i = 1; i <= 2; i++) {
        const int axis = (edges->axis + i) % 3;
        fh_polygon rim = {2, {side.from, fh_line_at(&side, 1)}};
        fh_patch_on_face(half, axis, fh_component(edges->toward, axis) > 0 ? 1.0F : -1.0F, &rim,
                         surface->margin, &patch);
        int kept = 0;
        for (int j = 0; j < patch.count; j++) {
            patch.points[kept] = patch.points[j];
            kept += patch.points[j].gap > fh_min(edges->gap, 0) - FH_SEAM_HEIGHT &&
                    fh_length(fh_sub(patch.points[j].at, crossing)) > surface->margin;
        }
        patch.count = kept;
        add_unless_hidden(surface, shown, triangle, &patch);
    }
}

/* Returns the gap along the axis that parts them most widely. */
static float meet_by_axes(fh_surface *surface, const planes *shown,
                          const fh_surface_triangle *triangle, fh_vec3 half) {
    const parting face = widest_face(triangle, half), edges = widest_edges(triangle, half);
    const float gap = plane_gap(triangle, half), margin = surface->margin;
    fh_patch patch;
    if (edges.gap > margin) {
        return edges.gap;
    }
    if (edges.gap > fh_max(gap, face.gap) + FH_FACE_PREFERENCE) {
        meet_edges(surface, shown, triangle, half, &edges);
        return edges.gap;
    }
    if (face.gap > gap + SLACK) {
        fh_polygon polygon = {3,
                              {triangle->corners[0], triangle->corners[1], triangle->corners[2]}};
        fh_patch_on_face(half, face.axis, fh_component(face.toward, face.axis), &polygon, margin,
                         &patch);
    } else {
        patch_over_triangle(triangle, margin, &patch);
    }
    add_unless_hidden(surface, shown, triangle, &patch);
    return fh_max(gap, face.gap);
}

static void meet_triangle(fh_surface *surface, const planes *shown,
                          const fh_surface_triangle *triangle, fh_vec3 half) {
    if (holds_plane(shown, triangle)) {
        fh_patch patch;
        patch_over_triangle(triangle, surface->margin, &patch);
        add_patch(surface, triangle, &patch);
        return;
    }
    const float gap = meet_by_axes(surface, shown, triangle, half);
    if (gap > surface->margin || are_hidden(shown, triangle->corners, 3, triangle->normal, 0.5F)) {
        return;
    }
    /* A box that tips over a rim swings its corners at the face, from either side. */
    const bool is_clear = gap > -FH_SEAM_HEIGHT;
    meet_corners(surface, triangle, half, 1, is_clear ? -FH_SEAM_HEIGHT : -DEEPEST_CORNER);
    if (is_clear && plane_gap(triangle, half) < 0) {
        meet_corners(surface, triangle, half, -1, FH_SEAM_HEIGHT);
    }
}

/* False if the triangle is out of reach. */
static bool measure(fh_surface_triangle *triangle, fh_vec3 half, float margin) {
    const float face_gap = widest_face(triangle, half).gap, gap = plane_gap(triangle, half);
    if (face_gap > margin) {
        return false;
    }
    fh_face_toward(half, fh_negated(triangle->normal), &triangle->over);
    for (int i = 0; i < 3; i++) {
        fh_vec3 outward = fh_negated(fh_side_normal(triangle, i));
        fh_polygon_clip(&triangle->over, outward, fh_dot(outward, triangle->corners[i]));
    }
    float least = 1e9F;
    for (int i = 0; i < triangle->over.count; i++) {
        least = fh_min(least, height_over(triangle, triangle->over.corners[i]));
    }
    /* A thin box that lies over a ridge reaches through the plane of the far side, and only its
     * edges show that it is clear of that side. */
    triangle->is_faced =
        fh_max(least, face_gap) < gap + SLACK &&
        (gap > -FH_SEAM_HEIGHT || widest_edges(triangle, half).gap < gap + FH_FACE_PREFERENCE);
    return true;
}

void fh_surface_meet_box(fh_surface *surface, const fh_collider *box) {
    fh_surface_triangle *triangles = surface->triangles;
    planes faced, shown;
    faced.count = shown.count = 0;
    int count = 0;
    for (int i = 0; i < surface->triangle_count; i++) {
        if (!measure(&triangles[i], box->half, surface->margin)) {
            continue;
        }
        if (count < i) {
            triangles[count] = triangles[i];
        }
        if (triangles[count++].is_faced) {
            add_plane(&faced, &triangles[count - 1]);
        }
    }
    /* A box that has sunk a hair into one tile faces the buried side of the next. */
    for (int i = 0; i < count; i++) {
        if (triangles[i].is_faced &&
            !are_hidden(&faced, triangles[i].corners, 3, triangles[i].normal, FLAT)) {
            add_plane(&shown, &triangles[i]);
        }
    }
    for (int i = 0; i < count; i++) {
        meet_triangle(surface, &shown, &triangles[i], box->half);
    }
}

float fh_surface_depth_of_box(const fh_surface *surface, const fh_collider *box) {
    float depth = 0;
    for (int i = 0; i < surface->triangle_count; i++) {
        const fh_surface_triangle *triangle = &surface->triangles[i];
        const float gap =
            fh_max(plane_gap(triangle, box->half), fh_max(widest_face(triangle, box->half).gap,
                                                          widest_edges(triangle, box->half).gap));
        depth = fh_max(depth, -gap);
    }
    return depth;
}
