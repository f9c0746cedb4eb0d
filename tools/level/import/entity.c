#include "tools/level/import/entity.h"

#include "shared/base/limits.h"

#include <cjson/cJSON.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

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
    *entity =
        (fh_level_entity){.place = kept, .name = "", .axes = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}};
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
    *piece = (fh_piece){.color = color, .traits = traits, .boundary = welder->boundary};
    *(entity->last_piece ? &entity->last_piece->next : &entity->pieces) = piece;
    entity->last_piece = piece;
    return fh_welder_mesh(welder, &import->arena, &piece->mesh, error);
}

fh_box fh_entity_bounds(const fh_level_entity *entity) {
    fh_box bounds = fh_box_empty();
    for (const fh_piece *piece = entity->pieces; piece; piece = piece->next) {
        bounds = fh_box_union(bounds, piece->mesh.bounds);
    }
    return bounds;
}

fh_dvec fh_entity_position(const fh_level_entity *entity) {
    fh_dvec at = entity->has_position || !entity->pieces ? entity->position
                                                         : fh_middle_of(fh_entity_bounds(entity));
    return (fh_dvec){round(at.x * FH_GRID) / FH_GRID, round(at.y * FH_GRID) / FH_GRID,
                     round(at.z * FH_GRID) / FH_GRID};
}

bool fh_entity_vertices(fh_import *import, const fh_level_entity *entity, fh_mesh *out,
                        fh_error *error) {
    *out = (fh_mesh){.bounds = fh_entity_bounds(entity)};
    for (const fh_piece *piece = entity->pieces; piece; piece = piece->next) {
        out->vertex_count += piece->mesh.vertex_count;
    }
    fh_point *next = fh_arena_take(&import->arena, (size_t)out->vertex_count, sizeof *next);
    out->vertices = next;
    for (const fh_piece *piece = entity->pieces; next && piece; piece = piece->next) {
        memcpy(next, piece->mesh.vertices, (size_t)piece->mesh.vertex_count * sizeof *next);
        next += piece->mesh.vertex_count;
    }
    return next || fh_fail_memory(error);
}

bool fh_entity_is_door(const fh_level_entity *entity) {
    return entity->pieces && (entity->kind == FH_IMPORT_DOOR || entity->kind == FH_IMPORT_BUTTON);
}

bool fh_entity_blocks(const fh_level_entity *entity) {
    return entity->kind == FH_IMPORT_SOLID || entity->kind == FH_IMPORT_PLATFORM ||
           entity->kind == FH_IMPORT_DOOR || entity->kind == FH_IMPORT_BUTTON;
}

bool fh_entity_is_region(const fh_level_entity *entity) {
    return entity->kind == FH_IMPORT_GUIDE || entity->kind == FH_IMPORT_WATER ||
           entity->kind == FH_IMPORT_VOLUME;
}

const char *fh_property_peek(const fh_level_entity *entity, const char *key) {
    for (int i = entity->property_count - 1; i >= 0; i--) {
        if (strcmp(entity->properties[i].key, key) == 0) {
            return *entity->properties[i].value ? entity->properties[i].value : NULL;
        }
    }
    return NULL;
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

bool fh_property_number(fh_level_entity *entity, const char *key, double min, double max,
                        double *out, fh_error *error) {
    return fh_property_numbers(entity, key, 1, out, error) &&
           fh_check_range(key, *out, min, max, error);
}

bool fh_property_vector(fh_level_entity *entity, const char *key, fh_dvec *out, fh_error *error) {
    double xyz[3] = {0};
    if (!fh_property_numbers(entity, key, 3, xyz, error)) {
        return false;
    }
    if (fh_property_peek(entity, key)) {
        *out = (fh_dvec){0};
        for (int i = 0; i < 3; i++) {
            *out = fh_dadd_scaled(*out, entity->axes[i], xyz[i]);
        }
    }
    return fh_check_range(key, fh_dlength(*out), 0, FH_WORLD_EXTENT, error);
}

/* What is mirrored turns the other way, so that a mirrored copy of a door makes a pair. */
bool fh_property_axis(fh_level_entity *entity, double out[3], fh_error *error) {
    const fh_dvec *axes = entity->axes;
    const char *text = fh_property_text(entity, "axis");
    const char *letter = text && !text[1] ? strchr("xyzXYZ", *text) : NULL;
    fh_dvec axis = axes[letter ? (*letter | ' ') - 'x' : 2];
    if (text && !letter &&
        !(fh_property_vector(entity, "axis", &axis, error) && fh_dlength(axis) > 0)) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "\"axis\" is \"%.60s\", but must be x, y, z or a direction", text);
    }
    bool is_mirrored = fh_ddot(axes[0], fh_dcross(axes[1], axes[2])) < 0;
    fh_dvec_store(fh_dscale(fh_dunit(axis), is_mirrored ? -1 : 1), out);
    return true;
}

bool fh_property_choice(fh_level_entity *entity, const char *key, const char *const *choices,
                        int *out, fh_error *error) {
    const char *text = fh_property_text(entity, key);
    char all[64] = "";
    for (int i = 0; text && choices[i]; i++) {
        if (strcasecmp(text, choices[i]) == 0) {
            *out = i;
            return true;
        }
        size_t used = strlen(all);
        (void)snprintf(all + used, sizeof all - used, "%s%s", i > 0 ? ", " : "", choices[i]);
    }
    return !text || fh_fail(error, FH_ERROR_INVALID, "\"%s\" is \"%.60s\", but must be one of %s",
                            key, text, all);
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
