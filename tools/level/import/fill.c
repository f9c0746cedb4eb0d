/* Which of a model's meshes are filled. A closed one is, so that a pawn which ends up inside is let
 * out. The exception is a room: its faces look inward, or it has other things in it. */
#include "shared/base/limits.h"
#include "tools/level/import/objects.h"

#include <stdlib.h>
#include <string.h>

/* These bound the tests of a point against a mesh, so that the cost stays in proportion. */
enum { MOST_CAVITIES = 32, MOST_SPAWNS = 16, MOST_CONTENTS = 8, MOST_ROOMS = 64 };

#define LEAST_VOLUME 1e-6
#define PAWN_HEIGHT 1.8
#define NARROWEST_ROOM 1.0

/* How many times the mesh wraps a point: 1 inside, and -1 inside one that is wound inward. The line
 * that is followed upward is off the grid, so it meets no edge. */
static int winding_at(const fh_mesh *mesh, fh_dvec point) {
    fh_point near = fh_point_at(point.x, point.y, point.z);
    int winding = 0;
    for (int i = 0; i < mesh->triangle_count; i++) {
        fh_dvec p[3];
        for (int k = 0; k < 3; k++) {
            p[k] = fh_dsub(fh_dvec_between(near, mesh->vertices[mesh->triangles[3 * i + k]]),
                           (fh_dvec){0.3183098, 0.5, 0.1414213});
        }
        int side = 0;
        for (int k = 0; k < 3; k++) {
            side += fh_dcross(p[k], p[(k + 1) % 3]).y > 0 ? 1 : -1;
        }
        if (abs(side) == 3 && fh_ddot(fh_dcross(p[0], p[1]), p[2]) * side > 0) {
            winding += side / 3;
        }
    }
    return winding;
}

static bool holds(fh_box outer, fh_box inner) {
    fh_box both = fh_box_union(outer, inner);
    return memcmp(&both, &outer, sizeof outer) == 0;
}

static bool is_inside(const fh_mesh *mesh, fh_dvec point) {
    fh_point at = fh_point_at(point.x, point.y, point.z);
    return holds(mesh->bounds, (fh_box){at, at}) && winding_at(mesh, point) != 0;
}

/* ---- Shells: the parts of a mesh that are not joined to each other ---- */

/* One for each vertex. That of a shell's root describes the shell. */
typedef struct shell {
    uint32_t joined_to;
    int a_triangle;
    double volume;
} shell;

static uint32_t root_of(shell *shells, uint32_t vertex) {
    while (shells[vertex].joined_to != vertex) {
        vertex = shells[vertex].joined_to = shells[shells[vertex].joined_to].joined_to;
    }
    return vertex;
}

static fh_dvec corner_of(const fh_mesh *mesh, int triangle, int corner) {
    return fh_dvec_at(mesh->vertices[mesh->triangles[3 * triangle + corner]]);
}

static void measure_shells(const fh_mesh *mesh, shell *shells) {
    for (int i = 0; i < mesh->vertex_count; i++) {
        shells[i].joined_to = (uint32_t)i;
    }
    for (int i = 0; i < 3 * mesh->triangle_count; i++) {
        uint32_t root = root_of(shells, mesh->triangles[i - i % 3]);
        shells[root_of(shells, mesh->triangles[i])].joined_to = root;
    }
    for (int i = 0; i < mesh->triangle_count; i++) {
        uint32_t root = root_of(shells, mesh->triangles[3 * i]);
        fh_dvec p[3];
        for (int k = 0; k < 3; k++) {
            p[k] = fh_dsub(corner_of(mesh, i, k), fh_dvec_at(mesh->vertices[root]));
        }
        shells[root].volume += fh_ddot(p[0], fh_dcross(p[1], p[2])) / 6;
        shells[root].a_triangle = i;
    }
}

/* A shell that is wound inward is either a cavity, with matter behind its faces, or a mistake. */
static bool is_cavity(const fh_mesh *mesh, const shell *inward) {
    fh_dvec a = corner_of(mesh, inward->a_triangle, 0);
    fh_dvec u = fh_dsub(corner_of(mesh, inward->a_triangle, 1), a);
    fh_dvec v = fh_dsub(corner_of(mesh, inward->a_triangle, 2), a);
    fh_dvec middle = fh_dadd_scaled(a, fh_dadd(u, v), 1.0 / 3);
    return winding_at(mesh, fh_dadd_scaled(middle, fh_dunit(fh_dcross(u, v)), -0.002)) > 0;
}

typedef enum enclosure { ENCLOSES_NOTHING, ENCLOSES_MATTER, ENCLOSES_A_ROOM } enclosure;

static enclosure judge_shells(const fh_mesh *mesh, const shell *shells) {
    double total = 0;
    int outward = 0;
    int inward = 0;
    for (int i = 0; i < mesh->vertex_count; i++) {
        total += shells[i].volume;
        outward += shells[i].volume > LEAST_VOLUME;
        inward += shells[i].volume < -LEAST_VOLUME;
    }
    if (total < -LEAST_VOLUME) {
        fh_dvec size = fh_size_of(mesh->bounds);
        bool has_room = size.y > PAWN_HEIGHT && fmin(size.x, size.z) > NARROWEST_ROOM;
        return has_room || outward > 0 ? ENCLOSES_A_ROOM : ENCLOSES_MATTER;
    }
    bool is_sound = outward > 0 && inward <= MOST_CAVITIES;
    for (int i = 0; is_sound && i < mesh->vertex_count; i++) {
        is_sound = shells[i].volume >= -LEAST_VOLUME || is_cavity(mesh, &shells[i]);
    }
    return is_sound ? ENCLOSES_MATTER : ENCLOSES_NOTHING;
}

/* ---- Rooms whose faces look outward ---- */

typedef struct filler {
    fh_import *import;
    fh_box bounds; /* of all that blocks */
    const fh_level_entity *spawns[MOST_SPAWNS];
    int spawn_count;
    int rooms_tried;
} filler;

static const fh_level_entity *spawn_inside(const filler *f, const fh_mesh *mesh) {
    for (int i = 0; i < f->spawn_count; i++) {
        fh_dvec waist = fh_entity_position(f->spawns[i]);
        waist.y += PAWN_HEIGHT / 2;
        if (is_inside(mesh, waist)) {
            return f->spawns[i];
        }
    }
    return NULL;
}

static bool has_contents(filler *f, const fh_level_entity *room, const fh_mesh *mesh) {
    fh_level_entity *const *objects = f->import->entities.items;
    int count = f->rooms_tried++ < MOST_ROOMS ? f->import->entities.count : 0;
    for (int i = 0, tried = 0; i < count && tried < MOST_CONTENTS; i++) {
        fh_box bounds = fh_entity_bounds(objects[i]);
        if (objects[i] != room && fh_object_blocks(objects[i]) && holds(mesh->bounds, bounds) &&
            !holds(bounds, mesh->bounds)) {
            tried++;
            if (is_inside(mesh, fh_middle_of(bounds))) {
                return true;
            }
        }
    }
    return false;
}

static bool judge(filler *f, const fh_level_entity *object, const fh_mesh *mesh, enclosure *out,
                  fh_error *error) {
    shell *shells = fh_allocate((size_t)mesh->vertex_count * sizeof *shells, error);
    if (!shells) {
        return false;
    }
    measure_shells(mesh, shells);
    *out = judge_shells(mesh, shells);
    free(shells);
    if (*out != ENCLOSES_MATTER) {
        return true;
    }
    const fh_level_entity *spawn = spawn_inside(f, mesh);
    if ((spawn || holds(mesh->bounds, f->bounds)) && has_contents(f, object, mesh)) {
        *out = ENCLOSES_A_ROOM;
    } else if (spawn) {
        fh_import_warn(f->import, object->place,
                       "it is closed, so it is filled, and the spawn \"%.60s\" is inside it. If it "
                       "is a room, flip its normals or end its name with \"-hollow\"",
                       spawn->name);
    }
    return true;
}

/* A solid has one colour. So a mesh of several is only drawn, and a copy of the whole blocks. */
static bool fill_whole(fh_import *import, fh_level_entity *object, const fh_welder *whole,
                       fh_error *error) {
    if (!object->pieces->next) {
        object->pieces->traits |= FH_FILLED;
        return true;
    }
    for (fh_piece *piece = object->pieces; piece; piece = piece->next) {
        piece->traits |= FH_VISUAL_ONLY;
    }
    uint32_t color = object->pieces->color;
    if (object->traits & FH_COLLISION_ONLY) {
        object->pieces = object->last_piece = NULL;
    }
    return fh_import_add_piece(import, object, whole, color,
                               object->traits | FH_COLLISION_ONLY | FH_FILLED, error);
}

static bool fill(filler *f, fh_level_entity *object, fh_error *error) {
    static const char *const notes[] = {[ENCLOSES_NOTHING] = "open meshes, kept as surfaces",
                                        [ENCLOSES_MATTER] = "closed meshes, filled",
                                        [ENCLOSES_A_ROOM] = "closed meshes, kept as rooms"};
    uint64_t boundary = 0;
    for (const fh_piece *piece = object->pieces; piece; piece = piece->next) {
        boundary += piece->boundary;
    }
    fh_arena scratch = {0};
    fh_welder whole = {0};
    fh_mesh mesh = object->pieces->mesh;
    enclosure found = ENCLOSES_NOTHING;
    bool ok = true;
    if (boundary == 0 && object->pieces->next) {
        for (const fh_piece *piece = object->pieces; ok && piece; piece = piece->next) {
            ok = fh_weld_mesh(&whole, &piece->mesh, error);
        }
        ok = ok && fh_welder_mesh(&whole, &scratch, &mesh, error);
    }
    ok = ok && (boundary != 0 || judge(f, object, &mesh, &found, error));
    if (found == ENCLOSES_MATTER &&
        f->import->triangle_count + whole.indices.count / 3 > FH_MAX_TRIANGLES) {
        ok = ok && fh_import_tally(f->import, "closed meshes too large to fill", 1, error);
    } else {
        ok = ok && fh_import_tally(f->import, notes[found], 1, error) &&
             (found != ENCLOSES_MATTER || fill_whole(f->import, object, &whole, error));
    }
    fh_welder_free(&whole);
    fh_arena_free(&scratch);
    return ok;
}

bool fh_fill_objects(fh_import *import, fh_error *error) {
    filler f = {import, fh_box_empty()};
    fh_level_entity *const *objects = import->entities.items;
    for (int i = 0; i < import->entities.count; i++) {
        if (fh_object_blocks(objects[i])) {
            f.bounds = fh_box_union(f.bounds, fh_entity_bounds(objects[i]));
        } else if (objects[i]->kind == FH_IMPORT_SPAWN && f.spawn_count < MOST_SPAWNS) {
            f.spawns[f.spawn_count++] = objects[i];
        }
    }
    for (int i = 0; i < import->entities.count; i++) {
        if (fh_object_blocks(objects[i]) && !(objects[i]->traits & FH_HOLLOW) &&
            !fill(&f, objects[i], error)) {
            fh_error_prefix(error, "%s", objects[i]->place);
            return false;
        }
    }
    return true;
}
