/* Cutting a face into triangles. Assimp's own way covers the notch of some L-shaped faces, which
 * would put an unseen wall there. */
#include "tools/level/import/mesh.h"

#include <string.h>

/* About a step of the grid: a corner this near to a line is on it. */
#define NEAR 1e-4

typedef struct outline {
    fh_dvec *corners;
    int count;
    fh_dvec normal;
} outline;

static fh_dvec normal_of(const fh_dvec *corners, int count) {
    fh_dvec sum = {0};
    for (int i = 2; i < count; i++) {
        sum = fh_dadd(
            sum, fh_dcross(fh_dsub(corners[i - 1], corners[0]), fh_dsub(corners[i], corners[0])));
    }
    return fh_dunit(sum);
}

/* How far a point is to the left of a line, seen from the face's front. */
static double left_of(const outline *face, fh_dvec from, fh_dvec to, fh_dvec point) {
    return fh_ddot(face->normal, fh_dcross(fh_dunit(fh_dsub(to, from)), fh_dsub(point, from)));
}

static fh_dvec corner_at(const outline *face, int index) {
    return face->corners[(index + face->count) % face->count];
}

static bool is_near(fh_dvec a, fh_dvec b) {
    return fh_dlength(fh_dsub(a, b)) < NEAR;
}

/* A corner that sticks out, with no other inside its triangle or on the cut. */
static bool is_ear(const outline *face, int index) {
    fh_dvec a = corner_at(face, index - 1);
    fh_dvec b = corner_at(face, index);
    fh_dvec c = corner_at(face, index + 1);
    if (left_of(face, c, a, b) < NEAR) {
        return false;
    }
    for (int i = 2; i < face->count - 1; i++) {
        fh_dvec other = corner_at(face, index + i);
        if (left_of(face, c, a, other) > -NEAR && left_of(face, a, b, other) > -NEAR &&
            left_of(face, b, c, other) > -NEAR && !is_near(other, a) && !is_near(other, b) &&
            !is_near(other, c)) {
            return false;
        }
    }
    return true;
}

/* Failing an ear, a corner that encloses nothing. -1 if there is neither. */
static int next_to_cut(const outline *face, int start) {
    for (int i = 0; i < face->count; i++) {
        if (is_ear(face, (start + i) % face->count)) {
            return (start + i) % face->count;
        }
    }
    for (int i = 0; i < face->count; i++) {
        if (fabs(left_of(face, corner_at(face, i + 1), corner_at(face, i - 1), face->corners[i])) <
            NEAR) {
            return i;
        }
    }
    return -1;
}

bool fh_weld_polygon(fh_welder *welder, fh_dvec *corners, int count, fh_error *error) {
    outline face = {corners, count, count > 3 ? normal_of(corners, count) : (fh_dvec){0}};
    for (int at = 0; face.count > 3;) {
        at = next_to_cut(&face, at + 1);
        if (at < 0) {
            break;
        }
        if (!fh_weld_triangle(welder, corner_at(&face, at - 1), corners[at],
                              corner_at(&face, at + 1), error)) {
            return false;
        }
        face.count--;
        memmove(&corners[at], &corners[at + 1], (size_t)(face.count - at) * sizeof *corners);
    }
    /* One triangle is left, unless the outline crosses itself, which has no right answer. */
    for (int i = 2; i < face.count; i++) {
        if (!fh_weld_triangle(welder, corners[0], corners[i - 1], corners[i], error)) {
            return false;
        }
    }
    return true;
}
