/* Tracing a walkway that bends. Take a step, measure across, move to the middle, and head on the
 * way that the last few middles lead. */
#include "shared/base/hash.h"
#include "shared/base/report.h"
#include "tools/level/surveyor.h"
#include "tools/level/walkways.h"

#include <stdlib.h>

#define STEP 0.3F /* between stations */
#define WIDEST 6.0F
#define MOST_CROSS_RISE 1.0F /* a line across the narrow end of winders climbs several */
#define LEAST_SLOPE 0.05F
#define LEAST_BOW 0.25 /* from the straight line between its ends */
#define CELL 0.5

enum {
    MOST_STATIONS = 1000, /* each way from the start */
    LONGEST_BREAK = 7,    /* stations of a landing, or beside an opening */
    LONGEST_FOOT = 24,    /* stations where the ground beside a slope is within a step */
    SLOPE_SPAN = 4,
    FEWEST_STATIONS = 10,
    ROOM = MOST_STATIONS + LONGEST_FOOT + 1
};

typedef struct station {
    fh_point middle;
    float width;
    bool is_deck;  /* narrow, with a drop on each side */
    bool is_level; /* as a tread is, and a ramp is not */
} station;

/* Stations from `first` to `last`. It starts in the middle of the array, and grows both ways. */
typedef struct trace {
    fh_surveyor s;
    station stations[2 * ROOM + 1];
    int first, last;
    bool is_ring;
} trace;

static fh_vec3 heading_at(float yaw) {
    return fh_turn(fh_vec(0, 0, -1), yaw);
}

/* Over a gap between planks, the plank before or after it counts. */
static bool find_footing(const fh_surveyor *s, fh_vec3 forward, fh_point *at, bool *is_level) {
    static const float shifts[] = {0, FH_WIDEST_GAP / 2, -FH_WIDEST_GAP / 2};
    for (int i = 0; i < FH_COUNT(shifts); i++) {
        fh_hit hit;
        if (fh_ground_at(s, fh_moved(*at, forward, shifts[i]), &hit)) {
            at->y = hit.point.y;
            *is_level = fabsf(hit.face_normal.y) > 0.9995F;
            return true;
        }
    }
    return false;
}

static bool stride(const fh_surveyor *s, fh_vec3 forward, fh_vec3 direction, float distance,
                   station *at) {
    fh_point next = fh_moved(at->middle, direction, distance);
    if (fh_is_blocked(s, at->middle, direction, distance) ||
        !find_footing(s, forward, &next, &at->is_level)) {
        return false;
    }
    at->middle = next;
    return true;
}

/* In strides of a tenth of a metre or less, so that no two risers are taken as one. */
static bool walk(const fh_surveyor *s, fh_vec3 forward, fh_vec3 direction, float distance,
                 station *at) {
    int strides = (int)ceilf(distance / (2 * FH_STRIDE));
    for (int i = 0; i < strides; i++) {
        if (!stride(s, forward, direction, distance / (float)strides, at)) {
            return false;
        }
    }
    return true;
}

static fh_side_kind find_side(const fh_surveyor *s, fh_point from, fh_vec3 forward, fh_vec3 out,
                              float limit, float *distance) {
    station edge = {from};
    *distance = 0;
    while (stride(s, forward, out, 2 * FH_STRIDE, &edge)) {
        *distance += 2 * FH_STRIDE;
        if (*distance > limit || fabsf(fh_between(from, edge.middle).y) > MOST_CROSS_RISE) {
            return FH_SIDE_OPEN;
        }
    }
    *distance += stride(s, forward, out, FH_STRIDE, &edge) ? FH_STRIDE : 0;
    *distance += stride(s, forward, out, FH_STRIDE / 2, &edge) ? FH_STRIDE / 2 : 0;
    return fh_side_at(s, edge.middle, out);
}

/* Moves the station to the middle, unless a side is open. */
static bool measure(const fh_surveyor *s, float yaw, float widest, station *at) {
    fh_vec3 forward = heading_at(yaw);
    fh_vec3 right = fh_vec(-forward.z, 0, forward.x);
    float to_right = 0;
    float to_left = 0;
    fh_side_kind a = find_side(s, at->middle, forward, right, widest, &to_right);
    fh_side_kind b = a == FH_SIDE_OPEN ? a
                                       : find_side(s, at->middle, forward, fh_scale(right, -1),
                                                   widest - to_right, &to_left);
    station centred = {at->middle, to_right + to_left + FH_STRIDE / 2, .is_level = at->is_level};
    centred.is_deck =
        a == FH_SIDE_DROP && b == FH_SIDE_DROP && centred.width < FH_WIDEST_BRIDGE + 2 * FH_STRIDE;
    if (b == FH_SIDE_OPEN || centred.width < FH_NARROWEST ||
        !walk(s, forward, fh_scale(right, to_right < to_left ? -1 : 1),
              fabsf(to_right - to_left) / 2, &centred)) {
        return false;
    }
    *at = centred;
    return true;
}

/* 10, -10, 20, -20 and so on, from an index of 1. */
static float fanned(int index) {
    int notches = index % 2 ? (index + 1) / 2 : -index / 2;
    return 10 * (float)notches;
}

/* A walkway is narrowest straight across. Returns the yaw along it. */
static float square_up(const fh_surveyor *s, float yaw, station *at) {
    const station start = *at;
    float best = yaw;
    for (int i = 1; i < 18; i++) {
        station tried = start;
        if (measure(s, yaw + fanned(i), at->width, &tried) &&
            tried.width < at->width - FH_STRIDE / 4) {
            *at = tried;
            best = yaw + fanned(i);
        }
    }
    return best;
}

/* Measures a station that should be about `width` wide. On a tight spiral a line that is a little
 * askew misses the newel, so others are tried: `*skew` is the turn of the one that served. On
 * a landing that would turn the trace round, so it is done only `on_slope`. */
static bool centre(const fh_surveyor *s, float yaw, float width, bool on_slope, station *at,
                   float *skew) {
    float slack = fh_max(0.25F, width / 6);
    for (int i = 0; i <= (on_slope ? 6 : 0); i++) {
        station tried = *at;
        if (measure(s, yaw + fanned(i), width + slack, &tried) && tried.width > width - slack &&
            fh_length(fh_flat(fh_between(at->middle, tried.middle))) < STEP / 2) {
            *at = tried;
            *skew = fanned(i);
            return true;
        }
    }
    return false;
}

static float yaw_between(const station *from, const station *to) {
    return fh_yaw_of(fh_between(from->middle, to->middle));
}

/* Over the `count` stations that lead to this one. `sense` is the way that the trace grows. */
static bool slopes(const station *at, int sense, int count) {
    count = count < SLOPE_SPAN ? count : SLOPE_SPAN;
    float rise = fh_between(at[-sense * count].middle, at->middle).y;
    return fabsf(rise) > LEAST_SLOPE * STEP * (float)count;
}

/* Returns how many stations it adds on one side of the start, up to the last that is on a deck or
 * between the sides of a slope. */
static int follow(trace *t, int sense, float yaw) {
    station *start = &t->stations[ROOM];
    float width = start->width;
    float turn = 0; /* from one station to the next */
    float chord = yaw;
    int found = 0;
    for (int count = 1; count <= MOST_STATIONS && count - found <= LONGEST_BREAK; count++) {
        station *here = start + sense * count;
        *here = (station){here[-sense].middle, width};
        fh_vec3 forward = heading_at(yaw + turn / 2);
        if (!walk(&t->s, forward, forward, STEP, here)) {
            break;
        }
        yaw += turn;
        float skew = 0;
        if (centre(&t->s, yaw, width, count == 1 || slopes(here, sense, 2), here, &skew)) {
            width += (here->width - width) / 8;
            found = here->is_deck || slopes(here, sense, count) ? count : found;
        }
        if (count > 1) {
            float latest = yaw_between(&here[-2 * sense], here);
            turn += count > 2 ? (fh_wrap_degrees(latest - chord) - turn) / 3 : 0;
            chord = latest;
        }
        float sharpest = fh_atan2(STEP, width / 2);
        turn = fh_clamp(turn, -sharpest, sharpest);
        yaw = count > 1 && skew == 0 ? chord + turn : yaw + skew;
        if (count > FEWEST_STATIONS && fh_length(fh_between(start->middle, here->middle)) < STEP) {
            t->is_ring = true;
            return count;
        }
    }
    return found;
}

static void trace_from(trace *t, station start, float yaw) {
    t->stations[ROOM] = start;
    t->is_ring = false;
    t->last = ROOM + follow(t, 1, yaw);
    t->first = ROOM - (t->is_ring ? 0 : follow(t, -1, yaw + 180));
}

typedef enum trace_mark { TRACED, CUT_OFF } trace_mark;

static size_t bit_for(fh_point at, trace_mark mark) {
    fh_dvec cell = fh_dscale(fh_dvec_at(at), 1 / CELL);
    const int32_t key[] = {(int32_t)floor(cell.x), (int32_t)floor(cell.y), (int32_t)floor(cell.z),
                           (int32_t)mark};
    uint64_t hash = FH_HASH_START;
    for (int i = 0; i < FH_COUNT(key); i++) {
        hash = fh_hash_add(hash, (uint32_t)key[i]);
    }
    return fh_scramble(hash) % (8 * sizeof(fh_traced));
}

/* Now and then another place shares the bit, which costs little: a walkway has many to start from.
 */
static bool has_mark(const fh_traced *traced, fh_point at, trace_mark mark) {
    size_t bit = bit_for(at, mark);
    return traced->bits[bit / 8] >> bit % 8 & 1;
}

static void set_mark(fh_traced *traced, fh_point at, trace_mark mark) {
    size_t bit = bit_for(at, mark);
    traced->bits[bit / 8] |= (uint8_t)(1U << bit % 8);
}

bool fh_is_cut_off(const fh_traced *traced, const fh_walkway *way) {
    enum { SAMPLES = 5 };
    int count = 0;
    for (int i = 0; i < SAMPLES; i++) {
        float share = ((float)i + 0.5F) / SAMPLES;
        count += has_mark(
            traced, fh_moved(way->ends[0], fh_between(way->ends[0], way->ends[1]), share), CUT_OFF);
    }
    return count > 1;
}

/* ---- Judging a trace ---- */

static bool bends(const trace *t) {
    fh_dvec from = fh_dvec_at(t->stations[t->first + 1].middle);
    fh_dvec span = fh_dsub(fh_dvec_at(t->stations[t->last - 1].middle), from);
    fh_dvec across = fh_dunit((fh_dvec){-span.z, 0, span.x});
    for (int i = t->first + 1; i < t->last; i++) {
        if (fabs(fh_ddot(across, fh_dsub(fh_dvec_at(t->stations[i].middle), from))) > LEAST_BOW) {
            return true;
        }
    }
    return false;
}

static bool leads_on(const trace *t, int end, int sense) {
    station at = t->stations[end];
    fh_vec3 forward = heading_at(yaw_between(&t->stations[end - 2 * sense], &at));
    return !t->is_ring && walk(&t->s, forward, forward, STEP + 2 * FH_NARROWEST, &at);
}

/* The top of a curved wall is narrow too, but it leads nowhere and has no space under it. */
static bool find_kind(const trace *t, int ways_on, fh_walkway_kind *kind) {
    const station *middle = &t->stations[(t->first + t->last) / 2];
    int count = t->last - t->first;
    int decks = 0;
    int sloping = 0;
    int treads = 0;
    for (int i = 1; i <= count; i++) {
        const station *here = &t->stations[t->first + i];
        decks += here->is_deck;
        sloping += slopes(here, 1, i);
        treads += here->is_level;
    }
    float rise = fh_between(t->stations[t->first].middle, t->stations[t->last].middle).y;
    if (2 * sloping > count &&
        fabsf(rise) > fh_max(t->s.step_height, LEAST_SLOPE * STEP * (float)count)) {
        *kind = 2 * treads > count ? FH_WALKWAY_STAIRS : FH_WALKWAY_RAMP;
        return ways_on > 0;
    }
    *kind = FH_WALKWAY_BRIDGE;
    return 2 * decks > count && STEP * (float)count > 3 * middle->width &&
           (ways_on == 2 || fh_has_space_under(&t->s, middle->middle));
}

/* ---- From a trace to a path ---- */

/* Savitzky and Golay's weights, which unlike an average do not pull a bend inward. The stations at
 * the ends may have been measured askew, and are dropped. */
static void smooth(trace *t) {
    static const float weights[] = {-3.0F / 35, 12.0F / 35, 17.0F / 35, 12.0F / 35, -3.0F / 35};
    fh_point before[2] = {t->stations[t->first].middle, t->stations[t->first + 1].middle};
    for (int i = t->first + 2; i <= t->last - 2; i++) {
        fh_point here = t->stations[i].middle;
        fh_vec3 shift = {0};
        for (int k = 0; k < FH_COUNT(weights); k++) {
            fh_point other = k < 2 ? before[k] : t->stations[i + k - 2].middle;
            shift = fh_add_scaled(shift, fh_between(here, other), weights[k]);
        }
        before[0] = before[1];
        before[1] = here;
        t->stations[i].middle = fh_point_offset(here, fh_flat(shift));
    }
    t->first += !t->is_ring;
    t->last -= !t->is_ring;
}

/* Near the foot of a slope the ground beside it is within a step, so it has no sides to measure.
 * The bend is carried on for as long as the ground slopes. Returns the way on from there. */
static fh_vec3 carry_on(trace *t, int *end, int sense) {
    enum { LONGEST_TREAD = 3, LONGEST_SPAN = 7 };
    int span = (t->last - t->first) / 2 < LONGEST_SPAN ? (t->last - t->first) / 2 : LONGEST_SPAN;
    station *tip = &t->stations[*end];
    float chord = yaw_between(tip - sense * span, tip);
    float turn = fh_wrap_degrees(chord - yaw_between(tip - 2 * sense * span, tip - sense * span)) /
                 (float)span;
    float yaw = chord + turn * (float)span / 2;
    int found = 0;
    for (int count = 1; !t->is_ring && count <= LONGEST_FOOT && count - found <= LONGEST_TREAD;
         count++) {
        station *here = tip + sense * count;
        *here = here[-sense];
        fh_vec3 forward = heading_at(yaw + turn * ((float)count - 0.5F));
        if (!walk(&t->s, forward, forward, STEP, here)) {
            break;
        }
        found = slopes(here, sense, 1) ? count : found;
    }
    *end += sense * found;
    return heading_at(yaw + turn * (float)found);
}

static bool lay_path(trace *t, fh_arena *arena, fh_walkway *way, fh_error *error) {
    smooth(t);
    const fh_vec3 onward[] = {carry_on(t, &t->first, -1), carry_on(t, &t->last, 1)};
    const int ends[] = {t->first, t->last};
    int lower = t->stations[t->first].middle.y > t->stations[t->last].middle.y;
    int count = t->last - t->first + 1;
    fh_dvec *points = fh_arena_take(arena, (size_t)count + 2, sizeof *points);
    if (!points) {
        return fh_fail_memory(error);
    }
    for (int i = 0; i < count; i++) {
        const station *here = &t->stations[lower ? t->last - i : t->first + i];
        points[i + 1] = fh_dvec_at(here->middle);
        way->width += here->width / (float)count;
    }
    for (int i = 0; i < 2; i++) {
        way->ends[i] = t->stations[ends[i ^ lower]].middle;
        points[i * (count + 1)] =
            fh_dvec_at(fh_moved(way->ends[i], onward[i ^ lower], (float)FH_LEAD_IN));
    }
    way->axis = fh_scale(onward[lower], -1);
    way->path = (fh_polyline){NULL, points, count + 2};
    way->is_curved = true;
    return true;
}

static bool is_long_enough(const trace *t) {
    return t->last - t->first >= FEWEST_STATIONS;
}

/* The start may be a poor one, such as a corner. So it is traced again from its own middle. */
static bool find_curve(trace *t, station start, float yaw, fh_traced *traced,
                       fh_walkway_kind *kind) {
    yaw = square_up(&t->s, yaw, &start);
    trace_from(t, start, yaw);
    const station *middle = &t->stations[(t->first + t->last) / 2];
    if (is_long_enough(t)) {
        trace_from(t, *middle, yaw_between(middle - 2, middle + 2));
    }
    bool is_bend = is_long_enough(t) && bends(t);
    int ways_on = is_bend ? leads_on(t, t->first, -1) + leads_on(t, t->last, 1) : 0;
    for (int i = t->first; is_long_enough(t) && i <= t->last; i++) {
        set_mark(traced, t->stations[i].middle, TRACED);
        if (is_bend && ways_on == 0) {
            set_mark(traced, t->stations[i].middle, CUT_OFF);
        }
    }
    return is_bend && find_kind(t, ways_on, kind) &&
           fh_has_room(&t->s, t->stations[(t->first + t->last) / 2].middle);
}

bool fh_survey_curve(const fh_world *world, fh_point start, fh_vec3 axis, fh_traced *traced,
                     fh_arena *arena, fh_walkway *out, fh_error *error) {
    *out = (fh_walkway){0};
    fh_surveyor s = fh_surveyor_of(world);
    station first = {start};
    if (!find_footing(&s, axis, &first.middle, &first.is_level) ||
        fabsf(fh_between(start, first.middle).y) > FH_SAME_HEIGHT ||
        !measure(&s, fh_yaw_of(axis), WIDEST, &first) || has_mark(traced, first.middle, TRACED)) {
        return true;
    }
    set_mark(traced, first.middle, TRACED);
    trace *t = fh_allocate(sizeof *t, error);
    if (!t) {
        return false;
    }
    t->s = s;
    bool ok = !find_curve(t, first, fh_yaw_of(axis), traced, &out->kind) ||
              lay_path(t, arena, out, error);
    free(t);
    return ok;
}
