#include "tools/level/import/quake.h"

#include "tools/level/import/doors.h"
#include "tools/level/import/targets.h"

#include <fnmatch.h>
#include <stdlib.h>

#define RADIANS (M_PI / 180)
#define LARGEST_NUMBER 1e9

bool fh_is_class(const fh_level_entity *entity, const char *pattern) {
    return entity->tag && fnmatch(pattern, entity->tag, FNM_CASEFOLD) == 0;
}

static double next_number(const char **text) {
    char *end = NULL;
    double value = strtod(*text, &end);
    *text = end;
    return isnan(value) ? 0 : fmin(fmax(value, -LARGEST_NUMBER), LARGEST_NUMBER);
}

double fh_quake_number(const fh_level_entity *entity, const char *key, double usual) {
    const char *text = fh_property_peek(entity, key);
    double value = text ? next_number(&text) : 0;
    return value != 0 ? value : usual;
}

bool fh_quake_flag(const fh_level_entity *entity, unsigned bit) {
    return (unsigned)fabs(fh_quake_number(entity, "spawnflags", 0)) & bit;
}

fh_dvec fh_quake_axis(const fh_import *import, fh_dvec direction) {
    return fh_dunit(fh_import_point(import, direction));
}

fh_dvec fh_quake_direction(const fh_import *import, const fh_level_entity *entity) {
    const char *angles = fh_property_peek(entity, "angles");
    double pitch = angles ? next_number(&angles) : 0;
    double yaw = angles ? next_number(&angles) : 0;
    yaw = pitch == 0 && yaw == 0 ? fh_quake_number(entity, "angle", 0) : yaw;
    if (pitch == 0 && (yaw == -1 || yaw == -2)) {
        return fh_quake_axis(import, (fh_dvec){0, 0, yaw == -1 ? 1 : -1});
    }
    double level = cos(pitch * RADIANS);
    return fh_quake_axis(import, (fh_dvec){level * cos(yaw * RADIANS), level * sin(yaw * RADIANS),
                                           -sin(pitch * RADIANS)});
}

fh_level_entity *fh_quake_target(fh_import *import, const fh_level_entity *entity) {
    const char *name = fh_property_peek(entity, "target");
    fh_targets found = name ? fh_targets_named(import, entity, name) : (fh_targets){0};
    if (name && found.count != 1) {
        fh_import_warn(import, entity->place, "%s is named \"%.60s\", its target",
                       found.count == 0 ? "nothing" : "more than one thing", name);
    }
    return found.count > 0 ? found.items[0].entity : NULL;
}

bool fh_read_quake_classes(fh_import *import, fh_error *error) {
    fh_level_entity *const *entities = import->entities.items;
    for (int i = 0; i < import->entities.count; i++) {
        if (entities[i]->pieces && !fh_read_quake_mover(import, entities[i], error)) {
            fh_error_prefix(error, "%s", entities[i]->place);
            return false;
        }
    }
    return fh_check_mechanism_count(import, error) && fh_read_quake_triggers(import, error);
}
