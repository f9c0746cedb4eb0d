/* Levels: as JSON, in the cooked form that a server sends, as a .map and as an OBJ. */
#include "tests/fuzz/targets.h"

#include "shared/base/bytes.h"
#include "shared/level/cooked.h"
#include "shared/level/encoding.h"
#include "tools/level/import/import.h"
#include "tools/level/import/obj.h"

#include <foothold/solo.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* Larger levels hold nothing new, and would take all the time. */
enum { MOST_TRIANGLES_PLAYED = 2000, TICKS_PLAYED = 4 };

const char fh_fuzz_sample_level_text[] =
    "{\"version\": 2, \"name\": \"caf\\u00e9\", \"kill_y\": -50, // a comment\n"
    "\"settings\": {\"max_speed\": 5, \"mantle\": true},\n"
    "\"spawns\": [{\"position\": [0, 0, 0], \"yaw\": 10}, {\"position\": [0.5, 0, 0]}],\n"
    "\"solids\": [{\"shape\": \"box\", \"size\": [40, 1, 40], \"position\": [0, -0.5, 0],\n"
    "  \"enabled\": true, \"mantle\": false, \"tags\": [\"floor\"]},\n"
    " {\"shape\": \"stairs\", \"size\": [2, 0.6, 2], \"steps\": 3, \"position\": [0, 0.3, -2],\n"
    "  \"rotation\": [0, -22.5, 0]}, /* another */\n"
    " {\"shape\": \"ramp\", \"size\": [2, 3, 6], \"position\": [-5, 1.5, 0]},\n"
    " {\"shape\": \"mesh\", \"vertices\": [0, 0, 9, 1, 0, 9, 0, 2, 9], \"triangles\": [0, 1, 2]},\n"
    " {\"shape\": \"box\", \"name\": \"lift\", \"size\": [3, 0.4, 3], \"position\": [3, 0, 0],\n"
    "  \"motion\": {\"to\": [3, 4, 0], \"speed\": 2, \"pause\": 1, \"spin\": 30}},\n"
    " {\"shape\": \"box\", \"name\": \"gate\", \"size\": [2, 2, 0.2], \"position\": [0, 1, 2],\n"
    "  \"door\": {\"to\": [0, 3, 2], \"speed\": 8, \"wait\": 0.5, \"opens\": \"touch\"}},\n"
    " {\"shape\": \"box\", \"size\": [1, 0.2, 1], \"position\": [6, 0, 4],\n"
    "  \"motion\": {\"path\": [[6, 2, 4], [8, 2, 4]], \"speed\": 2, \"loop\": true}},\n"
    " {\"shape\": \"box\", \"size\": [0.4, 3, 0.4], \"position\": [-3, 2, 5], \"motion\":\n"
    "  {\"pivot\": [-3, 4, 5], \"axis\": [0, 0, 1], \"swing\": 60, \"period\": 3}},],\n"
    "\"bodies\": [{\"shape\": \"box\", \"name\": \"crate\", \"size\": [0.6, 0.6, 0.6],\n"
    "  \"position\": [-1.2, 0.4, 0.8], \"mass\": 10},\n"
    " {\"shape\": \"sphere\", \"radius\": 0.3, \"position\": [1.1, 1, 1], \"restitution\": 0.5},\n"
    " {\"shape\": \"box\", \"size\": [1.2, 0.4, 2], \"position\": [-2.4, 0.6, -1.2],\n"
    "  \"mass\": 300, \"drive\": \"car\"}],\n"
    "\"joints\": [{\"type\": \"hinge\", \"body\": \"crate\", \"position\": [-1.2, 0.4, 1.1],\n"
    "  \"axis\": [0, 1, 0], \"limits\": [-45, 45]}],\n"
    "\"guides\": [{\"name\": \"up\", \"snap_angle\": 30, \"arrow\": [0, 0, -1],\n"
    "  \"shapes\": [{\"shape\": \"box\", \"size\": [2, 6, 8]}]},\n"
    " {\"name\": \"bend\", \"spline\": [[0, 0, 0], [1, 0, -4], [3, 0, -8]], \"shapes\": [\n"
    "  {\"shape\": \"sphere\", \"radius\": 3}, {\"shape\": \"capsule\", \"height\": 8}]}],\n"
    "\"water\": [{\"shape\": \"box\", \"size\": [8, 3, 8], \"position\": [-12, -1.5, 12]}],\n"
    "\"volumes\": [{\"name\": \"exit\", \"shape\": \"box\", \"properties\": {\"speed\": 2}},\n"
    " {\"shape\": \"box\", \"size\": [1, 3, 2], \"position\": [-3.6, 1.5, -2],\n"
    "  \"action\": {\"type\": \"ladder\"}},\n"
    " {\"shape\": \"sphere\", \"position\": [2, 1, -2.5], \"action\": {\"type\": \"teleport\", "
    "\"to\": \"kit\"}}],\n"
    "\"markers\": [{\"name\": \"kit\", \"position\": [3, 0, 3], \"tags\": [\"pickup\"]}]}";

/* The text is the files "a" and, after a form feed, "b", so that includes are reached. */
static char *read_part(void *user, const char *path, size_t *size, fh_error *error) {
    const fh_byte_reader *text = user;
    const uint8_t *externals = text->left ? memchr(text->at, '\f', text->left) : NULL;
    size_t first = externals ? (size_t)(externals - text->at) : text->left;
    if (strcmp(path, "a") == 0) {
        *size = first;
        return fh_fuzz_text(text->at, first);
    }
    if (externals && strcmp(path, "b") == 0) {
        *size = text->left - first - 1;
        return fh_fuzz_text(externals + 1, *size);
    }
    fh_error_set(error, FH_ERROR_IO, "there is no such file");
    return NULL;
}

fh_level *fh_fuzz_parse_level(const void *text, size_t size, fh_error *error) {
    fh_byte_reader whole = {text, size};
    return fh_level_parse("a", &(fh_level_source){.read = read_part, .user = &whole}, error);
}

const fh_level *fh_fuzz_sample_level(void) {
    static const fh_level *level;
    if (!level) {
        level =
            fh_fuzz_parse_level(fh_fuzz_sample_level_text, strlen(fh_fuzz_sample_level_text), NULL);
    }
    fh_fuzz_require(level != NULL);
    return level;
}

static void require_round_trip(const fh_level *level) {
    size_t size = 0, size_again = 0;
    uint8_t *bytes = fh_level_encode(level, &size, NULL);
    fh_level *decoded = bytes ? fh_level_decode(bytes, size, NULL) : NULL;
    uint8_t *again = decoded ? fh_level_encode(decoded, &size_again, NULL) : NULL;
    fh_fuzz_require(again && size_again == size && memcmp(bytes, again, size) == 0);
    fh_level_destroy(decoded);
    free(bytes);
    free(again);
}

static void play(const fh_level *level) {
    fh_solo_def def = fh_solo_defaults();
    def.level = level;
    fh_error error = {0};
    fh_solo *solo = fh_solo_create(&def, &error);
    if (!fh_fuzz_outcome(solo != NULL, &error)) {
        return;
    }
    fh_place spawn = fh_world_spawn(fh_solo_world(solo), 0);
    fh_pawn_id pawn = fh_solo_spawn(solo, spawn.position, spawn.yaw, NULL);
    for (int tick = 0; pawn && tick < TICKS_PLAYED; tick++) {
        (void)fh_solo_input(solo, pawn,
                            &(fh_input){.move = fh_direction_vector(1), .jump = tick == 1}, NULL);
        fh_solo_tick(solo);
    }
    fh_solo_destroy(solo);
}

/* Whatever is accepted must reach a player unchanged, and be safe to play. */
static bool try_level(fh_level *level, const fh_error *error) {
    if (level && fh_level_cooked(level)->triangle_count <= MOST_TRIANGLES_PLAYED) {
        (void)fh_level_warn(level, (fh_logger){0});
        require_round_trip(level);
        play(level);
    }
    bool is_sound = level != NULL;
    fh_level_destroy(level);
    return fh_fuzz_outcome(is_sound, error);
}

static bool run_json(const uint8_t *bytes, size_t size) {
    fh_error error = {0};
    return try_level(fh_fuzz_parse_level(bytes, size, &error), &error);
}

static void seed_json(fh_seed_sink *sink) {
    static const char including[] =
        "\xEF\xBB\xBF{\"include\": [\"b\"], \"solids\": []}\r\n\f"
        "{\"solids\": [{\"shape\": \"box\", \"size\": [4e1, 1, 40], \"visible\": false}]}";
    sink(fh_fuzz_sample_level_text, strlen(fh_fuzz_sample_level_text));
    sink(including, strlen(including));
}

const fh_fuzz_target fh_fuzz_level_json = {"level_json", run_json, seed_json};

/* Mutations do not survive compression. So unless the input has the magic, it is a body to wrap. */
static bool run_cooked(const uint8_t *bytes, size_t size) {
    fh_error error = {0};
    if (fh_level_is_encoded(bytes, size)) {
        return try_level(fh_level_decode(bytes, size, &error), &error);
    }
    uLongf packed_size = compressBound(size);
    uint8_t *packed = malloc(packed_size);
    fh_fuzz_require(packed && compress2(packed, &packed_size, bytes, size, 0) == Z_OK);
    fh_byte_writer form = {0};
    fh_put_bytes(&form, FH_LEVEL_MAGIC, FH_LEVEL_MAGIC_BYTES);
    fh_put_uint(&form, FH_LEVEL_ENCODING);
    fh_put_uint(&form, size);
    fh_put_bytes(&form, packed, packed_size);
    fh_level *level = fh_level_decode(form.bytes.items, (size_t)form.bytes.count, &error);
    free(packed);
    free(form.bytes.items);
    return try_level(level, &error);
}

static void seed_cooked(fh_seed_sink *sink) {
    size_t size = 0;
    uint8_t *bytes = fh_level_encode(fh_fuzz_sample_level(), &size, NULL);
    sink(bytes, size);
    fh_byte_reader form = {bytes + FH_LEVEL_MAGIC_BYTES, size - FH_LEVEL_MAGIC_BYTES};
    (void)fh_get_uint(&form, FH_LEVEL_ENCODING);
    uint8_t body[4096];
    uLongf body_size = fh_get_uint(&form, sizeof body);
    fh_fuzz_require(uncompress(body, &body_size, form.at, form.left) == Z_OK);
    sink(body, body_size);
    free(bytes);
}

const fh_fuzz_target fh_fuzz_level_cooked = {"level_cooked", run_cooked, seed_cooked};

static bool try_import(fh_import *import, bool is_read, fh_error *error) {
    fh_level_def def = fh_import_level(import);
    fh_level *level = is_read ? fh_level_create(&def, error) : NULL;
    fh_import_free(import);
    return try_level(level, error);
}

static bool run_map(const uint8_t *bytes, size_t size) {
    fh_import import = {0};
    fh_error error = {0};
    return try_import(&import, fh_import_map(&import, "a.map", (const char *)bytes, size, &error),
                      &error);
}

#define BRUSH(face)                                                                                \
    "( -64 0 0 ) ( -64 1 0 ) ( -64 0 1 ) " face "\n( 0 -64 0 ) ( 0 -64 1 ) ( 1 -64 0 ) " face      \
    "\n( 0 0 -16 ) ( 1 0 -16 ) ( 0 1 -16 ) " face "\n( 0 0 16 ) ( 0 1 16 ) ( 1 0 16 ) " face       \
    "\n( 0 64 0 ) ( 1 64 0 ) ( 0 64 1 ) " face "\n( 64 0 0 ) ( 64 0 1 ) ( 64 1 0 ) " face "\n"
#define WORLD(brushes) "{\n\"classname\" \"worldspawn\"\n" brushes "}\n"
#define ENTITY(kind, rest) "{\n\"classname\" \"" kind "\"\n" rest "}\n"
#define PLAIN "{\n" BRUSH("rock 0 0 0 1 1") "}\n"

#define KEY(key, value) "\"" key "\" \"" value "\"\n"

static void seed_map(fh_seed_sink *sink) {
    static const char *const maps[] = {
        "// Quake\n" WORLD(PLAIN "{\n" BRUSH("*water 0 0 0 1 1") "}\n")
            ENTITY("info_player_start", "\"origin\" \"0 0 40\"\n\"angle\" \"90\"\n"),
        WORLD("{\n" BRUSH("clip [ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1") "}\n")
            ENTITY("func_plat", "\"speed\" \"100\"\n\"targetname\" \"lift\"\n" PLAIN),
        WORLD("{\n" BRUSH("e1u1/floor 0 0 0 1 1 1 0 0") "}\n")
            ENTITY("trigger_once", "\"target\" \"door\"\n" PLAIN),
        WORLD("{\nbrushDef\n{\n" BRUSH("( ( 1 0 0 ) ( 0 1 0 ) ) base/wall 0 0 0") "}\n}\n"),
        WORLD(PLAIN "{\npatchDef2\n{\nbase/arch\n( 3 3 0 0 0 )\n(\n"
                    "( ( 0 0 0 0 0 ) ( 0 64 0 0 1 ) ( 0 128 0 0 2 ) )\n"
                    "( ( 64 0 64 1 0 ) ( 64 64 64 1 1 ) ( 64 128 64 1 2 ) )\n"
                    "( ( 128 0 0 2 0 ) ( 128 64 0 2 1 ) ( 128 128 0 2 2 ) )\n)\n}\n}\n"),
        WORLD(PLAIN) ENTITY("func_door", KEY("targetname", "a") KEY("spawnflags", "1") PLAIN)
            ENTITY("func_button", KEY("target", "b") KEY("angle", "-2") PLAIN)
                ENTITY("trigger_relay", KEY("targetname", "b") KEY("target", "a") KEY("delay", "1"))
                    ENTITY("func_door_rotating",
                           KEY("distance", "80") "{\n" BRUSH("origin 0 0 0 1 1") "}\n" PLAIN),
        WORLD(PLAIN) ENTITY("func_train", KEY("target", "a") PLAIN)
            ENTITY("path_corner", KEY("targetname", "a") KEY("target", "b") KEY("wait", "1"))
                ENTITY("path_corner", KEY("targetname", "b") KEY("origin", "0 90 9"))
                    ENTITY("trigger_teleport", KEY("target", "b") PLAIN)
                        ENTITY("trigger_push", KEY("angles", "-60 0 0") KEY("speed", "50") PLAIN),
        WORLD(PLAIN) ENTITY("func_group", KEY("_tb_type", "_tb_group") KEY("_tb_id", "1"))
            ENTITY("foothold_body",
                   KEY("targetname", "a") KEY("_tb_group", "1") KEY("shape", "capsule") PLAIN)
                ENTITY("foothold_hinge", KEY("body", "a") KEY("axis", "x") KEY("limits", "-9 9"))
                    ENTITY("foothold_platform",
                           KEY("swing", "9") KEY("pivot", "a") KEY("move", "1 0 0") PLAIN)
                        ENTITY("foothold_jumppad", KEY("target", "a") PLAIN),
    };
    for (int i = 0; i < FH_COUNT(maps); i++) {
        sink(maps[i], strlen(maps[i]));
    }
}

const fh_fuzz_target fh_fuzz_map = {"map", run_map, seed_map};

/* A material file would be read from the disk, at whatever path the input makes up. */
static bool names_a_file(const uint8_t *bytes, size_t size) {
    char *text = fh_fuzz_text(bytes, size);
    fh_obj obj = {0};
    fh_error error;
    bool names = fh_obj_parse("a.obj", text, size, &obj, &error) && obj.libraries.count > 0;
    fh_obj_free(&obj);
    free(text);
    return names;
}

static bool run_obj(const uint8_t *bytes, size_t size) {
    if (names_a_file(bytes, size)) {
        return false;
    }
    fh_import import = {0};
    fh_error error = {0};
    char *text = fh_fuzz_text(bytes, size);
    bool is_sound =
        try_import(&import, fh_import_obj(&import, "a.obj", text, size, &error), &error);
    free(text);
    return is_sound;
}

#define PYRAMID                                                                                    \
    "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 1\nf -4 -2 -3\nf -4 -3 -1\nf -4 -1 -2\nf -3 -2 -1\n"

static void seed_obj(fh_seed_sink *sink) {
    static const char model[] =
        "# a comment\no Floor\nusemtl stone\nv -9 0 -9\nv -9 0 9\nv 9 0 9\nv 1 0 0.5\nf 1/1 2//2 "
        "\\\n 3 4\n"
        "o Gate-door\n" PYRAMID "g UCX_Gate_00\n" PYRAMID "o Crate-rigid.001\n" PYRAMID
        "o Rungs-ladder\n" PYRAMID "o Way-guide\nl 1 2 3\n";
    sink(model, strlen(model));
}

const fh_fuzz_target fh_fuzz_obj = {"obj", run_obj, seed_obj};
