/* The OpenGL 3.3 functions that the window uses, found when it opens. So the program starts, and
 * can say what is wrong, on a machine with no OpenGL library. */
#ifndef FH_WINDOW_GL_H
#define FH_WINDOW_GL_H

#define SDL_MAIN_HANDLED
#define GL_GLEXT_PROTOTYPES
#include <SDL.h>
#include <SDL_opengl.h>
#include <foothold/base.h>

/* clang-format off */
#define FH_GL_FUNCTIONS(X) \
    X(AttachShader) X(BindBuffer) X(BindBufferBase) X(BindFramebuffer) \
    X(BindTexture) X(BindVertexArray) X(BlendFuncSeparate) X(BufferData) \
    X(CheckFramebufferStatus) X(Clear) X(ClearColor) X(ClientWaitSync) X(CompileShader) \
    X(CreateProgram) X(CreateShader) X(DeleteBuffers) X(DeleteShader) X(DeleteSync) \
    X(DeleteVertexArrays) X(DepthFunc) X(DepthMask) X(Disable) X(DrawArrays) X(DrawBuffer) \
    X(Enable) X(EnableVertexAttribArray) X(FenceSync) X(FramebufferTexture2D) X(GenBuffers) \
    X(GenFramebuffers) X(GenTextures) X(GenVertexArrays) X(GetProgramInfoLog) X(GetProgramiv) \
    X(GetShaderInfoLog) X(GetString) X(GetUniformLocation) X(LinkProgram) X(PixelStorei) \
    X(PolygonOffset) X(ReadBuffer) X(ReadPixels) X(ShaderSource) X(TexImage2D) X(TexParameteri) \
    X(TexSubImage2D) X(Uniform4fv) X(UniformMatrix4fv) X(UseProgram) X(VertexAttribPointer) \
    X(Viewport) X(BindRenderbuffer) X(BlitFramebuffer) X(FramebufferRenderbuffer) \
    X(GenRenderbuffers) X(RenderbufferStorageMultisample) X(Scissor)
/* clang-format on */

#define FH_GL_MEMBER(name) __typeof__(gl##name) *(name);

/* There is one context for each process. Whatever is made in it goes when it does. */
extern struct fh_gl { FH_GL_FUNCTIONS(FH_GL_MEMBER) } gl;

#endif
