/* The kernel, written once for any width. Whoever includes this defines KERNEL and LANES, the types
 * `lanes` and `mask`, and splat, pick, smaller, larger and root. */

typedef struct vectors {
    lanes x, y, z;
} vectors;

typedef struct nearest {
    vectors away;
    lanes height, distance_squared;
} nearest;

#define INLINE static inline __attribute__((always_inline))

INLINE lanes load(const float *values) {
    lanes loaded;
    memcpy(&loaded, values, sizeof loaded);
    return loaded;
}

INLINE void store(float *values, lanes stored) {
    memcpy(values, &stored, sizeof stored);
}

INLINE lanes dot(vectors a, vectors b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE lanes clamp(lanes value, lanes high) {
    return smaller(larger(value, splat(0)), high);
}

INLINE nearest closer(mask first, nearest a, nearest b) {
    return (nearest){{pick(first, a.away.x, b.away.x), pick(first, a.away.y, b.away.y),
                      pick(first, a.away.z, b.away.z)},
                     pick(first, a.height, b.height),
                     pick(first, a.distance_squared, b.distance_squared)};
}

/* Seen from above the segment is a point, which gives a first guess along the edge. Clamping that
 * to the segment's ends and projecting back gives the answer. */
INLINE nearest nearest_on_edge(vectors from, vectors to, lanes length) {
    vectors edge = {to.x - from.x, to.y - from.y, to.z - from.z};
    lanes flat_squared = edge.x * edge.x + edge.z * edge.z + splat(1e-20F);
    lanes flat_reach = splat(0) - (from.x * edge.x + from.z * edge.z);
    lanes guess = clamp(flat_reach / flat_squared, splat(1));
    lanes rise = clamp(from.y + edge.y * guess, length) - from.y;
    lanes share = clamp((flat_reach + rise * edge.y) / (flat_squared + edge.y * edge.y), splat(1));
    lanes y = from.y + edge.y * share;
    nearest found;
    found.height = clamp(y, length);
    found.away = (vectors){splat(0) - (from.x + edge.x * share), found.height - y,
                           splat(0) - (from.z + edge.z * share)};
    found.distance_squared = dot(found.away, found.away);
    return found;
}

INLINE mask is_within_edge(vectors from, vectors to, vectors normal, lanes height) {
    vectors edge = {to.x - from.x, to.y - from.y, to.z - from.z};
    lanes rise = height - from.y;
    vectors turn = {splat(0) - (edge.y * from.z + edge.z * rise), edge.x * from.z - edge.z * from.x,
                    edge.x * rise + edge.y * from.x};
    return dot(turn, normal) >= splat(0);
}

/* The end of the segment that is nearer to the plane, or the point where it crosses it. */
INLINE nearest nearest_on_plane(vectors corner, vectors normal, lanes length) {
    lanes at_foot = splat(0) - dot(corner, normal);
    lanes slope = pick(normal.y * normal.y > splat(1e-20F), normal.y, splat(1e-10F));
    nearest found;
    found.height = clamp(splat(0) - at_foot / slope, length);
    lanes side = at_foot + normal.y * found.height;
    found.away = (vectors){normal.x * side, normal.y * side, normal.z * side};
    found.distance_squared = side * side;
    return found;
}

INLINE vectors corner_of(const fh_batch *batch, int corner, int lane, fh_vec3 foot) {
    return (vectors){load(&batch->corners[corner][0][lane]) - splat(foot.x),
                     load(&batch->corners[corner][1][lane]) - splat(foot.y),
                     load(&batch->corners[corner][2][lane]) - splat(foot.z)};
}

void KERNEL(fh_batch *batches, int count, fh_vec3 foot, float length) {
    for (int first = 0; first < count; first += LANES) {
        fh_batch *batch = &batches[first / FH_BATCH];
        int lane = first % FH_BATCH;
        vectors a = corner_of(batch, 0, lane, foot);
        vectors b = corner_of(batch, 1, lane, foot);
        vectors c = corner_of(batch, 2, lane, foot);
        vectors normal = {load(&batch->normal[0][lane]), load(&batch->normal[1][lane]),
                          load(&batch->normal[2][lane])};

        nearest best = nearest_on_edge(a, b, splat(length));
        nearest other = nearest_on_edge(b, c, splat(length));
        best = closer(other.distance_squared < best.distance_squared, other, best);
        other = nearest_on_edge(c, a, splat(length));
        best = closer(other.distance_squared < best.distance_squared, other, best);
        other = nearest_on_plane(a, normal, splat(length));
        mask on_face = is_within_edge(a, b, normal, other.height) &
                       is_within_edge(b, c, normal, other.height) &
                       is_within_edge(c, a, normal, other.height);
        best = closer(on_face, other, best);

        lanes distance = root(best.distance_squared);
        lanes scale =
            pick(distance > splat(1e-4F), splat(1) / larger(distance, splat(1e-4F)), splat(0));
        store(&batch->distance[lane], distance);
        store(&batch->away[0][lane], best.away.x * scale);
        store(&batch->away[1][lane], best.away.y * scale);
        store(&batch->away[2][lane], best.away.z * scale);
        store(&batch->height[lane], best.height);
        memcpy(&batch->on_face[lane], &on_face, sizeof on_face);
    }
}
