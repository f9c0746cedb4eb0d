#include "client/window/level_model.h"

#include "client/window/creases.h"

#include <cglm/cglm.h>
#include <stdlib.h>

/* The origin lies on the pattern of the floors, so that the grid is the world's. */
enum { PATTERN_SIZE = 8 * FH_GRID };
/* Looking for seams takes several rays for each edge, and the game waits meanwhile. */
enum { MOST_TRIANGLES_FOR_SEAMS = 100000 };

static int32_t middle(int32_t low, int32_t high) {
    return (int32_t)(((int64_t)low + high) / 2 / PATTERN_SIZE * PATTERN_SIZE);
}

/* With a `world`, seams between solids get no line. */
static bool add_solid(fh_level_model *model, const fh_world *world, const fh_solid_info *solid,
                      fh_list *creases, fh_error *error) {
    const fh_triangle *triangles = solid->triangles;
    /* In place of opacity, the shader is told whether the solid has an inside. */
    uint32_t color = solid->color << 8 | (solid->filled && solid->layers ? 0xFF : 0);
    for (int i = 0; i < solid->triangle_count; i++) {
        fh_vec3 normal = fh_triangle_normal(&triangles[i]);
        fh_vertex corners[3];
        for (int c = 0; c < 3; c++) {
            corners[c] =
                fh_vertex_at(fh_between(model->origin, triangles[i].corners[c]), normal, color);
        }
        fh_gpu_mesh_add(&model->meshes[FH_LAYER_FACES], corners, 3);
    }
    /* Lines mark what a pawn can meet, so decoration has none. */
    if (!fh_find_creases(triangles, solid->layers ? solid->triangle_count : 0, creases, error) ||
        (world && !solid->moves && !fh_drop_seams(world, creases, error))) {
        return false;
    }
    for (int i = 0; i < creases->count; i++) {
        const fh_crease *crease = (const fh_crease *)creases->items + i;
        const fh_vertex ends[] = {
            fh_vertex_at(fh_between(model->origin, crease->ends[0]), crease->normals[0], color),
            fh_vertex_at(fh_between(model->origin, crease->ends[1]), crease->normals[0], color)};
        fh_gpu_mesh_add(&model->meshes[FH_LAYER_EDGES], ends, 2);
    }
    return true;
}

/* As the level starts it; or for one that was added, as it is now. */
static bool find_solid(const fh_level *level, const fh_world *world, fh_solid_id id,
                       fh_solid_info *solid) {
    return fh_level_solid(level, id, solid) || (world && fh_world_solid(world, id, solid));
}

bool fh_level_model_load(fh_level_model *model, const fh_level *level, const fh_world *world,
                         fh_error *error) {
    fh_level_info info = fh_level_describe(level);
    fh_solid_info solid;
    int count = info.solid_count;
    while (find_solid(level, world, count + 1, &solid)) {
        count++;
    }
    if (model->level == level && model->solid_count == count) {
        return true;
    }
    fh_level_model_free(model);
    model->solid_count = count;
    model->origin = (fh_point){middle(info.low.x, info.high.x), middle(info.low.y, info.high.y),
                               middle(info.low.z, info.high.z)};
    model->starts = calloc((size_t)count + 1, sizeof *model->starts);
    fh_list creases = {0};
    bool is_sound = model->starts, is_small = info.triangle_count <= MOST_TRIANGLES_FOR_SEAMS;
    for (int i = 0; is_sound && i < count; i++) {
        is_sound = !find_solid(level, world, i + 1, &solid) || !solid.visible ||
                   add_solid(model, is_small ? world : NULL, &solid, &creases, error);
        for (int layer = 0; layer < FH_LAYER_COUNT; layer++) {
            model->starts[i + 1][layer] = model->meshes[layer].vertices.count;
            is_sound &= !model->meshes[layer].is_short;
        }
    }
    free(creases.items);
    if (!is_sound) {
        return fh_fail_memory(error);
    }
    for (int layer = 0; layer < FH_LAYER_COUNT; layer++) {
        fh_gpu_mesh_upload(&model->meshes[layer], GL_STATIC_DRAW);
    }
    model->level = fh_level_retain(level);
    return true;
}

void fh_level_model_free(fh_level_model *model) {
    for (int layer = 0; layer < FH_LAYER_COUNT; layer++) {
        fh_gpu_mesh_free(&model->meshes[layer]);
    }
    free(model->starts);
    fh_level_destroy(model->level);
    *model = (fh_level_model){0};
}

static void draw_solids(const fh_level_model *model, const fh_shader *shader, fh_model_layer layer,
                        int first, int end, mat4 matrix) {
    int start = model->starts[first][layer], count = model->starts[end][layer] - start;
    if (count > 0) {
        gl.UniformMatrix4fv(shader->model, 1, GL_FALSE, matrix[0]);
        fh_gpu_mesh_draw(&model->meshes[layer], layer == FH_LAYER_FACES ? GL_TRIANGLES : GL_LINES,
                         start, count);
    }
}

/* Solids that are where the level put them are drawn in runs. */
void fh_level_model_draw(const fh_level_model *model, const fh_session_source *source,
                         const fh_shader *shader, fh_model_layer layer) {
    gl.Uniform4fv(shader->shape, 1, (vec4){1, 1, 1, 0});
    gl.Uniform4fv(shader->tint, 1, (vec4){1, 1, 1, 1});
    int run = 0;
    for (int i = 0; i < model->solid_count; i++) {
        fh_solid_info info = {0};
        if (!source || !source->kind->solid(source, i + 1, &info)) {
            (void)fh_level_solid(model->level, i + 1, &info);
        }
        fh_quat turn = info.rotation;
        bool is_in_place = fh_is_zero(fh_vec(turn.x, turn.y, turn.z)) &&
                           fh_is_zero(fh_between(info.origin, info.position));
        if (info.enabled && is_in_place) {
            continue;
        }
        draw_solids(model, shader, layer, run, i, GLM_MAT4_IDENTITY);
        run = i + 1;
        if (info.enabled) {
            fh_vec3 to = fh_between(model->origin, info.position);
            fh_vec3 from = fh_between(info.origin, model->origin);
            mat4 matrix;
            glm_translate_make(matrix, (vec3){to.x, to.y, to.z});
            glm_quat_rotate(matrix, (versor){turn.x, turn.y, turn.z, turn.w}, matrix);
            glm_translate(matrix, (vec3){from.x, from.y, from.z});
            draw_solids(model, shader, layer, i, i + 1, matrix);
        }
    }
    draw_solids(model, shader, layer, run, model->solid_count, GLM_MAT4_IDENTITY);
}
