// One triangle that covers the view, behind everything else.
#ifdef VERTEX

out vec3 direction;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0;
    direction = forward.xyz + right.xyz * corner.x + up.xyz * corner.y;
    gl_Position = vec4(corner, 1.0, 1.0);
}

#else

in vec3 direction;
out vec4 fragment;

void main() {
    fragment = vec4(sky_color(normalize(direction)), 1.0);
}

#endif
