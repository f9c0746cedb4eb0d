/* A sphere or a capsule against triangles. Each end of the core meets the nearest point of each
 * triangle, and the middle of a capsule meets their sides. These are taken nearest first, and one
 * on a rim is left out if an earlier one hides it. */
#include "shared/physics/collide/surface.h"

enum { MOST_CANDIDATES = 48 };

typedef struct candidate {
    fh_vec3 core, normal; /* the point of the core, and the way to it from the triangle */
    float distance;
    float rank;
    bool is_on_face;
    const fh_surface_triangle *triangle;
} candidate;

typedef struct candidates {
    float furthest; /* from the core */
    int count;
    candidate items[MOST_CANDIDATES];
} candidates;

static void offer(candidates *list, candidate offered) {
    /* Beside a seam, the face and the rim are as near as each other, and the face must win. */
    offered.rank = offered.distance - (offered.is_on_face ? FH_SEAM_HEIGHT : 0);
    if (list->count == MOST_CANDIDATES && offered.rank >= list->items[MOST_CANDIDATES - 1].rank) {
        return;
    }
    int place = list->count < MOST_CANDIDATES ? list->count++ : MOST_CANDIDATES - 1;
    for (; place > 0 && list->items[place - 1].rank > offered.rank; place--) {
        list->items[place] = list->items[place - 1];
    }
    list->items[place] = offered;
}

static void offer_rim(candidates *list, const fh_surface_triangle *triangle, fh_vec3 core,
                      fh_vec3 rim) {
    fh_vec3 away = fh_sub(core, rim);
    if (fh_dot(away, away) < list->furthest * list->furthest) {
        float distance = fh_length(away);
        fh_vec3 normal = distance > 1e-4F ? fh_scale(away, 1 / distance) : triangle->normal;
        offer(list, (candidate){core, normal, distance, .triangle = triangle});
    }
}

static void offer_end(candidates *list, const fh_surface_triangle *triangle, fh_vec3 end) {
    const float height = triangle->height + fh_dot(triangle->normal, end);
    if (height > list->furthest) {
        return;
    }
    /* An end that is behind the plane counts only if the core passes through the triangle. */
    fh_vec3 tested =
        height < 0 ? fh_scale(end, triangle->height / (triangle->height - height)) : end;
    if (fh_is_over_triangle(triangle, tested)) {
        offer(list, (candidate){end, triangle->normal, height, .is_on_face = true, triangle});
        return;
    }
    fh_vec3 nearest = triangle->corners[0];
    float least = 1e30F;
    for (int i = 0; i < 3; i++) {
        fh_line side = fh_side_line(triangle, i);
        fh_vec3 on_side = fh_line_at(&side, fh_line_nearest(&side, end)),
                way = fh_sub(end, on_side);
        if (fh_dot(way, way) < least) {
            least = fh_dot(way, way);
            nearest = on_side;
        }
    }
    offer_rim(list, triangle, end, nearest);
}

static void offer_middle(candidates *list, const fh_surface_triangle *triangle,
                         const fh_line *core) {
    for (int i = 0; i < 3; i++) {
        fh_line side = fh_side_line(triangle, i);
        float share = fh_lines_nearest(core, &side);
        if (share > 0 && share < 1) {
            fh_vec3 at = fh_line_at(core, share);
            offer_rim(list, triangle, at, fh_line_at(&side, fh_line_nearest(&side, at)));
        }
    }
}

static bool is_hidden(const candidate *rim, const candidate *taken, int count) {
    fh_vec3 point = fh_add_scaled(rim->core, rim->normal, -rim->distance);
    for (int i = 0; i < count; i++) {
        if (fh_dot(rim->normal, taken[i].normal) < FH_SAME_NORMAL &&
            fh_dot(fh_sub(point, taken[i].core), taken[i].normal) + taken[i].distance <
                FH_SEAM_HEIGHT) {
            return true;
        }
    }
    return false;
}

/* The foot of a ramp is hidden by the floor, but a ball that is about to reach it meets its face.
 */
static bool turn_to_face(const fh_surface *surface, float radius, candidate *rim) {
    const fh_surface_triangle *triangle = rim->triangle;
    rim->normal = triangle->normal;
    rim->distance = triangle->height + fh_dot(triangle->normal, rim->core);
    return rim->distance > radius && fh_dot(surface->travel, triangle->normal) < 0 &&
           fh_is_over_triangle(triangle, fh_add(rim->core, surface->travel));
}

static void add_point(fh_surface *surface, float radius, const candidate *taken) {
    const float gap = taken->distance - radius;
    fh_patch *patch = fh_surface_patch_for(surface, taken->triangle, taken->normal, gap);
    if (!patch) {
        return;
    }
    fh_vec3 at = fh_add_scaled(taken->core, patch->normal, -radius);
    for (int i = 0; i < patch->count; i++) {
        fh_vec3 way = fh_sub(at, patch->points[i].at);
        if (fh_dot(way, way) < 1e-4F) {
            return;
        }
    }
    patch->points[patch->count++] = (fh_touch){at, gap};
}

void fh_surface_meet_round(fh_surface *surface, const fh_collider *round) {
    const fh_line core = {{0, -round->half.y, 0}, {0, 2 * round->half.y, 0}};
    candidates list;
    list.furthest = round->radius + surface->margin;
    list.count = 0;
    for (int i = 0; i < surface->triangle_count; i++) {
        offer_end(&list, &surface->triangles[i], core.from);
        if (round->half.y > 0) {
            offer_end(&list, &surface->triangles[i], fh_line_at(&core, 1));
            offer_middle(&list, &surface->triangles[i], &core);
        }
    }
    int taken = 0;
    for (int i = 0; i < list.count; i++) {
        candidate next = list.items[i];
        if (next.is_on_face || !is_hidden(&next, list.items, taken)) {
            list.items[taken++] = next;
            add_point(surface, round->radius, &next);
        } else if (turn_to_face(surface, round->radius, &next)) {
            add_point(surface, round->radius, &next);
        }
    }
}
