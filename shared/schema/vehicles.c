#include "shared/schema/vehicles.h"

#include "shared/base/report.h"
#include "shared/base/suggest.h"
#include "shared/schema/registry.h"

#include <string.h>

const fh_vehicle *fh_find_vehicle(const fh_rules *rules, const char *name) {
    for (int i = 0; i < rules->kind_count[FH_KIND_VEHICLE]; i++) {
        const fh_part *part = fh_part_at(rules, FH_KIND_VEHICLE, i);
        if (strcmp(part->name, name) == 0) {
            return part->def;
        }
    }
    return NULL;
}

bool fh_check_vehicle(const fh_rules *rules, const char *name, fh_error *error) {
    if (!name[0] || fh_find_vehicle(rules, name)) {
        return true;
    }
    fh_suggestion suggestion = fh_suggest_for(name);
    for (int i = 0; i < rules->kind_count[FH_KIND_VEHICLE]; i++) {
        fh_suggest(&suggestion, fh_part_at(rules, FH_KIND_VEHICLE, i)->name);
    }
    return fh_fail(error, FH_ERROR_NOT_FOUND, "drive: there is no vehicle \"%.40s\"%s", name,
                   suggestion.hint);
}
