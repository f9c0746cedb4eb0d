#include "tools/level/import/import.h"

#include "platform/cli/files.h"
#include "shared/base/limits.h"
#include "shared/base/utf8.h"

#include <cjson/cJSON.h>
#include <stdlib.h>
#include <string.h>

fh_dvec fh_import_point(const fh_import *import, fh_dvec point) {
    fh_dvec upright = import->up == FH_UP_Z ? (fh_dvec){point.x, point.z, -point.y} : point;
    return fh_dscale(upright, import->scale);
}

bool fh_import_tally(fh_import *import, const char *what, int count, fh_error *error) {
    fh_import_counts *tallies = import->tallies.items;
    for (int i = 0; i < import->tallies.count; i++) {
        if (strcmp(tallies[i].what, what) == 0) {
            tallies[i].count += count;
            return true;
        }
    }
    fh_import_counts first = {what, count};
    return count == 0 || fh_list_push(&import->tallies, &first, error);
}

bool fh_import_file(fh_import *import, const char *path, fh_error *error) {
    fh_editor_format format = fh_editor_format_of(path);
    if (format == FH_FORMAT_NONE) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "%s: only .obj, .gltf, .glb and .map files can be imported", path);
    }
    size_t size = 0;
    char *bytes = fh_read_file(path, FH_MAX_IMPORT_BYTES, &size, error);
    if (!bytes) {
        return false;
    }
    bool is_read = format == FH_FORMAT_MAP ? fh_import_map(import, path, bytes, size, error)
                                           : fh_import_model(import, path, bytes, size, error);
    free(bytes);
    return is_read && (import->solids.count > 0 ||
                       fh_fail(error, FH_ERROR_INVALID, "%s: it holds no solid geometry", path));
}

fh_level_def fh_import_level(const fh_import *import) {
    fh_level_def def = fh_level_defaults();
    def.solids = import->solids.items;
    def.solid_count = import->solids.count;
    def.guides = import->guides.items;
    def.guide_count = import->guides.count;
    def.water = import->water.items;
    def.water_count = import->water.count;
    def.volumes = import->volumes.items;
    def.volume_count = import->volumes.count;
    def.spawns = import->spawns.items;
    def.spawn_count = import->spawns.count;
    def.markers = import->markers.items;
    def.marker_count = import->markers.count;
    return def;
}

void fh_import_free(fh_import *import) {
    void *lists[] = {import->solids.items,  import->guides.items,  import->water.items,
                     import->volumes.items, import->spawns.items,  import->markers.items,
                     import->tallies.items, import->entities.items};
    for (int i = 0; i < FH_COUNT(lists); i++) {
        free(lists[i]);
    }
    fh_arena_free(&import->arena);
}

/* ---- Entities ---- */

/* Lists of numbers and of tags may be typed as text or come as JSON. */
#define SEPARATORS " \t,[]\""

fh_level_entity *fh_import_add_entity(fh_import *import, fh_error *error, const char *place, ...) {
    char text[sizeof error->message / 2];
    FH_PRINT_ARGUMENTS(text, place);
    fh_level_entity *entity = fh_arena_take(&import->arena, 1, sizeof *entity);
    const char *kept = fh_arena_text(&import->arena, text);
    if (!entity || !kept ||
        !fh_list_add(&import->entities, &entity, 1, sizeof(fh_level_entity *), error)) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    *entity = (fh_level_entity){.place = kept, .name = ""};
    return entity;
}

bool fh_import_add_piece(fh_import *import, fh_level_entity *entity, const fh_welder *welder,
                         uint32_t color, unsigned traits, fh_error *error) {
    if (!fh_import_tally(import, "triangles without an area, skipped", welder->degenerate_count,
                         error)) {
        return false;
    }
    if (welder->indices.count == 0) {
        return true;
    }
    import->triangle_count += welder->indices.count / 3;
    if (import->triangle_count > FH_MAX_TRIANGLES) {
        return fh_fail(error, FH_ERROR_LIMIT, "past the limit of %d triangles", FH_MAX_TRIANGLES);
    }
    fh_piece *piece = fh_arena_take(&import->arena, 1, sizeof *piece);
    if (!piece) {
        return fh_fail_memory(error);
    }
    *piece = (fh_piece){.color = color, .traits = traits};
    *(entity->last_piece ? &entity->last_piece->next : &entity->pieces) = piece;
    entity->last_piece = piece;
    return fh_welder_mesh(welder, &import->arena, &piece->mesh, error);
}

const char *fh_import_text(fh_import *import, const char *text, size_t length, size_t limit) {
    char *copy = fh_arena_take(&import->arena, 2 * length + 1, 1);
    if (!copy) {
        return NULL;
    }
    memcpy(copy, text, length);
    if (!fh_is_utf8(copy)) {
        unsigned char *out = (unsigned char *)copy;
        for (size_t i = 0; i < length; i++) {
            unsigned char latin = (unsigned char)text[i];
            if (latin >= 0x80) {
                *out++ = (unsigned char)(0xC0 | latin >> 6);
            }
            *out++ = latin >= 0x80 ? latin & 0xBF : latin;
        }
    }
    if (strlen(copy) > limit) {
        while ((copy[limit] & 0xC0) == 0x80) {
            limit--;
        }
        copy[limit] = '\0';
    }
    return copy;
}

const char *fh_property_text(fh_level_entity *entity, const char *key) {
    const char *value = NULL;
    for (int i = 0; i < entity->property_count; i++) {
        if (strcmp(entity->properties[i].key, key) == 0) {
            entity->properties[i].is_used = true;
            value = entity->properties[i].value;
        }
    }
    return value && *value ? value : NULL;
}

bool fh_property_numbers(fh_level_entity *entity, const char *key, int count, double *out,
                         fh_error *error) {
    const char *text = fh_property_text(entity, key);
    if (!text) {
        return true;
    }
    const char *at = text + strspn(text, SEPARATORS);
    bool is_valid = true;
    for (int i = 0; i < count && is_valid; i++) {
        char *end = NULL;
        out[i] = strtod(at, &end);
        is_valid = end > at && isfinite(out[i]);
        at = end + strspn(end, SEPARATORS);
    }
    return (is_valid && !*at) ||
           fh_fail(error, FH_ERROR_INVALID, "\"%s\" is \"%.60s\", but must be %d number%s", key,
                   text, count, count == 1 ? "" : "s");
}

bool fh_property_flag(fh_level_entity *entity, const char *key, bool *out, fh_error *error) {
    static const char *const spellings[] = {"0", "1", "false", "true", "False", "True"};
    const char *text = fh_property_text(entity, key);
    for (int i = 0; text && i < FH_COUNT(spellings); i++) {
        if (strcmp(text, spellings[i]) == 0) {
            *out = i % 2;
            return true;
        }
    }
    return !text || fh_fail(error, FH_ERROR_INVALID,
                            "\"%s\" is \"%.60s\", but must be 0, 1, true or false", key, text);
}

static bool read_tags(fh_import *import, fh_level_entity *entity, fh_label *label,
                      fh_error *error) {
    const char *tags[FH_MAX_LABEL_TAGS] = {entity->tag};
    int count = entity->tag != NULL;
    const char *at = fh_property_text(entity, "tags");
    while (at && at[strspn(at, SEPARATORS)]) {
        at += strspn(at, SEPARATORS);
        size_t length = strcspn(at, SEPARATORS);
        if (count == FH_MAX_LABEL_TAGS) {
            return fh_fail(error, FH_ERROR_LIMIT, "past the limit of %d tags", FH_MAX_LABEL_TAGS);
        }
        tags[count] = fh_import_text(import, at, length, FH_MAX_LABEL_BYTES);
        if (!tags[count++]) {
            return fh_fail_memory(error);
        }
        at += length;
    }
    label->tags = fh_arena_copy(&import->arena, tags, (size_t)count, sizeof *tags);
    label->tag_count = count;
    return label->tags || fh_fail_memory(error);
}

bool fh_import_label(fh_import *import, fh_level_entity *entity, fh_label *label, fh_error *error) {
    *label = (fh_label){.name = entity->name};
    if (!read_tags(import, entity, label, error)) {
        return false;
    }
    cJSON *object = cJSON_CreateObject();
    bool is_whole = object != NULL;
    for (int i = 0; is_whole && i < entity->property_count; i++) {
        const fh_property *property = &entity->properties[i];
        if (!property->is_used) {
            cJSON_DeleteItemFromObjectCaseSensitive(object, property->key);
            is_whole = property->is_json
                           ? cJSON_AddRawToObject(object, property->key, property->value)
                           : cJSON_AddStringToObject(object, property->key, property->value);
        }
    }
    char *text = is_whole ? cJSON_PrintUnformatted(object) : NULL;
    label->properties = text ? fh_arena_text(&import->arena, object->child ? text : "") : NULL;
    cJSON_free(text);
    cJSON_Delete(object);
    return label->properties || fh_fail_memory(error);
}
