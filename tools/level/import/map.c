/* What the entities and brushes of a Quake .map mean in a level. */
#include "tools/level/import/map.h"
#include "shared/base/limits.h"
#include "shared/base/suggest.h"
#include "tools/level/import/author.h"
#include "tools/level/import/quake.h"
#include "tools/level/import/targets.h"

#include <fnmatch.h>
#include <string.h>

#define UNITS_A_METRE 48
/* A Quake player's origin is this many units above its feet. */
#define PLAYER_ORIGIN 24

typedef struct entity_class {
    const char *pattern;
    fh_import_kind kind;
    unsigned traits;
    bool is_plain; /* its class says nothing more, so it is not kept as a tag */
    const char *note;
    fh_action_kind action;
} entity_class;

/* The first match counts. Those of Quake's classes that move or act are given that later. */
static const entity_class classes[] = {
    {"foothold_solid", FH_IMPORT_SOLID, .is_plain = true},
    {"foothold_visual", FH_IMPORT_SOLID, FH_VISUAL_ONLY, .is_plain = true},
    {"foothold_collision", FH_IMPORT_SOLID, FH_COLLISION_ONLY, .is_plain = true},
    {"foothold_platform", FH_IMPORT_PLATFORM, .is_plain = true},
    {"foothold_door", FH_IMPORT_DOOR, .is_plain = true},
    {"foothold_button", FH_IMPORT_BUTTON, .is_plain = true},
    {"foothold_body", FH_IMPORT_BODY, .is_plain = true},
    {"foothold_hinge", FH_IMPORT_HINGE, .is_plain = true},
    {"foothold_balljoint", FH_IMPORT_BALL_JOINT, .is_plain = true},
    {"foothold_ladder", FH_IMPORT_VOLUME, .is_plain = true, .action = FH_ACTION_LADDER},
    {"foothold_jumppad", FH_IMPORT_VOLUME, .is_plain = true, .action = FH_ACTION_LAUNCH},
    {"foothold_teleport", FH_IMPORT_VOLUME, .is_plain = true, .action = FH_ACTION_TELEPORT},
    {"foothold_trigger", FH_IMPORT_VOLUME, .is_plain = true, .action = FH_ACTION_OPEN},
    {"foothold_checkpoint", FH_IMPORT_VOLUME, .is_plain = true, .action = FH_ACTION_CHECKPOINT},
    {"foothold_deadly", FH_IMPORT_VOLUME, .is_plain = true, .action = FH_ACTION_RESPAWN},
    {"foothold_guide", FH_IMPORT_GUIDE, .is_plain = true},
    {"foothold_water", FH_IMPORT_WATER, .is_plain = true},
    {"foothold_volume", FH_IMPORT_VOLUME, .is_plain = true},
    {"foothold_spawn", FH_IMPORT_SPAWN, .is_plain = true},
    {"foothold_marker", FH_IMPORT_MARKER, .is_plain = true},
    {"foothold_ignore", FH_IMPORT_IGNORED, .note = "brushes marked as ignored, skipped"},
    {"worldspawn", FH_IMPORT_SOLID, .is_plain = true},
    {"func_*illusionary*", FH_IMPORT_SOLID, FH_VISUAL_ONLY,
     .note = "illusionary brushes, kept as visual only"},
    {"func_group", FH_IMPORT_SOLID, .is_plain = true},
    {"func_detail*", FH_IMPORT_SOLID, .is_plain = true},
    {"func_water", FH_IMPORT_WATER},
    {"func_ladder", FH_IMPORT_VOLUME, .action = FH_ACTION_LADDER},
    {"trigger_ladder", FH_IMPORT_VOLUME, .action = FH_ACTION_LADDER},
    {"func_areaportal", FH_IMPORT_IGNORED, .note = "compiler tool brushes, skipped"},
    {"trigger_*", FH_IMPORT_VOLUME, .note = "trigger brushes, kept as volumes"},
    {"info_player_intermission", FH_IMPORT_MARKER},
    {"info_player_*", FH_IMPORT_SPAWN},
    {"*", FH_IMPORT_SOLID},
};

typedef struct converter {
    fh_import *import;
    const fh_map *map;
    const char *path;
    fh_error *error;
} converter;

static const entity_class *class_named(const converter *c, const char *name, const char *place) {
    fh_suggestion nearest = fh_suggest_for(name);
    bool is_ours = strncmp(name, "foothold_", strlen("foothold_")) == 0;
    const entity_class *found = classes;
    for (; fnmatch(found->pattern, name, FNM_CASEFOLD) != 0; found++) {
        if (is_ours) {
            fh_suggest(&nearest, found->pattern);
        }
    }
    if (is_ours && strcmp(found->pattern, "*") == 0) {
        fh_import_warn(c->import, place, "unknown class \"%s\"%s", name, nearest.hint);
    }
    return found;
}

/* Inside quoted text, a quote follows a backslash. Every other backslash stands for itself. */
static const char *unescaped(const converter *c, fh_map_text text) {
    char *bytes = fh_arena_take(&c->import->arena, text.length + 1, 1);
    size_t length = 0;
    for (size_t i = 0; bytes && i < text.length; i++) {
        i += text.start[i] == '\\' && i + 1 < text.length && text.start[i + 1] == '"';
        bytes[length++] = text.start[i];
    }
    return bytes ? fh_import_text(c->import, bytes, length, SIZE_MAX) : NULL;
}

static bool read_properties(const converter *c, const fh_map_entity *parsed,
                            fh_level_entity *entity) {
    const fh_map_pair *pairs = c->map->pairs.items;
    entity->properties =
        fh_arena_take(&c->import->arena, (size_t)parsed->pair_count, sizeof *entity->properties);
    for (int i = 0; entity->properties && i < parsed->pair_count; i++) {
        fh_map_pair pair = pairs[parsed->first_pair + i];
        fh_property property = {unescaped(c, pair.key), unescaped(c, pair.value)};
        if (!property.key || !property.value) {
            return fh_fail_memory(c->error);
        }
        property.is_used = strncmp(property.key, "_tb_", strlen("_tb_")) == 0;
        entity->properties[entity->property_count++] = property;
    }
    return entity->properties || fh_fail_memory(c->error);
}

/* An angle of 0 faces +X. The angles -1 and -2 mean up and down, and stay for the game to read. */
static bool read_placement(const converter *c, fh_level_entity *entity, bool is_player) {
    double origin[3] = {0};
    double angles[3] = {0, NAN, 0};
    bool is_place = entity->kind == FH_IMPORT_SPAWN || entity->kind == FH_IMPORT_MARKER ||
                    entity->kind == FH_IMPORT_HINGE || entity->kind == FH_IMPORT_BALL_JOINT;
    if ((is_place && !fh_property_numbers(entity, "origin", 3, origin, c->error)) ||
        ((is_place || entity->kind == FH_IMPORT_GUIDE || entity->kind == FH_IMPORT_BODY) &&
         (!fh_property_numbers(entity, "angles", 3, angles, c->error) ||
          !fh_property_numbers(entity, "angle", 1, &angles[1], c->error)))) {
        return false;
    }
    entity->position = fh_import_point(c->import, fh_dvec_of(origin));
    entity->position.y -= is_player ? PLAYER_ORIGIN * c->import->scale : 0;
    entity->has_yaw = !isnan(angles[1]);
    entity->yaw = (entity->has_yaw ? angles[1] : 0) - 90;
    for (int i = 0; i < entity->property_count; i++) {
        fh_property *property = &entity->properties[i];
        if (strcmp(property->key, "angle") == 0 && (angles[1] == -1 || angles[1] == -2)) {
            property->is_used = false;
        }
    }
    return true;
}

static bool add_aside(const converter *c, const fh_level_entity *owner, fh_import_kind kind,
                      const char *tag, const fh_welder *welder) {
    fh_level_entity *entity = fh_import_add_entity(c->import, c->error, "%s", owner->place);
    if (!entity) {
        return false;
    }
    entity->kind = kind;
    entity->tag = tag;
    if (tag && strcmp(tag, "ladder") == 0) {
        entity->does.action.kind = FH_ACTION_LADDER;
        entity->traits = FH_ACTS_AROUND;
    }
    return fh_import_add_piece(c->import, entity, welder, 0, 0, c->error);
}

/* The middle of an origin brush is the point that its entity turns about. */
static bool take_origin(const converter *c, fh_level_entity *entity, const fh_welder *welder) {
    fh_mesh mesh;
    if (!fh_welder_mesh(welder, &c->import->arena, &mesh, c->error)) {
        return false;
    }
    entity->position = fh_middle_of(mesh.bounds);
    entity->has_position = true;
    return fh_import_tally(c->import, "origin brushes, taken as pivots", 1, c->error);
}

static bool place_brush(const converter *c, fh_level_entity *entity, const entity_class *class,
                        const fh_map_brush *brush, const fh_welder *welder) {
    static const struct {
        unsigned traits;
        bool is_water, is_open;
        const char *volume_tag, *note;
    } meanings[] = {
        [FH_CONTENTS_NOTHING] = {0, false, true, NULL,
                                 "undrawn brushes that block nothing, skipped"},
        [FH_CONTENTS_EFFECT] = {FH_VISUAL_ONLY, .note = "effect brushes, kept as visual only"},
        [FH_CONTENTS_UNDRAWN] = {FH_COLLISION_ONLY,
                                 .note = "undrawn brushes, kept as collision only"},
        [FH_CONTENTS_SKY] = {FH_COLLISION_ONLY | FH_NO_MANTLE,
                             .note = "sky brushes, kept as collision only"},
        [FH_CONTENTS_MIST] = {FH_VISUAL_ONLY, .note = "mist brushes, kept as visual only"},
        [FH_CONTENTS_CLIP] = {FH_COLLISION_ONLY, .note = "clip brushes, kept as collision only"},
        [FH_CONTENTS_WATER] = {0, true, true, NULL, "liquid brushes, kept as water"},
        [FH_CONTENTS_SLIME] = {0, true, true, "slime", "liquid brushes, kept as water"},
        [FH_CONTENTS_LAVA] = {0, true, true, "lava", "liquid brushes, kept as water"},
        [FH_CONTENTS_TELEPORTER] = {FH_VISUAL_ONLY,
                                    .note = "teleporter surfaces, kept as visual only"},
        [FH_CONTENTS_TRIGGER] = {0, false, true, "trigger", "trigger brushes, kept as volumes"},
        [FH_CONTENTS_TOOL] = {0, false, true, NULL, "compiler tool brushes, skipped"},
    };
    fh_contents contents = fh_brush_contents(c->map, brush);
    if (contents == FH_CONTENTS_ORIGIN) {
        return take_origin(c, entity, welder);
    }
    contents = fh_entity_blocks(entity) ? contents : FH_CONTENTS_SOLID;
    const char *note = meanings[contents].note ? meanings[contents].note : class->note;
    const char *tag = meanings[contents].volume_tag;
    bool is_ladder = entity->kind == FH_IMPORT_SOLID && fh_brush_is_ladder(c->map, brush);
    unsigned traits = class->traits | meanings[contents].traits | (brush->rows ? 0U : FH_FILLED);
    return (!note || fh_import_tally(c->import, note, 1, c->error)) &&
           (!meanings[contents].is_water || add_aside(c, entity, FH_IMPORT_WATER, NULL, welder)) &&
           (!tag || add_aside(c, entity, FH_IMPORT_VOLUME, tag, welder)) &&
           (!is_ladder || add_aside(c, entity, FH_IMPORT_VOLUME, "ladder", welder)) &&
           (meanings[contents].is_open ||
            fh_import_add_piece(c->import, entity, welder, fh_brush_color(c->map, brush), traits,
                                c->error));
}

static bool add_brush(const converter *c, fh_level_entity *entity, const entity_class *class,
                      const fh_map_brush *brush) {
    fh_welder welder = {0};
    bool ok = fh_brush_triangulate(c->import, c->map, brush, &welder, c->error);
    if (ok && welder.indices.count == 0) {
        char place[256];
        (void)snprintf(place, sizeof place, "%.200s:%d", c->path, brush->line);
        fh_import_warn(c->import, place, "skipped a brush that encloses no space");
        ok = fh_import_tally(c->import, "brushes that enclose no space, skipped", 1, c->error);
    } else {
        ok = ok && place_brush(c, entity, class, brush, &welder);
    }
    fh_welder_free(&welder);
    if (!ok) {
        fh_error_prefix(c->error, "%s:%d", c->path, brush->line);
    }
    return ok;
}

static const char *short_text(const converter *c, fh_level_entity *entity, const char *key) {
    const char *text = fh_property_text(entity, key);
    return text ? fh_import_text(c->import, text, strlen(text), FH_MAX_LABEL_BYTES) : "";
}

static const entity_class *describe(const converter *c, const fh_map_entity *parsed,
                                    fh_level_entity *entity) {
    const char *class_name = short_text(c, entity, "classname");
    entity->name = short_text(c, entity, "targetname");
    if (!class_name || !entity->name) {
        (void)fh_fail_memory(c->error);
        return NULL;
    }
    const entity_class *class = class_named(c, class_name, entity->place);
    bool is_point = parsed->brush_count == 0;
    bool is_unknown = !class->is_plain && class->kind != FH_IMPORT_SPAWN;
    entity->kind = is_point && is_unknown ? FH_IMPORT_MARKER : class->kind;
    entity->does.action.kind = class->action;
    entity->tag = class->is_plain || !*class_name ? NULL : class_name;
    /* The world's keys are for the map compiler, and would be repeated on every brush. */
    for (int i = 0; strcmp(class->pattern, "worldspawn") == 0 && i < entity->property_count; i++) {
        entity->properties[i].is_used = true;
    }
    bool is_player = class->kind == FH_IMPORT_SPAWN && !class->is_plain;
    return read_placement(c, entity, is_player) ? class : NULL;
}

static fh_level_entity *add_entity(const converter *c, const fh_map_entity *parsed) {
    fh_level_entity *entity =
        fh_import_add_entity(c->import, c->error, "%.200s:%d", c->path, parsed->line);
    const entity_class *class =
        entity && read_properties(c, parsed, entity) ? describe(c, parsed, entity) : NULL;
    if (!class) {
        fh_error_prefix(c->error, "%s:%d", c->path, parsed->line);
        return NULL;
    }
    const fh_map_brush *brushes = c->map->brushes.items;
    for (int i = 0; i < parsed->brush_count; i++) {
        if (!add_brush(c, entity, class, &brushes[parsed->first_brush + i])) {
            return NULL;
        }
    }
    return entity;
}

static bool add_entities(const converter *c) {
    const fh_map_entity *parsed = c->map->entities.items;
    size_t count = (size_t)c->map->entities.count;
    fh_map_membership *members = fh_arena_take(&c->import->arena, count, sizeof *members);
    fh_level_entity **added = fh_arena_take(&c->import->arena, count, sizeof(fh_level_entity *));
    if (!members || !added) {
        return fh_fail_memory(c->error);
    }
    fh_error cause;
    bool ok = fh_map_find_groups(c->map, members, &cause) ||
              fh_fail(c->error, cause.status, "%s:%s", c->path, cause.message);
    for (size_t i = 0; ok && i < count; i++) {
        added[i] = members[i].is_omitted ? NULL : add_entity(c, &parsed[i]);
        ok = members[i].is_omitted
                 ? fh_import_tally(c->import, "entities of omitted layers, skipped", 1, c->error)
                 : added[i] != NULL;
    }
    for (size_t i = 0; ok && i < count; i++) {
        if (added[i] && members[i].group >= 0) {
            added[i]->parent = added[members[i].group];
        }
    }
    return ok;
}

bool fh_import_map(fh_import *import, const char *path, const char *text, size_t size,
                   fh_error *error) {
    import->scale = import->scale > 0 ? import->scale : 1.0 / UNITS_A_METRE;
    import->up = import->up != FH_UP_USUAL ? import->up : FH_UP_Z;
    fh_map map = {0};
    fh_error cause;
    bool ok = fh_map_parse(text, size, &map, &cause) ||
              fh_fail(error, cause.status, "%s:%s", path, cause.message);
    ok = ok && add_entities(&(converter){import, &map, path, error});
    fh_map_free(&map);
    return ok && fh_index_targets(import, error) && fh_read_quake_classes(import, error) &&
           fh_author_entities(import, error);
}
