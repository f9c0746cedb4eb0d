#include "client/app/window/creases.h"

#include <stdlib.h>
#include <string.h>

static const float least_bend = 28;

fh_vec3 fh_triangle_normal(const fh_triangle *triangle) {
    const fh_point *corners = triangle->corners;
    return fh_unit(fh_cross(fh_unit(fh_between(corners[0], corners[1])),
                            fh_unit(fh_between(corners[0], corners[2]))));
}

static int compare_ends(const void *a, const void *b) {
    return memcmp(((const fh_crease *)a)->ends, ((const fh_crease *)b)->ends, sizeof(fh_point[2]));
}

bool fh_find_creases(const fh_triangle *triangles, int count, fh_list *creases, fh_error *error) {
    creases->count = 0;
    for (int i = 0; i < count; i++) {
        fh_vec3 normal = fh_triangle_normal(&triangles[i]);
        for (int side = 0; side < 3; side++) {
            fh_point from = triangles[i].corners[side], to = triangles[i].corners[(side + 1) % 3];
            bool is_ordered = memcmp(&from, &to, sizeof from) < 0;
            fh_crease edge = {{is_ordered ? from : to, is_ordered ? to : from}, normal};
            if (!fh_list_push(creases, &edge, error)) {
                return false;
            }
        }
    }
    fh_crease *edges = creases->items;
    int total = creases->count;
    if (total > 0) {
        qsort(edges, (size_t)total, sizeof *edges, compare_ends);
    }
    float flat = fh_cos(least_bend);
    creases->count = 0;
    for (int first = 0, next = 1; first < total; first = next++) {
        bool is_sharp = false;
        for (; next < total && compare_ends(&edges[first], &edges[next]) == 0; next++) {
            /* A mesh need not be wound consistently. */
            is_sharp |= fabsf(fh_dot(edges[first].normal, edges[next].normal)) < flat;
        }
        if (is_sharp || next == first + 1) {
            edges[creases->count++] = edges[first];
        }
    }
    return true;
}
