// What every shader of one frame shares. It mirrors frame_uniforms in renderer.c.
layout(std140) uniform Frame {
    mat4 view_projection;
    mat4 sun_projection;
    vec4 eye;
    vec4 forward, right, up; // right and up reach the edges of the view
    vec4 sun;                // toward it; w is the size of a shadow texel
    vec4 focus;
    vec4 cut;                // height, radius; and how far indoors, where the sun comes through roofs
    vec4 scene;              // cosine of the steepest walkable slope, seconds, blobs, fog distance
    vec4 blobs[16];          // the ground under a pawn, and the shadow's radius
};

const vec3 horizon = vec3(0.74, 0.82, 0.90);

vec3 sky_color(vec3 direction) {
    vec3 far = direction.y > 0.0 ? vec3(0.30, 0.51, 0.82) : vec3(0.20, 0.26, 0.35);
    return mix(horizon, far, 1.0 - exp(-3.0 * abs(direction.y)));
}
