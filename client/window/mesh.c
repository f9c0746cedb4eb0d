#include "client/window/mesh.h"

#include <stdlib.h>

/* Each quarter turn has its own first and last vertex, and the box's flat parts lie between. */
enum { QUARTER_STEPS = 5, QUARTER_VERTICES = QUARTER_STEPS + 1 };

fh_vertex fh_vertex_at(fh_vec3 position, fh_vec3 normal, uint32_t color) {
    return (fh_vertex){
        position,
        normal,
        {(uint8_t)(color >> 24), (uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color}};
}

void fh_gpu_mesh_add(fh_gpu_mesh *mesh, const fh_vertex *vertices, int count) {
    mesh->is_short |= !fh_list_add(&mesh->vertices, vertices, count, sizeof *vertices, NULL);
}

void fh_gpu_mesh_add_quad(fh_gpu_mesh *mesh, const fh_vertex corners[4]) {
    const fh_vertex halves[] = {corners[0], corners[1], corners[2],
                                corners[0], corners[2], corners[3]};
    fh_gpu_mesh_add(mesh, halves, FH_COUNT(halves));
}

static float angle_at(int index) {
    int quarter = index / QUARTER_VERTICES;
    return 90.0F * ((float)quarter + (float)(index % QUARTER_VERTICES) / QUARTER_STEPS);
}

static fh_vertex rounded_vertex(int row, int column) {
    column %= 4 * QUARTER_VERTICES;
    int quarter = column / QUARTER_VERTICES;
    float down = angle_at(row), round = angle_at(column);
    fh_vec3 corner =
        fh_vec(quarter < 2 ? 1 : -1, row < QUARTER_VERTICES ? 1 : -1, quarter % 3 == 0 ? 1 : -1);
    fh_vec3 normal =
        fh_vec(fh_sin(down) * fh_sin(round), fh_cos(down), fh_sin(down) * fh_cos(round));
    return fh_vertex_at(corner, normal, UINT32_MAX);
}

void fh_gpu_mesh_add_rounded_box(fh_gpu_mesh *mesh) {
    int last_row = 2 * QUARTER_VERTICES - 1;
    for (int row = 0; row < last_row; row++) {
        for (int column = 0; column < 4 * QUARTER_VERTICES; column++) {
            fh_gpu_mesh_add_quad(mesh, (fh_vertex[]){rounded_vertex(row, column),
                                                     rounded_vertex(row + 1, column),
                                                     rounded_vertex(row + 1, column + 1),
                                                     rounded_vertex(row, column + 1)});
        }
    }
    fh_vertex top[4], bottom[4];
    for (int quarter = 0; quarter < 4; quarter++) {
        top[quarter] = rounded_vertex(0, quarter * QUARTER_VERTICES);
        bottom[3 - quarter] = rounded_vertex(last_row, quarter * QUARTER_VERTICES);
    }
    fh_gpu_mesh_add_quad(mesh, top);
    fh_gpu_mesh_add_quad(mesh, bottom);
}

static fh_vertex rim_vertex(int step, float y, bool is_side) {
    fh_vec3 out = fh_turn(fh_vec(0, 0, 1), 90.0F * (float)step / QUARTER_STEPS);
    return fh_vertex_at(fh_vec(out.x, y, out.z), is_side ? out : fh_vec(0, y, 0), UINT32_MAX);
}

void fh_gpu_mesh_add_cylinder(fh_gpu_mesh *mesh) {
    for (int i = 0; i < 4 * QUARTER_STEPS; i++) {
        fh_gpu_mesh_add_quad(mesh, (fh_vertex[]){rim_vertex(i, 1, true), rim_vertex(i, -1, true),
                                                 rim_vertex(i + 1, -1, true),
                                                 rim_vertex(i + 1, 1, true)});
        for (int end = 0; end < 2; end++) {
            fh_vec3 middle = fh_vec(0, end ? -1 : 1, 0);
            const fh_vertex slice[] = {fh_vertex_at(middle, middle, UINT32_MAX),
                                       rim_vertex(i + end, middle.y, false),
                                       rim_vertex(i + 1 - end, middle.y, false)};
            fh_gpu_mesh_add(mesh, slice, FH_COUNT(slice));
        }
    }
}

static void describe(GLuint index, GLint count, GLenum type, size_t offset) {
    gl.EnableVertexAttribArray(index);
    /* OpenGL takes an offset as a pointer. */
    gl.VertexAttribPointer(index, count, type, type != GL_FLOAT, sizeof(fh_vertex),
                           (const void *)offset); /* NOLINT(performance-no-int-to-ptr) */
}

void fh_gpu_mesh_upload(fh_gpu_mesh *mesh, GLenum usage) {
    if (!mesh->array) {
        gl.GenVertexArrays(1, &mesh->array);
        gl.GenBuffers(1, &mesh->buffer);
    }
    gl.BindVertexArray(mesh->array);
    gl.BindBuffer(GL_ARRAY_BUFFER, mesh->buffer);
    gl.BufferData(GL_ARRAY_BUFFER, mesh->vertices.count * (GLsizeiptr)sizeof(fh_vertex),
                  mesh->vertices.items, usage);
    describe(0, 3, GL_FLOAT, offsetof(fh_vertex, position));
    describe(1, 3, GL_FLOAT, offsetof(fh_vertex, normal));
    describe(2, 4, GL_UNSIGNED_BYTE, offsetof(fh_vertex, color));
    mesh->uploaded = mesh->vertices.count;
    mesh->vertices.count = 0;
    if (usage == GL_STATIC_DRAW) {
        free(mesh->vertices.items);
        mesh->vertices = (fh_list){0};
    }
}

void fh_gpu_mesh_draw(const fh_gpu_mesh *mesh, GLenum mode, int first, int count) {
    if (count > 0) {
        gl.BindVertexArray(mesh->array);
        gl.DrawArrays(mode, first, count);
    }
}

void fh_gpu_mesh_free(fh_gpu_mesh *mesh) {
    if (mesh->array) {
        gl.DeleteVertexArrays(1, &mesh->array);
        gl.DeleteBuffers(1, &mesh->buffer);
    }
    free(mesh->vertices.items);
    *mesh = (fh_gpu_mesh){0};
}
