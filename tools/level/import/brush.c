/* The triangles of a .map's brushes and patches. */
#include "tools/level/import/map.h"

#include "shared/base/limits.h"

#include <stdlib.h>
#include <string.h>

/* A face starts as a square wider than the world, and the other faces trim it. */
#define UNTRIMMED (8.0 * FH_WORLD_EXTENT)
#define ON_PLANE 1e-6
#define SAME_CORNER 2e-4

enum { MOST_CORNERS = FH_MAX_BRUSH_FACES + 4, PATCH_SEGMENTS = 4 };

typedef struct plane {
    fh_dvec normal, point;
} plane;

typedef struct polygon {
    fh_dvec corners[MOST_CORNERS];
    int count;
} polygon;

static double height_over(plane base, fh_dvec point) {
    return fh_ddot(base.normal, fh_dsub(point, base.point));
}

/* Leaves out faces whose points are in a line, and repeats. */
static int find_planes(const fh_import *import, const fh_map_face *faces, int face_count,
                       plane *planes) {
    int count = 0;
    for (int i = 0; i < face_count; i++) {
        fh_dvec a = fh_import_point(import, faces[i].points[0]);
        fh_dvec b = fh_import_point(import, faces[i].points[1]);
        fh_dvec c = fh_import_point(import, faces[i].points[2]);
        fh_dvec normal = fh_dcross(fh_dunit(fh_dsub(a, b)), fh_dunit(fh_dsub(c, b)));
        plane next = {fh_dunit(normal), b};
        bool is_new = fh_dlength(normal) > 1e-9;
        for (int k = 0; is_new && k < count; k++) {
            is_new = fh_ddot(planes[k].normal, next.normal) < 1 - 1e-12 ||
                     fabs(height_over(planes[k], b)) > ON_PLANE;
        }
        if (is_new) {
            planes[count++] = next;
        }
    }
    return count;
}

static void start_face(plane base, polygon *face) {
    fh_dvec aside = fabs(base.normal.y) < 0.9 ? (fh_dvec){0, 1, 0} : (fh_dvec){1, 0, 0};
    fh_dvec u = fh_dunit(fh_dcross(aside, base.normal));
    fh_dvec v = fh_dcross(base.normal, u);
    face->count = 4;
    for (int i = 0; i < 4; i++) {
        face->corners[i] =
            fh_dadd_scaled(base.point, i % 2 ? v : u, i < 2 ? UNTRIMMED : -UNTRIMMED);
    }
}

static void trim(polygon *face, plane cut) {
    fh_dvec kept[MOST_CORNERS];
    int count = 0;
    for (int i = 0; i < face->count; i++) {
        fh_dvec from = face->corners[i];
        fh_dvec to = face->corners[(i + 1) % face->count];
        double start = height_over(cut, from);
        double end = height_over(cut, to);
        if (start <= ON_PLANE && count < MOST_CORNERS) {
            kept[count++] = from;
        }
        if (fmin(start, end) < -ON_PLANE && fmax(start, end) > ON_PLANE && count < MOST_CORNERS) {
            kept[count++] = fh_dadd_scaled(from, fh_dsub(to, from), start / (start - end));
        }
    }
    memcpy(face->corners, kept, (size_t)count * sizeof *kept);
    face->count = count;
}

/* Each face finds a shared corner with its own rounding. All must use one, or seams would open. */
static bool share_corner(fh_list *known, fh_dvec *corner, fh_error *error) {
    const fh_dvec *corners = known->items;
    for (int i = 0; i < known->count; i++) {
        fh_dvec gap = fh_dsub(corners[i], *corner);
        if (fh_ddot(gap, gap) < SAME_CORNER * SAME_CORNER) {
            *corner = corners[i];
            return true;
        }
    }
    return fh_list_push(known, corner, error);
}

/* Appends three corners for each triangle. */
static bool add_face(const plane *planes, int count, int index, fh_list *known, fh_list *triangles,
                     fh_error *error) {
    polygon face;
    start_face(planes[index], &face);
    for (int i = 0; i < count; i++) {
        if (i != index) {
            trim(&face, planes[i]);
        }
    }
    bool ok = true;
    for (int i = 0; ok && i < face.count; i++) {
        ok = share_corner(known, &face.corners[i], error);
    }
    for (int i = 2; ok && i < face.count; i++) {
        const fh_dvec triangle[] = {face.corners[0], face.corners[i - 1], face.corners[i]};
        ok = fh_list_add(triangles, triangle, 3, sizeof *triangle, error);
    }
    return ok;
}

static bool encloses_space(const fh_dvec *corners, int count) {
    double volume = 0;
    for (int i = 0; i < count; i++) {
        if (fh_dlength(fh_dsub(corners[i], corners[0])) > UNTRIMMED / 2) {
            return false;
        }
    }
    for (int i = 0; i < count; i += 3) {
        volume += fh_ddot(
            fh_dsub(corners[i], corners[0]),
            fh_dcross(fh_dsub(corners[i + 1], corners[0]), fh_dsub(corners[i + 2], corners[0])));
    }
    return volume > 1e-9;
}

static bool add_brush(const plane *planes, int count, fh_welder *welder, fh_error *error) {
    fh_list known = {0};
    fh_list triangles = {0};
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        ok = add_face(planes, count, i, &known, &triangles, error);
    }
    const fh_dvec *corners = triangles.items;
    if (ok && corners && encloses_space(corners, triangles.count)) {
        for (int i = 0; ok && i < triangles.count; i += 3) {
            ok = fh_weld_triangle(welder, corners[i], corners[i + 1], corners[i + 2], error);
        }
    }
    free(known.items);
    free(triangles.items);
    return ok;
}

/* A patch is a quilt of quadratic Bezier pieces. Gives the first control of the piece that holds a
 * step, and the weights of its three controls there. */
static int weigh_controls(int step, double weights[3]) {
    int piece = step > 0 ? (step - 1) / PATCH_SEGMENTS : 0;
    double t = (double)(step - piece * PATCH_SEGMENTS) / PATCH_SEGMENTS;
    fh_dvec_store((fh_dvec){(1 - t) * (1 - t), 2 * t * (1 - t), t * t}, weights);
    return 2 * piece;
}

static fh_dvec patch_point(const fh_dvec *controls, int columns, int row_step, int column_step) {
    double down[3];
    double across[3];
    int row = weigh_controls(row_step, down);
    int column = weigh_controls(column_step, across);
    fh_dvec point = {0};
    for (int i = 0; i < 9; i++) {
        point = fh_dadd_scaled(point, controls[(row + i / 3) * columns + column + i % 3],
                               down[i / 3] * across[i % 3]);
    }
    return point;
}

static bool add_patch(const fh_import *import, const fh_dvec *controls, const fh_map_brush *patch,
                      fh_welder *welder, fh_error *error) {
    for (int row = 0; row < patch->rows / 2 * PATCH_SEGMENTS; row++) {
        for (int column = 0; column < patch->columns / 2 * PATCH_SEGMENTS; column++) {
            fh_dvec p[4];
            for (int i = 0; i < 4; i++) {
                p[i] = fh_import_point(
                    import, patch_point(controls, patch->columns, row + i / 2, column + i % 2));
            }
            if (!fh_weld_triangle(welder, p[0], p[2], p[3], error) ||
                !fh_weld_triangle(welder, p[0], p[3], p[1], error)) {
                return false;
            }
        }
    }
    return true;
}

bool fh_brush_triangulate(const fh_import *import, const fh_map *map, const fh_map_brush *brush,
                          fh_welder *welder, fh_error *error) {
    if (brush->rows > 0) {
        const fh_dvec *controls = map->controls.items;
        return add_patch(import, controls + brush->first_control, brush, welder, error);
    }
    if (brush->face_count == 0) {
        return true;
    }
    plane planes[FH_MAX_BRUSH_FACES];
    const fh_map_face *faces = map->faces.items;
    int count = find_planes(import, faces + brush->first_face, brush->face_count, planes);
    return add_brush(planes, count, welder, error);
}
