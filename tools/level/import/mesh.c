#include "tools/level/import/mesh.h"

#include "shared/base/hash.h"
#include "shared/base/report.h"
#include "shared/level/shape.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_SLOTS = 64 };

static uint64_t hash_of(fh_point point) {
    uint64_t flat = (uint64_t)(uint32_t)point.x << 32 | (uint32_t)point.z;
    return fh_scramble(fh_hash_add(flat, 0) + (uint32_t)point.y);
}

static uint32_t *slot_for(const fh_welder *welder, fh_point point) {
    const fh_point *vertices = welder->vertices.items;
    for (size_t at = (size_t)hash_of(point);; at++) {
        uint32_t *slot = &welder->slots[at & (welder->slot_count - 1)];
        if (*slot == 0 || memcmp(&vertices[*slot - 1], &point, sizeof point) == 0) {
            return slot;
        }
    }
}

static bool make_room(fh_welder *welder, fh_error *error) {
    if ((size_t)welder->vertices.count < welder->slot_count / 2) {
        return true;
    }
    size_t count = welder->slots ? 2 * welder->slot_count : FEWEST_SLOTS;
    uint32_t *slots = calloc(count, sizeof *slots);
    if (!slots) {
        return fh_fail_memory(error);
    }
    free(welder->slots);
    welder->slots = slots;
    welder->slot_count = count;
    const fh_point *vertices = welder->vertices.items;
    for (int i = 0; i < welder->vertices.count; i++) {
        *slot_for(welder, vertices[i]) = (uint32_t)i + 1;
    }
    return true;
}

static bool add_corner(fh_welder *welder, fh_point corner, fh_error *error) {
    if (!make_room(welder, error)) {
        return false;
    }
    uint32_t *slot = slot_for(welder, corner);
    if (*slot == 0) {
        if (!fh_list_push(&welder->vertices, &corner, error)) {
            return false;
        }
        *slot = (uint32_t)welder->vertices.count;
    }
    uint32_t index = *slot - 1;
    return fh_list_push(&welder->indices, &index, error);
}

bool fh_weld_triangle(fh_welder *welder, fh_dvec a, fh_dvec b, fh_dvec c, fh_error *error) {
    fh_triangle triangle;
    if (!fh_triangle_place(&fh_world_transform, a, b, c, &triangle, error)) {
        return false;
    }
    const fh_point *p = triangle.corners;
    const uint64_t ends[] = {hash_of(p[0]), hash_of(p[1]), hash_of(p[2]), hash_of(p[0])};
    for (int i = 0; i < 3; i++) {
        welder->boundary +=
            fh_scramble(ends[i] + 3 * ends[i + 1]) - fh_scramble(ends[i + 1] + 3 * ends[i]);
    }
    if (fh_triangle_is_degenerate(&triangle)) {
        welder->degenerate_count++;
        return true;
    }
    return add_corner(welder, triangle.corners[0], error) &&
           add_corner(welder, triangle.corners[1], error) &&
           add_corner(welder, triangle.corners[2], error);
}

bool fh_weld_mesh(fh_welder *welder, const fh_mesh *mesh, fh_error *error) {
    bool ok = true;
    for (int i = 0; ok && i < 3 * mesh->triangle_count; i++) {
        ok = add_corner(welder, mesh->vertices[mesh->triangles[i]], error);
    }
    return ok;
}

bool fh_weld_line(fh_welder *welder, fh_dvec a, fh_dvec b, fh_error *error) {
    fh_point ends[2];
    return fh_transform_place(&fh_world_transform, a, "a line", &ends[0], error) &&
           fh_transform_place(&fh_world_transform, b, "a line", &ends[1], error) &&
           (memcmp(&ends[0], &ends[1], sizeof *ends) == 0 ||
            (add_corner(welder, ends[0], error) && add_corner(welder, ends[1], error)));
}

bool fh_welder_mesh(const fh_welder *welder, fh_arena *arena, fh_mesh *out, fh_error *error) {
    const fh_list *vertices = &welder->vertices;
    const fh_list *indices = &welder->indices;
    *out =
        (fh_mesh){fh_arena_copy(arena, vertices->items, (size_t)vertices->count, sizeof(fh_point)),
                  vertices->count,
                  fh_arena_copy(arena, indices->items, (size_t)indices->count, sizeof(uint32_t)),
                  indices->count / 3, fh_box_empty()};
    for (int i = 0; out->vertices && i < out->vertex_count; i++) {
        out->bounds = fh_box_union(out->bounds, (fh_box){out->vertices[i], out->vertices[i]});
    }
    return (out->vertices && out->triangles) || fh_fail_memory(error);
}

void fh_welder_free(fh_welder *welder) {
    free(welder->vertices.items);
    free(welder->indices.items);
    free(welder->slots);
}
