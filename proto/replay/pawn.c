#include "proto/replay/schema.h"

#include <string.h>

enum { POSITION = 0, VELOCITY = 3, INTENT = 6, YAW = 9, PITCH, ROLL, RADIUS, HEIGHT };
enum { MODE = HEIGHT + 1, TAGS, WARPS };

/* Stored replays hold these names. A field that is renamed must still be found by its old one. */
static const char *const names[FH_RECORDED_PAWN_FIELDS] = {
    "position.x", "position.y", "position.z", "velocity.x", "velocity.y", "velocity.z",
    "intent.x",   "intent.y",   "intent.z",   "yaw",        "pitch",      "roll",
    "radius",     "height",     "mode",       "tags",       "warps"};

fh_recorded_pawn_map fh_recorded_pawn_map_of(const fh_schema *schema) {
    fh_recorded_pawn_map map = {schema};
    for (int i = 0; i < FH_RECORDED_PAWN_FIELDS; i++) {
        map.words[i] = fh_layout_find(schema->state, names[i], 0);
    }
    for (int i = 0; !map.crouching && i < schema->tags.count && i < 32; i++) {
        map.crouching = strcmp(schema->tags.names[i], "crouching") == 0 ? 1U << i : 0;
    }
    return map;
}

static int32_t word_of(const fh_recorded_pawn_map *map, const fh_state *state, int field) {
    return map->words[field] < 0 ? 0 : state->words[map->words[field]];
}

static double value_of(const fh_recorded_pawn_map *map, const fh_state *state, int field) {
    int index = map->words[field];
    return index < 0 ? 0 : fh_word_value(&map->schema->state.words[index], state->words[index]);
}

fh_recorded_pawn fh_recorded_pawn_of(const fh_recorded_pawn_map *map, const fh_state *state) {
    fh_names modes = map->schema->modes;
    int32_t mode = word_of(map, state, MODE);
    fh_recorded_pawn figure = {.yaw = value_of(map, state, YAW),
                               .pitch = value_of(map, state, PITCH),
                               .roll = value_of(map, state, ROLL),
                               .radius = value_of(map, state, RADIUS),
                               .height = value_of(map, state, HEIGHT),
                               .mode =
                                   mode >= 0 && mode < modes.count ? modes.names[mode] : "unknown",
                               .crouched = (uint32_t)word_of(map, state, TAGS) & map->crouching,
                               .warps = word_of(map, state, WARPS)};
    for (int axis = 0; axis < 3; axis++) {
        figure.position[axis] = value_of(map, state, POSITION + axis);
        figure.velocity[axis] = value_of(map, state, VELOCITY + axis);
        figure.intent[axis] = value_of(map, state, INTENT + axis);
    }
    return figure;
}
