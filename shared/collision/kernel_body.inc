/* The kernel, written once for any width. Whoever includes this defines KERNEL and LANES, the types
 * `lanes` and `mask`, and splat, pick, smaller, larger, root, floats_of (from integers), bits_of (a
 * mask as one bit a lane) and read_columns (four words of LANES faces, a word to a vector). */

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

INLINE vectors load_vectors(const float values[3][FH_BATCH], unsigned lane) {
    return (vectors){load(&values[0][lane]), load(&values[1][lane]), load(&values[2][lane])};
}

INLINE vectors seen_from(vectors v, const fh_vec3 *place) {
    return (vectors){v.x - splat(place->x), v.y - splat(place->y), v.z - splat(place->z)};
}

INLINE unsigned bits_in_use(mask chosen, int first, int count) {
    return bits_of(chosen) & ((1U << (count - first < LANES ? count - first : LANES)) - 1);
}

INLINE int list_lanes(mask chosen, int first, int count, uint16_t *picked, int picked_count) {
    for (unsigned bits = bits_in_use(chosen, first, count); bits; bits &= bits - 1) {
        picked[picked_count++] = (uint16_t)(first + __builtin_ctz(bits));
    }
    return picked_count;
}

static void load_faces(fh_batch *batches, int count, const fh_face *const *faces, fh_point origin) {
    const int32_t from[3] = {origin.x, origin.y, origin.z};
    for (int first = 0; first < count; first += LANES) {
        fh_batch *batch = &batches[(unsigned)first / FH_BATCH];
        unsigned lane = (unsigned)first % FH_BATCH;
        mask words[12];
        read_columns(&faces[first], 0, &words[0]);
        read_columns(&faces[first], 4, &words[4]);
        read_columns(&faces[first], 8, &words[8]);
#pragma GCC unroll 9
        for (int i = 0; i < 9; i++) {
            store(&batch->corners[i / 3][i % 3][lane],
                  floats_of(words[i] - from[i % 3]) * splat(1.0F / FH_GRID));
        }
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            memcpy(&batch->normal[i][lane], &words[9 + i], sizeof(lanes));
        }
    }
}

static int measure(fh_batch *batches, int count, const fh_segment *segment, float touch,
                   uint16_t *picked) {
    int picked_count = 0;
    for (int first = 0; first < count; first += LANES) {
        fh_batch *batch = &batches[(unsigned)first / FH_BATCH];
        unsigned lane = (unsigned)first % FH_BATCH;
        lanes length = splat(segment->length);
        const fh_batch *loaded = batch;
        vectors a = seen_from(load_vectors(loaded->corners[0], lane), &segment->foot);
        vectors b = seen_from(load_vectors(loaded->corners[1], lane), &segment->foot);
        vectors c = seen_from(load_vectors(loaded->corners[2], lane), &segment->foot);
        vectors normal = load_vectors(loaded->normal, lane);

        nearest best = nearest_on_edge(a, b, length);
        nearest other = nearest_on_edge(b, c, length);
        best = closer(other.distance_squared < best.distance_squared, other, best);
        other = nearest_on_edge(c, a, length);
        best = closer(other.distance_squared < best.distance_squared, other, best);
        other = nearest_on_plane(a, normal, length);
        mask on_face = is_within_edge(a, b, normal, other.height) &
                       is_within_edge(b, c, normal, other.height) &
                       is_within_edge(c, a, normal, other.height);
        best = closer(on_face, other, best);

        lanes distance = root(best.distance_squared);
        lanes gap = distance - splat(segment->reach);
        lanes scale =
            pick(distance > splat(1e-4F), splat(1) / larger(distance, splat(1e-4F)), splat(0));
        store(&batch->gap[lane], gap);
        store(&batch->away[0][lane], best.away.x * scale);
        store(&batch->away[1][lane], best.away.y * scale);
        store(&batch->away[2][lane], best.away.z * scale);
        store(&batch->height[lane], best.height);
        memcpy(&batch->on_face[lane], &on_face, sizeof on_face);
        picked_count = list_lanes(gap < splat(touch), first, count, picked, picked_count);
    }
    return picked_count;
}

INLINE lanes dot_with(const float values[3][FH_BATCH], unsigned lane, const fh_vec3 *v) {
    return dot((vectors){splat(v->x), splat(v->y), splat(v->z)}, load_vectors(values, lane));
}

INLINE mask sticks_out(const fh_batch *batch, unsigned lane, const fh_plane *plane) {
    lanes foremost = larger(dot_with(batch->corners[0], lane, &plane->normal),
                            larger(dot_with(batch->corners[1], lane, &plane->normal),
                                   dot_with(batch->corners[2], lane, &plane->normal)));
    return foremost > splat(plane->limit);
}

static float advance(fh_batch *batches, int count, const fh_vec3 *travel, const fh_plane *planes,
                     int plane_count) {
    static const float numbers[FH_BATCH] = {0, 1, 2, 3, 4, 5, 6, 7};
    lanes least = splat(1);
    for (int first = 0; first < count; first += LANES) {
        fh_batch *batch = &batches[(unsigned)first / FH_BATCH];
        const fh_batch *measured = batch;
        unsigned lane = (unsigned)first % FH_BATCH;
        lanes gap = larger(load(&batch->gap[lane]), splat(0));
        lanes closing = splat(0) - dot_with(measured->away, lane, travel);
        mask is_ahead = (gap < closing) & (load(numbers) < splat((float)(count - first)));
        lanes share = splat(1);
        if (bits_of(is_ahead)) {
            for (int i = 0; i < plane_count; i++) {
                is_ahead &= sticks_out(batch, lane, &planes[i]);
            }
            share = pick(is_ahead, gap / closing, share);
            least = smaller(least, share);
        }
        store(&batch->share[lane], share);
    }
    float shares[LANES];
    store(shares, least);
#pragma GCC unroll 8
    for (int i = 1; i < LANES; i++) {
        shares[0] = fh_min(shares[0], shares[i]);
    }
    return shares[0];
}

/* Of a point to an edge, seen from above, before and after a stride. Its sign tells the side. */
typedef struct areas {
    lanes before, after;
} areas;

INLINE areas areas_to(vectors from, vectors to, lanes x, lanes z, const fh_footing *footing) {
    lanes edge_x = to.x - from.x, edge_z = to.z - from.z;
    lanes before = edge_z * (x - from.x) - edge_x * (z - from.z);
    return (areas){before, before + (edge_z * splat(footing->x) - edge_x * splat(footing->z))};
}

INLINE mask is_inside(lanes a, lanes b, lanes c, lanes facing) {
    return smaller(smaller(a * facing, b * facing), c * facing) > splat(0);
}

enum { NO_LANE = -1, SEVERAL_LANES = -2 };

INLINE int only_lane(int so_far, unsigned bits, int first) {
    if (bits == 0) {
        return so_far;
    }
    return so_far != NO_LANE || (bits & (bits - 1)) ? SEVERAL_LANES : first + __builtin_ctz(bits);
}

static fh_ground find_ground(const fh_batch *batches, int count, const fh_segment *segment,
                             const fh_footing *footing) {
    fh_ground found = {NO_LANE, NO_LANE};
    for (int first = 0; first < count; first += LANES) {
        const fh_batch *batch = &batches[(unsigned)first / FH_BATCH];
        unsigned lane = (unsigned)first % FH_BATCH;
        vectors a = load_vectors(batch->corners[0], lane);
        vectors normal = load_vectors(batch->normal, lane);
        lanes side = splat(0) - dot(seen_from(a, &segment->foot), normal);
        mask is_up = normal.y > splat(0);
        lanes gap = pick(is_up, side, splat(0) - side) - splat(segment->reach);
        mask rests = (larger(normal.y, splat(0) - normal.y) >= splat(footing->walkable)) &
                     (gap >= splat(footing->least_gap)) & (gap < splat(footing->most_gap));
        if (!bits_of(rests)) {
            continue;
        }
        vectors b = load_vectors(batch->corners[1], lane);
        vectors c = load_vectors(batch->corners[2], lane);
        lanes x = splat(segment->foot.x) - normal.x * side;
        lanes z = splat(segment->foot.z) - normal.z * side;
        areas ab = areas_to(a, b, x, z, footing), bc = areas_to(b, c, x, z, footing);
        areas ca = areas_to(c, a, x, z, footing);
        mask before = rests & is_inside(ab.before, bc.before, ca.before, normal.y);
        mask after = rests & is_inside(ab.after, bc.after, ca.after, normal.y);
        found.before = only_lane(found.before, bits_in_use(before, first, count), first);
        found.after = only_lane(found.after, bits_in_use(after, first, count), first);
    }
    return found;
}

static bool is_far(const fh_batch *batches, int count, const fh_segment *segment,
                   const fh_vec3 *travel, float gap, const fh_plane *ground) {
    const lanes zero = splat(0), far = splat(segment->reach + gap);
    unsigned near = 0;
    for (int first = 0; first < count; first += LANES) {
        const fh_batch *batch = &batches[(unsigned)first / FH_BATCH];
        unsigned lane = (unsigned)first % FH_BATCH;
        vectors normal = load_vectors(batch->normal, lane);
        lanes side =
            zero - dot(seen_from(load_vectors(batch->corners[0], lane), &segment->foot), normal);
        lanes up = normal.y * splat(segment->length), along = dot_with(batch->normal, lane, travel);
        mask is_near = side + smaller(up, zero) + smaller(along, zero) <= far;
        is_near &= side + larger(up, zero) + larger(along, zero) >= zero - far;
        if (ground) {
            is_near &= sticks_out(batch, lane, ground);
        }
        near |= bits_in_use(is_near, first, count);
    }
    return near == 0;
}

const fh_kernel KERNEL = {load_faces, measure, advance, find_ground, is_far};
