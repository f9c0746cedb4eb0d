/* What assimp hands over from an FBX file as metadata: its unit, its axes and custom properties. */
#include "shared/base/limits.h"
#include "tools/level/import/model_source.h"

#include <assimp/scene.h>
#include <ctype.h>
#include <string.h>

#define CENTIMETRE 0.01

static bool number_in(const struct aiMetadataEntry *entry, double *out) {
    switch (entry->mType) {
    case AI_BOOL:
        *out = *(const unsigned char *)entry->mData != 0;
        return true;
    case AI_INT32:
        *out = *(const int32_t *)entry->mData;
        return true;
    case AI_FLOAT:
        *out = *(const float *)entry->mData;
        return isfinite(*out);
    case AI_DOUBLE:
        *out = *(const double *)entry->mData;
        return isfinite(*out);
    default:
        return false;
    }
}

static double number_named(const struct aiMetadata *data, const char *key, double fallback) {
    for (unsigned i = 0; data && i < data->mNumProperties; i++) {
        double value = 0;
        if (strcmp(data->mKeys[i].data, key) == 0 && number_in(&data->mValues[i], &value)) {
            return value;
        }
    }
    return fallback;
}

fh_transform fh_fbx_frame(const fh_model *model, fh_import *import) {
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    const struct aiMetadata *data = model->scene->mMetaData;
    double unit = CENTIMETRE * number_named(data, "UnitScaleFactor", 1);
    if (import->scale <= 0) {
        import->scale = unit > 0 ? unit : CENTIMETRE;
    }
    fh_transform frame = {0};
    for (int i = 0; i < 3; i++) {
        int axis = (int)fmin(fmax(number_named(data, keys[i][0], i), 0), 2);
        double sign = number_named(data, keys[i][1], 1) < 0 ? -1 : 1;
        frame.axes[axis] = fh_dscale(fh_world_transform.axes[i], sign);
    }
    bool is_whole = fh_ddot(frame.axes[0], fh_dcross(frame.axes[1], frame.axes[2])) != 0;
    return is_whole && import->up == FH_UP_USUAL ? frame : fh_world_transform;
}

bool fh_fbx_is_empty(const struct aiNode *node) {
    return number_named(node->mMetaData, "IsNull", 0) != 0;
}

/* As text or as JSON. NULL for a type that no editor lets a designer set. */
static const char *value_in(const struct aiMetadataEntry *entry, char *buffer, size_t size) {
    double number = 0;
    if (entry->mType == AI_AISTRING) {
        return ((const struct aiString *)entry->mData)->data;
    }
    if (number_in(entry, &number)) {
        (void)snprintf(buffer, size, entry->mType == AI_FLOAT ? "%.7g" : "%.15g", number);
        return buffer;
    }
    const struct aiVector3D *v = entry->mData;
    if (entry->mType == AI_AIVECTOR3D && isfinite(v->x + v->y + v->z)) {
        (void)snprintf(buffer, size, "[%.7g,%.7g,%.7g]", v->x, v->y, v->z);
        return buffer;
    }
    return NULL;
}

/* Assimp mixes the designer's properties with the format's own, which start with a capital. */
bool fh_fbx_properties(fh_import *import, const struct aiNode *node, fh_level_entity *entity,
                       fh_error *error) {
    const struct aiMetadata *data = node->mMetaData;
    unsigned count = data ? data->mNumProperties : 0;
    entity->properties = fh_arena_take(&import->arena, count, sizeof *entity->properties);
    for (unsigned i = 0; entity->properties && i < count; i++) {
        char buffer[64];
        const char *key = data->mKeys[i].data;
        const char *value = value_in(&data->mValues[i], buffer, sizeof buffer);
        if (!value || isupper((unsigned char)*key) || strcmp(key, "currentUVSet") == 0) {
            continue;
        }
        if (entity->property_count == FH_MAX_NODE_PROPERTIES) {
            return fh_fail(error, FH_ERROR_LIMIT, "past the limit of %d custom properties",
                           FH_MAX_NODE_PROPERTIES);
        }
        fh_property property = {fh_import_text(import, key, strlen(key), SIZE_MAX),
                                fh_import_text(import, value, strlen(value), SIZE_MAX),
                                value == buffer};
        if (!property.key || !property.value) {
            return fh_fail_memory(error);
        }
        entity->properties[entity->property_count++] = property;
    }
    return entity->properties || fh_fail_memory(error);
}
