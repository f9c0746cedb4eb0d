#include "client/window/renderer.h"

#include "client/source/vehicles.h"
#include "client/window/pawn_model.h"

#include <cglm/cglm.h>

enum { MOST_BLOBS = 16 };

#define WATER_COLOR 0x2F9BD88CU

static const fh_vec3 toward_sun = {-0.46F, 0.80F, 0.385F};
/* Further pawns are only a body, and have no round shadow. */
static const float detail_distance = 70;

/* As in glsl/frame.glsl. */
typedef struct frame_uniforms {
    mat4 view_projection, sun_projection;
    vec4 eye, forward, right, up, sun, focus, cut, scene;
    vec4 blobs[MOST_BLOBS];
} frame_uniforms;

static bool size_shadow_map(fh_renderer *renderer, const fh_display *display, fh_error *error) {
    int texels = display->is_low_quality ? 1024 : 4096;
    if (renderer->shadow_texels == texels) {
        return true;
    }
    renderer->shadow_texels = texels;
    gl.BindTexture(GL_TEXTURE_2D, renderer->shadow_map);
    gl.TexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT16, texels, texels, 0, GL_DEPTH_COMPONENT,
                  GL_UNSIGNED_SHORT, NULL);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    gl.BindFramebuffer(GL_FRAMEBUFFER, renderer->shadow_target);
    gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D,
                            renderer->shadow_map, 0);
    gl.DrawBuffer(GL_NONE);
    gl.ReadBuffer(GL_NONE);
    return gl.CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
           fh_fail(error, FH_ERROR_REFUSED,
                   "the OpenGL driver cannot draw shadows; --headless needs none");
}

bool fh_renderer_prepare(fh_renderer *renderer, fh_error *error) {
    for (int kind = 0; kind < FH_SHADER_COUNT; kind++) {
        if (!fh_shader_compile(&renderer->shaders[kind], (fh_shader_kind)kind, error)) {
            return false;
        }
    }
    fh_gpu_mesh_add_rounded_box(&renderer->rounded_box);
    fh_gpu_mesh_upload(&renderer->rounded_box, GL_STATIC_DRAW);
    fh_gpu_mesh_add_cylinder(&renderer->cylinder);
    fh_gpu_mesh_upload(&renderer->cylinder, GL_STATIC_DRAW);
    gl.GenBuffers(1, &renderer->frame_uniforms);
    gl.GenTextures(1, &renderer->shadow_map);
    gl.GenFramebuffers(1, &renderer->shadow_target);
    /* The window stays opaque under a compositor. */
    gl.BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    return true;
}

void fh_renderer_free(fh_renderer *renderer) {
    fh_level_model_free(&renderer->level);
    fh_gpu_mesh_free(&renderer->rounded_box);
    fh_gpu_mesh_free(&renderer->cylinder);
}

/* ---- What a frame's shaders share ---- */

static void store(vec4 out, fh_vec3 v, float w) {
    glm_vec4_copy((vec4){v.x, v.y, v.z, w}, out);
}

static void aim_eye(frame_uniforms *frame, const fh_picture *picture, fh_point origin) {
    const fh_camera *camera = picture->camera;
    float aspect = (float)picture->display->width / (float)picture->display->height;
    float half_height = tanf(glm_rad(camera->field_of_view) / 2);
    store(frame->eye, fh_between(origin, camera->eye), 0);
    store(frame->focus, fh_between(origin, camera->focus), 0);
    store(frame->forward, camera->forward, 0);
    store(frame->right, fh_scale(camera->right, half_height * aspect), 0);
    store(frame->up, fh_scale(camera->up, half_height), 0);
    float nearest = camera->kind == FH_CAMERA_TOP ? 0.05F * camera->distance : 0.08F;
    mat4 view, projection;
    glm_look(frame->eye, frame->forward, frame->up, view);
    glm_perspective(glm_rad(camera->field_of_view), aspect, nearest, 3 * frame->scene[3],
                    projection);
    glm_mat4_mul(projection, view, frame->view_projection);
}

/* The shadow map covers what is near the focus, and moves by whole texels so that it holds still.
 */
static void aim_sun(frame_uniforms *frame, const fh_camera *camera, int texels) {
    bool is_level = camera->kind != FH_CAMERA_TOP;
    float reach = is_level ? 42 : 8 * ceilf(0.15F * fh_max(camera->distance, 10));
    float texel = 2 * reach / (float)texels;
    store(frame->sun, fh_unit(toward_sun), texel);
    mat4 view, projection;
    glm_lookat(frame->sun, GLM_VEC3_ZERO, GLM_YUP, view);
    fh_vec3 ahead = fh_scale(fh_flat(camera->forward), is_level ? reach / 2 : reach / 5);
    vec3 centre = {frame->focus[0] + ahead.x, frame->focus[1], frame->focus[2] + ahead.z};
    glm_mat4_mulv3(view, centre, 1, centre);
    float x = roundf(centre[0] / texel) * texel, y = roundf(centre[1] / texel) * texel;
    glm_ortho(x - reach, x + reach, y - reach, y + reach, -centre[2] - 3 * reach,
              -centre[2] + 3 * reach, projection);
    glm_mat4_mul(projection, view, frame->sun_projection);
}

/* A round shadow straight under a pawn shows where it will land, which the sun's does not. */
static int place_blobs(frame_uniforms *frame, const fh_picture *picture, fh_point origin) {
    const fh_session_source *source = picture->source;
    int count = 0;
    for (int i = 0; picture->drawing && i < source->pawn_count && count < MOST_BLOBS; i++) {
        const fh_pawn *pawn = &source->pawns[i];
        if (picture->drawing->pawn_colors[i] == 0 ||
            fh_length(fh_between(picture->camera->focus, pawn->position)) > detail_distance / 3) {
            continue;
        }
        fh_hit ground = {.point = pawn->position};
        fh_capsule ball = {fh_point_offset(pawn->position, fh_vec(0, 0.2F, 0)),
                           pawn->radius * 0.7F};
        if (!source->world ||
            fh_world_sweep(source->world, ball, fh_vec(0, -20, 0), FH_ALL_LAYERS, &ground)) {
            fh_point under = {pawn->position.x, ground.point.y, pawn->position.z};
            store(frame->blobs[count++], fh_between(origin, under), pawn->radius * 1.7F);
        }
    }
    return count;
}

static void share_frame(const fh_renderer *renderer, const fh_picture *picture) {
    const fh_camera *camera = picture->camera;
    const fh_world *world = picture->world;
    frame_uniforms frame = {.cut = {camera->cut_height, camera->cut_radius, camera->indoors}};
    fh_settings settings = {.max_slope = 45};
    if (world) {
        (void)fh_world_read_settings(world, 0, &fh_settings_block, &settings);
    }
    frame.scene[0] = fh_cos(settings.max_slope + 0.01F);
    frame.scene[1] = (float)fmod(picture->seconds, 200 * GLM_PI);
    frame.scene[2] = (float)place_blobs(&frame, picture, renderer->level.origin);
    frame.scene[3] = 130 + 4 * camera->distance;
    aim_eye(&frame, picture, renderer->level.origin);
    aim_sun(&frame, camera, renderer->shadow_texels);
    gl.BindBufferBase(GL_UNIFORM_BUFFER, 0, renderer->frame_uniforms);
    gl.BufferData(GL_UNIFORM_BUFFER, sizeof frame, &frame, GL_STREAM_DRAW);
}

/* ---- Things ---- */

static const fh_shader *use(const fh_renderer *renderer, fh_shader_kind kind) {
    gl.UseProgram(renderer->shaders[kind].program);
    return &renderer->shaders[kind];
}

static void draw_mesh(const fh_shader *shader, const fh_gpu_mesh *mesh, mat4 model,
                      fh_vec3 half_size, float radius, uint32_t color) {
    vec4 tint;
    for (int i = 0; i < 4; i++) {
        tint[i] = (float)(color >> (24 - 8 * i) & 0xFF) / 255;
    }
    gl.UniformMatrix4fv(shader->model, 1, GL_FALSE, model[0]);
    gl.Uniform4fv(shader->shape, 1, (vec4){half_size.x, half_size.y, half_size.z, radius});
    gl.Uniform4fv(shader->tint, 1, tint);
    fh_gpu_mesh_draw(mesh, GL_TRIANGLES, 0, mesh->uploaded);
}

static void place(const fh_renderer *renderer, fh_point point, mat4 model) {
    fh_vec3 at = fh_between(renderer->level.origin, point);
    glm_translate_make(model, (vec3){at.x, at.y, at.z});
}

/* Stores the frame that the model's pieces are in. */
static fh_pawn_model pose_pawn(const fh_renderer *renderer, const fh_pawn *pawn, uint32_t color,
                               double seconds, mat4 frame) {
    fh_body_info vehicle;
    if (fh_find_vehicle_of(pawn, &vehicle)) {
        fh_quat turn = vehicle.drawn_rotation;
        place(renderer, vehicle.drawn_position, frame);
        glm_quat_rotate(frame, (versor){turn.x, turn.y, turn.z, turn.w}, frame);
        return fh_driver_model_of(pawn, color, vehicle.half_size.y + vehicle.radius);
    }
    fh_pawn_model look = fh_pawn_model_of(pawn, color, seconds);
    place(renderer, pawn->position, frame);
    glm_rotate_y(frame, glm_rad(pawn->yaw), frame);
    glm_translate_y(frame, pawn->height / 2);
    glm_rotate_x(frame, glm_rad(pawn->pitch - look.lean), frame);
    glm_rotate_z(frame, glm_rad(pawn->roll), frame);
    glm_translate_y(frame, -pawn->height / 2);
    return look;
}

/* With an opacity below 255 only the body is drawn. */
static void draw_pawn(const fh_renderer *renderer, const fh_picture *picture,
                      const fh_shader *shader, int index, uint8_t most_opacity) {
    const fh_pawn *pawn = &picture->source->pawns[index];
    uint32_t color = picture->drawing->pawn_colors[index];
    uint32_t opacity = SDL_min(color & 0xFF, most_opacity);
    if (opacity == 0) {
        return;
    }
    bool is_far = fh_length(fh_between(picture->camera->eye, pawn->position)) > detail_distance;
    mat4 body;
    fh_pawn_model look = pose_pawn(renderer, pawn, color, picture->seconds, body);
    for (int i = 0; i < (is_far || opacity < 255 ? 1 : look.count); i++) {
        const fh_piece_of_pawn *piece = &look.pieces[i];
        mat4 model;
        glm_translate_to(body, (vec3){piece->centre.x, piece->centre.y, piece->centre.z}, model);
        draw_mesh(shader, &renderer->rounded_box, model, piece->half_size, piece->radius,
                  (piece->color & 0xFFFFFF00) | opacity);
    }
}

static void draw_pawns(const fh_renderer *renderer, const fh_picture *picture,
                       fh_shader_kind kind) {
    const fh_shader *shader = use(renderer, kind);
    gl.Enable(GL_CULL_FACE);
    for (int i = 0; picture->drawing && i < picture->source->pawn_count; i++) {
        const fh_pawn *pawn = &picture->source->pawns[i];
        if (kind == FH_SHADER_DEPTH || fh_camera_shows(picture->camera, pawn)) {
            /* A pawn that fills the view of the orbit is seen through. */
            float gap = fh_length(
                fh_between(picture->camera->eye,
                           fh_point_offset(pawn->position, fh_vec(0, 0.8F * pawn->height, 0))));
            float opacity =
                picture->camera->kind == FH_CAMERA_FIRST ? 1 : fh_clamp(gap / 1.2F - 0.5F, 0.1F, 1);
            draw_pawn(renderer, picture, shader, i, (uint8_t)(255 * opacity));
        }
    }
    gl.Disable(GL_CULL_FACE);
}

static void draw_silhouette(const fh_renderer *renderer, const fh_picture *picture) {
    if (picture->drawing && picture->source->pawn_count > 0 &&
        picture->camera->kind == FH_CAMERA_TOP) {
        int followed = (int)(fh_source_followed(picture->source) - picture->source->pawns);
        gl.Enable(GL_CULL_FACE);
        gl.DepthFunc(GL_GREATER);
        draw_pawn(renderer, picture, use(renderer, FH_SHADER_FLAT), followed, 130);
        gl.DepthFunc(GL_LEQUAL);
        gl.Disable(GL_CULL_FACE);
    }
}

static void draw_shape(const fh_renderer *renderer, const fh_shader *shader,
                       const fh_colored_shape *drawn) {
    const fh_region *shape = &drawn->shape;
    mat4 model;
    place(renderer, shape->centre, model);
    for (int axis = 0; axis < 3; axis++) {
        store(model[axis], shape->axes[axis], 0);
    }
    draw_mesh(shader, drawn->is_cylinder ? &renderer->cylinder : &renderer->rounded_box, model,
              shape->half_size, shape->radius, drawn->color);
}

/* Of bodies, actions and the game: either those that are opaque, or the others. */
static void draw_shapes(const fh_renderer *renderer, const fh_game_drawing *drawing,
                        fh_shader_kind kind, bool opaque) {
    if (!drawing) {
        return;
    }
    const fh_shader *shader = use(renderer, kind);
    const fh_colored_shape *shapes = drawing->shapes.items;
    int end = opaque ? drawing->opaque_count : drawing->shapes.count;
    gl.Enable(GL_CULL_FACE);
    for (int i = opaque ? 0 : drawing->opaque_count; i < end; i++) {
        draw_shape(renderer, shader, &shapes[i]);
    }
    gl.Disable(GL_CULL_FACE);
}

static void draw_water(const fh_renderer *renderer) {
    const fh_shader *shader = use(renderer, FH_SHADER_WATER);
    const fh_region *water = NULL;
    for (int i = 0; (water = fh_level_water(renderer->level.level, i)); i++) {
        fh_region shape = {water->centre,
                           {water->axes[0], water->axes[1], water->axes[2]},
                           water->half_size,
                           water->radius};
        draw_shape(renderer, shader, &(fh_colored_shape){shape, WATER_COLOR});
    }
}

static void draw_sketch(const fh_renderer *renderer, fh_sketch *sketch) {
    const fh_shader *shader = use(renderer, FH_SHADER_FLAT);
    fh_vec3 whole = fh_vec(1, 1, 1);
    mat4 model;
    place(renderer, sketch->eye, model);
    fh_gpu_mesh_upload(&sketch->surface, GL_STREAM_DRAW);
    fh_gpu_mesh_upload(&sketch->showing, GL_STREAM_DRAW);
    draw_mesh(shader, &sketch->surface, model, whole, 0, UINT32_MAX);
    draw_mesh(shader, &sketch->showing, model, whole, 0, UINT32_MAX);
    gl.DepthFunc(GL_GREATER);
    draw_mesh(shader, &sketch->showing, model, whole, 0, 0xFFFFFF50);
}

/* ---- Passes ---- */

static void begin_pass(GLuint target, int width, int height) {
    gl.BindFramebuffer(GL_FRAMEBUFFER, target);
    gl.Viewport(0, 0, width, height);
    gl.Enable(GL_DEPTH_TEST);
    gl.DepthFunc(GL_LEQUAL);
    gl.DepthMask(GL_TRUE);
    gl.Disable(GL_BLEND);
    gl.ClearColor(0, 0, 0, 1);
    gl.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

/* Faces are pushed back a little: behind their edges, and out of their own shadow. */
static void draw_faces(const fh_renderer *renderer, const fh_picture *picture,
                       fh_shader_kind kind) {
    gl.Enable(GL_POLYGON_OFFSET_FILL);
    gl.PolygonOffset(1, 2);
    fh_level_model_draw(&renderer->level, picture->source, use(renderer, kind), FH_LAYER_FACES);
    gl.Disable(GL_POLYGON_OFFSET_FILL);
}

bool fh_renderer_draw(fh_renderer *renderer, const fh_picture *picture, fh_error *error) {
    if (!size_shadow_map(renderer, picture->display, error) ||
        !fh_level_model_load(&renderer->level, picture->level, picture->world, error)) {
        return false;
    }
    share_frame(renderer, picture);
    gl.BindTexture(GL_TEXTURE_2D, 0);
    begin_pass(renderer->shadow_target, renderer->shadow_texels, renderer->shadow_texels);
    draw_faces(renderer, picture, FH_SHADER_DEPTH);
    draw_pawns(renderer, picture, FH_SHADER_DEPTH);
    draw_shapes(renderer, picture->drawing, FH_SHADER_DEPTH, true);

    begin_pass(picture->display->targets[FH_TARGET_DRAWN], picture->display->width,
               picture->display->height);
    gl.BindTexture(GL_TEXTURE_2D, renderer->shadow_map);
    draw_faces(renderer, picture, FH_SHADER_LEVEL);
    gl.DepthMask(GL_FALSE);
    (void)use(renderer, FH_SHADER_SKY);
    fh_gpu_mesh_draw(&renderer->rounded_box, GL_TRIANGLES, 0, 3);
    gl.Enable(GL_BLEND);
    fh_level_model_draw(&renderer->level, picture->source, use(renderer, FH_SHADER_EDGE),
                        FH_LAYER_EDGES);
    draw_silhouette(renderer, picture);
    gl.DepthMask(GL_TRUE);
    draw_shapes(renderer, picture->drawing, FH_SHADER_PAWN, true);
    draw_pawns(renderer, picture, FH_SHADER_PAWN);
    gl.DepthMask(GL_FALSE);
    /* Its sides, where they lie on a pool's walls, stay behind them. */
    gl.Enable(GL_POLYGON_OFFSET_FILL);
    gl.PolygonOffset(2, 8);
    draw_water(renderer);
    gl.Disable(GL_POLYGON_OFFSET_FILL);
    draw_shapes(renderer, picture->drawing, FH_SHADER_PAWN, false);
    draw_sketch(renderer, picture->sketch);
    return true;
}
