#include "proto/codec/body.h"

#include <stdlib.h>
#include <string.h>

enum {
    COARSE_STEP = FH_GRID / 256,
    COARSE_ROTATION_UNITS = 256,
    MOST_COARSE_ROTATION = 182, /* a part that is not the largest is under the root of a half */
    LAST_SOLID = FH_MAX_SOLIDS + FH_MAX_BODIES
};

static int largest_of(const int32_t rotation[4]) {
    int largest = 3;
    for (int i = 0; i < 3; i++) {
        largest = abs(rotation[i]) > abs(rotation[largest]) ? i : largest;
    }
    return largest;
}

static void leave_out(const int32_t rotation[4], int largest, int32_t others[3]) {
    for (int i = 0; i < 3; i++) {
        others[i] = rotation[i + (i >= largest)];
    }
}

static void put_back(const int32_t others[3], int largest, int32_t part, int32_t rotation[4]) {
    for (int i = 0; i < 3; i++) {
        rotation[i + (i >= largest)] = others[i];
    }
    rotation[largest] = part;
}

/* The squares are exact in doubles, and a root is rounded alike everywhere. */
static int32_t missing_part(const int32_t others[3]) {
    double square = (double)FH_ROTATION_UNITS * FH_ROTATION_UNITS;
    for (int i = 0; i < 3; i++) {
        square -= (double)others[i] * others[i];
    }
    return square > 0 ? fh_round(sqrt(square), FH_ROTATION_UNITS) : 0;
}

fh_coarse_body fh_coarsen_body(const fh_body_state *state) {
    const fh_point at = state->pose.position;
    const int32_t position[3] = {at.x, at.y, at.z}, *rotation = state->pose.rotation;
    fh_coarse_body coarse = {.largest = largest_of(rotation),
                             .impact = {state->impacts, state->impact_speed, state->impact_solid}};
    double scale =
        (rotation[coarse.largest] < 0 ? -1.0 : 1.0) * COARSE_ROTATION_UNITS / FH_ROTATION_UNITS;
    leave_out(rotation, coarse.largest, coarse.rotation);
    for (int i = 0; i < 3; i++) {
        coarse.position[i] =
            fh_round((double)position[i] / COARSE_STEP, FH_MAX_COORDINATE / COARSE_STEP);
        coarse.rotation[i] = fh_round(coarse.rotation[i] * scale, MOST_COARSE_ROTATION);
    }
    return coarse;
}

fh_body_state fh_refine_body(const fh_coarse_body *coarse) {
    const int32_t *at = coarse->position;
    fh_body_state state = {{{at[0] * COARSE_STEP, at[1] * COARSE_STEP, at[2] * COARSE_STEP}},
                           .impacts = coarse->impact[0],
                           .impact_speed = coarse->impact[1],
                           .impact_solid = coarse->impact[2]};
    int32_t others[3], *rotation = state.pose.rotation;
    for (int i = 0; i < 3; i++) {
        others[i] = coarse->rotation[i] * (FH_ROTATION_UNITS / COARSE_ROTATION_UNITS);
    }
    put_back(others, coarse->largest, missing_part(others), rotation);
    fh_pack_rotation(fh_unpack_rotation(rotation), rotation);
    return state;
}

void fh_code_vector(fh_stream *stream, const int32_t *base, int32_t *words, int32_t limit) {
    uint32_t steps[3] = {0};
    for (int i = 0; !stream->reading && i < 3; i++) {
        steps[i] = fh_zigzag((int32_t)((uint32_t)words[i] - (uint32_t)base[i]));
    }
    int widest = fh_bits_for(4 * (uint64_t)limit);
    int width = (int)fh_code_bits(stream, (uint32_t)fh_bits_for(steps[0] | steps[1] | steps[2]),
                                  fh_bits_for((uint64_t)widest));
    fh_stream_require(stream, width <= widest);
    for (int i = 0; i < 3; i++) {
        int32_t step = fh_unzigzag(fh_code_bits(stream, steps[i], stream->failed ? 0 : width));
        int64_t word = (int64_t)base[i] + step;
        fh_stream_require(stream, word >= -limit && word <= limit);
        words[i] = fh_clamp_int(word, -limit, limit);
    }
}

void fh_code_body_pose(fh_stream *stream, const fh_body_pose *base, fh_body_pose *pose) {
    if (fh_code_flag(stream, !stream->reading && memcmp(base, pose, sizeof *pose) == 0)) {
        *pose = *base;
        return;
    }
    if (stream->reading) {
        *pose = *base;
    }
    const int32_t from[3] = {base->position.x, base->position.y, base->position.z};
    int32_t at[3] = {pose->position.x, pose->position.y, pose->position.z};
    fh_code_vector(stream, from, at, FH_MAX_COORDINATE);
    pose->position = (fh_point){at[0], at[1], at[2]};

    int largest = (int)fh_code_bits(stream, (uint32_t)largest_of(pose->rotation), 2);
    int32_t base_others[3], others[3], part = pose->rotation[largest];
    leave_out(base->rotation, largest, base_others);
    leave_out(pose->rotation, largest, others);
    fh_code_vector(stream, base_others, others, FH_ROTATION_UNITS);
    bool is_negative = largest < 3 && fh_code_flag(stream, part < 0);
    int32_t expected = missing_part(others);
    int64_t size = (int64_t)expected + fh_code_signed(stream, abs(part) - expected);
    fh_stream_require(stream,
                      size >= 0 && size <= FH_ROTATION_UNITS && (largest == 3 || others[2] >= 0));
    put_back(others, largest, (int32_t)(is_negative ? -size : size), pose->rotation);
    if (stream->failed) {
        *pose = *base;
    }
}

/* The count, the speed and the solid. */
static void code_impact(fh_stream *stream, const int32_t base[3], int32_t impact[3]) {
    if (fh_code_flag(stream, !stream->reading && memcmp(base, impact, 3 * sizeof *base) == 0)) {
        memcpy(impact, base, 3 * sizeof *base);
        return;
    }
    int more = fh_code_count(stream, (impact[0] - base[0] - 1) & UINT8_MAX, UINT8_MAX);
    impact[0] = (base[0] + 1 + more) & UINT8_MAX;
    impact[1] = fh_code_count(stream, impact[1], UINT8_MAX);
    impact[2] = fh_code_flag(stream, impact[2] == base[2])
                    ? base[2]
                    : (int32_t)fh_code_bits(stream, (uint32_t)impact[2], fh_bits_for(LAST_SOLID));
    fh_stream_require(stream, impact[2] <= LAST_SOLID);
}

void fh_code_exact_body(fh_stream *stream, const fh_body_state *base, fh_body_state *state) {
    if (stream->reading) {
        *state = (fh_body_state){0};
    }
    fh_code_body_pose(stream, &base->pose, &state->pose);
    const fh_body_state still = {0};
    bool is_still = memcmp(state->velocity, still.velocity, sizeof still.velocity) == 0 &&
                    memcmp(state->angular_velocity, still.velocity, sizeof still.velocity) == 0;
    if (fh_code_flag(stream, is_still && fh_body_sleeps(state))) {
        state->calm_ticks = FH_BODY_ASLEEP;
    } else {
        fh_code_vector(stream, base->velocity, state->velocity,
                       FH_MAX_BODY_SPEED * FH_BODY_SPEED_UNITS);
        fh_code_vector(stream, base->angular_velocity, state->angular_velocity,
                       FH_MAX_BODY_SPIN * FH_BODY_SPEED_UNITS);
        state->calm_ticks = fh_code_count(stream, state->calm_ticks, FH_BODY_ASLEEP);
    }
    int32_t impact[3] = {state->impacts, state->impact_speed, state->impact_solid};
    code_impact(stream, (int32_t[]){base->impacts, base->impact_speed, base->impact_solid}, impact);
    state->impacts = impact[0];
    state->impact_speed = impact[1];
    state->impact_solid = impact[2];
}

void fh_code_coarse_body(fh_stream *stream, const fh_coarse_body *base, fh_coarse_body *coarse) {
    if (stream->reading) {
        *coarse = (fh_coarse_body){0};
    }
    fh_code_vector(stream, base->position, coarse->position, FH_MAX_COORDINATE / COARSE_STEP);
    bool is_alike = fh_code_flag(stream, coarse->largest == base->largest);
    coarse->largest =
        is_alike ? base->largest : (int32_t)fh_code_bits(stream, (uint32_t)coarse->largest, 2);
    fh_code_vector(stream, is_alike ? base->rotation : (int32_t[3]){0}, coarse->rotation,
                   MOST_COARSE_ROTATION);
    code_impact(stream, base->impact, coarse->impact);
}
