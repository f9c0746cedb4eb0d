// Everything in the world. One of LEVEL, PAWN, WATER, EDGE, FLAT and DEPTH is defined.
#ifdef VERTEX
#define BETWEEN out
#else
#define BETWEEN in
#endif
BETWEEN vec3 place, own_place, normal, own_normal;
BETWEEN vec4 color;

#ifdef VERTEX

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec4 vertex_color;
uniform mat4 model;
uniform vec4 shape; // a rounded box: half its size, and its radius
uniform vec4 tint;

void main() {
    own_place = vertex_position * shape.xyz + vertex_normal * shape.w;
    own_normal = vertex_normal;
    place = (model * vec4(own_place, 1.0)).xyz;
    normal = mat3(model) * vertex_normal;
    color = vertex_color * tint;
#ifdef LEVEL
    // The inside of a filled solid, seen through a cut, must win over the floor that it stands on.
    if (cut.y > 0.0 && color.a > 0.5 && dot(normal, eye.xyz - place) < 0.0) {
        place -= normal * 0.004;
    }
#endif
#ifdef DEPTH
    gl_Position = sun_projection * vec4(place, 1.0);
#else
    gl_Position = view_projection * vec4(place, 1.0);
#endif
}

#else

out vec4 fragment;
uniform sampler2DShadow shadow_map;

float off_line_of_sight(vec3 point) {
    vec3 offset = point - focus.xyz, sight = eye.xyz - focus.xyz;
    return length(offset.xz - sight.xz * offset.y / sight.y);
}

bool is_cut_away() {
    return cut.y > 0.0 && place.y - focus.y > cut.x && off_line_of_sight(place) < cut.y;
}

// Whether the ray to this place came in through the floor of the cut.
bool is_seen_through_cut() {
    float height = focus.y + cut.x;
    vec3 entry = mix(place, eye.xyz, max(height - place.y, 0.0) / (eye.y - place.y));
    return cut.y > 0.0 && off_line_of_sight(entry) < cut.y + 2.0;
}

float sunlight(vec3 n) {
    vec3 at = (sun_projection * vec4(place + n * sun.w * 2.0, 1.0)).xyz;
    float lit = 0.0, texel = 0.6 / float(textureSize(shadow_map, 0).x);
    for (int i = 0; i < 4; i++) {
        vec2 corner = vec2(i & 1, i >> 1) * 2.0 - 1.0;
        lit += 0.25 * texture(shadow_map, at * 0.5 + 0.5 + vec3(corner * texel, 0.0));
    }
    float beyond = smoothstep(0.85, 1.0, max(max(abs(at.x), abs(at.y)), abs(at.z)));
    return mix(lit, 1.0, max(beyond, 0.7 * cut.z)) * max(dot(n, sun.xyz), 0.0);
}

// The fill light differs for every facing, so that corners read even where there is no sun.
vec3 light(vec3 albedo, vec3 n) {
    vec3 ambient = mix(vec3(0.36, 0.34, 0.34), vec3(0.48, 0.52, 0.60), n.y * 0.5 + 0.5);
    ambient *= 1.0 + 0.26 * dot(n.xz, vec2(-0.85, 0.5));
    vec3 lighting = ambient + vec3(0.72, 0.65, 0.53) * sunlight(n);
    return pow(pow(albedo, vec3(2.2)) * lighting, vec3(1.0 / 2.2));
}

vec3 fog(vec3 near) {
    vec3 sight = place - eye.xyz;
    float depth = length(sight) / scene.w;
    return mix(near, sky_color(normalize(sight)), 1.0 - exp(-depth * depth));
}

// Lines a pixel wide at whole numbers, which fade out before they crowd together.
float lines(float at) {
    float pixel = max(fwidth(at), 1e-5);
    float away = abs(fract(at - 0.5) - 0.5) / pixel;
    return clamp(1.0 - away, 0.0, 1.0) * (1.0 - smoothstep(0.08, 0.3, pixel)) * step(2e-5, pixel);
}

// Floors have a grid of metres, slopes have contours, walls have a line each half metre up, and
// ground too steep to stand on is hatched.
vec3 pattern(vec3 albedo, vec3 n) {
    vec3 p = own_place;
    float floor_lines = max(lines(p.x), lines(p.z));
    float checker = mod(floor(p.x / 4.0) + floor(p.z / 4.0), 2.0);
    float contours = lines(p.y * 2.0 + 0.002), hatching = lines((p.x + p.y + p.z) * 3.0);
    if (n.y > 0.995) {
        return albedo * (1.0 - 0.10 * floor_lines - 0.025 * checker);
    }
    if (n.y >= scene.x) {
        return albedo * (1.0 - 0.07 * floor_lines - 0.16 * contours);
    }
    if (n.y > 0.15) {
        return albedo * vec3(1.0, 0.88, 0.82) * (1.0 - 0.16 * hatching);
    }
    return albedo * (0.88 - 0.09 * contours * step(-0.9, n.y));
}

float pawn_shadows(vec3 n) {
    float shade = 0.0;
    for (int i = 0; i < int(scene.z); i++) {
        vec3 offset = place - blobs[i].xyz;
        float disc = 1.0 - smoothstep(0.55, 1.0, length(offset.xz) / blobs[i].w);
        shade = max(shade, disc * (1.0 - smoothstep(0.3, 0.6, abs(offset.y))));
    }
    return 1.0 - 0.38 * shade * step(0.2, n.y);
}

void main() {
#if defined(LEVEL)
    vec3 n = normalize(gl_FrontFacing ? normal : -normal);
    // Higher ground is a little lighter, which tells a ledge's top from the floor below it.
    float height = 1.0 + 0.07 * clamp((place.y - focus.y + 0.9) / 3.0, -1.5, 1.0);
    vec3 lit = light(pattern(color.rgb, n) * height, n) * pawn_shadows(n);
    bool is_inside = !gl_FrontFacing && color.a > 0.5;
    fragment = vec4(is_inside ? vec3(0.17, 0.20, 0.26) : fog(lit), 1.0);
    if (is_cut_away() || (is_inside && !is_seen_through_cut())) {
        discard;
    }
#elif defined(PAWN)
    vec3 n = normalize(normal), to_eye = normalize(eye.xyz - place);
    float rim = pow(1.0 - max(dot(n, to_eye), 0.0), 3.0);
    float gleam = pow(max(dot(n, normalize(to_eye + sun.xyz)), 0.0), 40.0);
    fragment = vec4(fog(mix(light(color.rgb, n), color.rgb, 0.25) + 0.12 * rim + 0.22 * gleam), color.a);
#elif defined(WATER)
    vec2 p = place.xz * 1.7;
    float ripple = sin(p.x + 1.3 * scene.y + sin(p.y * 1.3)) * sin(p.y + 0.9 * scene.y + sin(p.x * 0.8));
    float glint = smoothstep(0.55, 0.95, ripple) * step(0.5, abs(normal.y));
    fragment = vec4(fog(color.rgb + 0.10 * glint), color.a);
    if (is_cut_away()) {
        discard;
    }
#elif defined(EDGE)
    float depth = 2.0 * distance(place, eye.xyz) / scene.w;
    fragment = vec4(color.rgb * 0.28, 0.55 * exp(-depth * depth));
    if (is_cut_away()) {
        discard;
    }
#else
    fragment = color;
#endif
}

#endif
