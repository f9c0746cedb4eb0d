#include "client/window/creases.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_STRETCHES = 64 };

static const float least_bend = 28, probe_metres = 0.03F;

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
            fh_vec3 outward = fh_cross(fh_unit(fh_between(from, to)), normal);
            fh_crease edge = {{is_ordered ? from : to, is_ordered ? to : from},
                              {normal, normal},
                              {outward, outward}};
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
            if (fabsf(fh_dot(edges[first].normals[0], edges[next].normals[0])) < flat) {
                edges[first].normals[1] = edges[next].normals[0];
                edges[first].outward[1] = edges[next].outward[0];
                is_sharp = true;
            }
        }
        if (is_sharp || next == first + 1) {
            edges[creases->count++] = edges[first];
        }
    }
    return true;
}

static bool is_seam(const fh_world *world, const fh_crease *crease, fh_point at) {
    for (int face = 0; face < 2; face++) {
        fh_vec3 normal = crease->normals[face];
        fh_point above =
            fh_point_offset(at, fh_scale(fh_add(normal, crease->outward[face]), probe_metres));
        fh_hit hit;
        fh_solid_info info;
        if (fh_world_ray(world, above, fh_scale(normal, -2 * probe_metres), FH_ALL_LAYERS, &hit) &&
            fabsf(hit.fraction - 0.5F) < 0.1F && fh_dot(hit.face_normal, normal) > 0.99F &&
            fh_world_solid(world, hit.solid, &info) && !info.moves && info.visible) {
            return true;
        }
    }
    return false;
}

bool fh_drop_seams(const fh_world *world, fh_list *creases, fh_error *error) {
    fh_list kept = {0};
    bool is_sound = true;
    for (int i = 0; is_sound && i < creases->count; i++) {
        const fh_crease *whole = (const fh_crease *)creases->items + i;
        fh_vec3 along = fh_between(whole->ends[0], whole->ends[1]);
        int count = (int)fh_clamp(roundf(fh_length(along)), 1, MOST_STRETCHES);
        along = fh_scale(along, 1 / (float)count);
        for (int first = 0, end = 0; is_sound && end <= count; end++) {
            fh_point middle = fh_point_offset(whole->ends[0], fh_scale(along, (float)end + 0.5F));
            if (end < count && !is_seam(world, whole, middle)) {
                continue;
            }
            fh_crease stretch = *whole;
            stretch.ends[0] = fh_point_offset(whole->ends[0], fh_scale(along, (float)first));
            stretch.ends[1] = fh_point_offset(whole->ends[0], fh_scale(along, (float)end));
            is_sound = first == end || fh_list_push(&kept, &stretch, error);
            first = end + 1;
        }
    }
    free(creases->items);
    *creases = kept;
    return is_sound;
}
