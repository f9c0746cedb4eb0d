#include "client/window/shaders.h"

#include "shared/base/report.h"

static const char frame_source[] = {
#include "client/window/glsl/frame.glsl.inc"
    0};
static const char world_source[] = {
#include "client/window/glsl/world.glsl.inc"
    0};
static const char sky_source[] = {
#include "client/window/glsl/sky.glsl.inc"
    0};
static const char canvas_source[] = {
#include "client/window/glsl/canvas.glsl.inc"
    0};

static const struct {
    const char *definition, *source;
} variants[FH_SHADER_COUNT] = {
    {"#define LEVEL\n", world_source},
    {"#define PAWN\n", world_source},
    {"#define WATER\n", world_source},
    {"#define EDGE\n", world_source},
    {"#define FLAT\n", world_source},
    {"#define DEPTH\n", world_source},
    {"", sky_source},
    {"", canvas_source},
};

#ifdef __EMSCRIPTEN__
static const char version[] = "#version 300 es\n"
                              "precision highp float;\n"
                              "precision highp int;\n"
                              "precision highp sampler2DShadow;\n";
#else
static const char version[] = "#version 330 core\n";
#endif

enum { LOG_BYTES = 300 };

static void attach(GLuint program, fh_shader_kind kind, GLenum stage, char log[LOG_BYTES]) {
    const char *parts[] = {version, stage == GL_VERTEX_SHADER ? "#define VERTEX\n" : "",
                           variants[kind].definition, frame_source, variants[kind].source};
    GLuint shader = gl.CreateShader(stage);
    gl.ShaderSource(shader, FH_COUNT(parts), parts, NULL);
    gl.CompileShader(shader);
    if (!*log) {
        gl.GetShaderInfoLog(shader, LOG_BYTES, NULL, log);
    }
    gl.AttachShader(program, shader);
    gl.DeleteShader(shader);
}

bool fh_shader_compile(fh_shader *shader, fh_shader_kind kind, fh_error *error) {
    char log[LOG_BYTES] = "";
    GLuint program = gl.CreateProgram();
    attach(program, kind, GL_VERTEX_SHADER, log);
    attach(program, kind, GL_FRAGMENT_SHADER, log);
    gl.LinkProgram(program);
    GLint is_linked = 0;
    gl.GetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (!is_linked) {
        if (!*log) {
            gl.GetProgramInfoLog(program, LOG_BYTES, NULL, log);
        }
        return fh_fail(error, FH_ERROR_REFUSED,
                       "the OpenGL driver refused a shader (%s); --headless needs none", log);
    }
    *shader = (fh_shader){program, gl.GetUniformLocation(program, "model"),
                          gl.GetUniformLocation(program, "shape"),
                          gl.GetUniformLocation(program, "tint")};
    return true;
}
