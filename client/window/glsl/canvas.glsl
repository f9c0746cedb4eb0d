// Text and panels. A vertex holds its place in the view, and as its normal its place in the atlas.
#ifdef VERTEX

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec4 vertex_color;
out vec2 texel;
out vec4 color;

void main() {
    texel = vertex_normal.xy;
    color = vertex_color;
    gl_Position = vec4(vertex_position, 1.0);
}

#else

in vec2 texel;
in vec4 color;
out vec4 fragment;
uniform sampler2D atlas;

void main() {
    fragment = vec4(color.rgb, color.a * pow(texelFetch(atlas, ivec2(texel), 0).r, 0.85));
}

#endif
