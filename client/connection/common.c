#include "client/connection/common.h"

#include "shared/base/report.h"
#include "shared/level/cooked.h"
#include "shared/schema/rules.h"

#include <stdlib.h>

static bool fill(fh_client_common *common, fh_error *error) {
    common->rules = fh_rules_copy(common->given, error);
    common->workspace = common->rules ? fh_workspace_create(0, error) : NULL;
    if (!common->workspace) {
        return false;
    }
    fh_codecs_init(&common->codecs, common->rules);
    const size_t words = (size_t)common->codecs.coarse.layout.count;
    common->coarse = fh_allocate(FH_MAX_REMOTE_UPDATES * words * sizeof *common->coarse, error);
    for (size_t i = 0; common->coarse && i < FH_MAX_REMOTE_UPDATES; i++) {
        common->snapshot.updates[i].coarse = common->coarse + i * words;
    }
    return common->coarse != NULL;
}

fh_client_common *fh_client_common_open(const fh_rules *rules, fh_client_common *other,
                                        fh_error *error) {
    if (other && other->given == rules) {
        other->references++;
        return other;
    }
    fh_client_common *common = fh_allocate(sizeof *common, error);
    if (common) {
        common->references = 1;
        common->given = rules;
    }
    if (common && !fill(common, error)) {
        fh_client_common_close(common);
        return NULL;
    }
    return common;
}

void fh_client_common_close(fh_client_common *common) {
    if (common && --common->references == 0) {
        free(common->coarse);
        fh_body_set_free(&common->bodies);
        fh_workspace_destroy(common->workspace);
        fh_world_basis_release(common->worlds);
        fh_rules_destroy(common->rules);
        free(common);
    }
}

fh_world_basis *fh_client_common_level(fh_client_common *common, const uint8_t *bytes, size_t size,
                                       uint64_t hash, fh_error *error) {
    if (!common->worlds || common->level_hash != hash) {
        fh_world_basis_release(common->worlds);
        fh_level *level = fh_level_decode(bytes, size, error);
        common->worlds = level ? fh_world_basis_create(level, error) : NULL;
        common->level_hash = hash;
        fh_level_destroy(level);
    }
    return common->worlds ? fh_world_basis_retain(common->worlds) : NULL;
}
