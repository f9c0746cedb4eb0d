/* What never changes in a client, and its scratch memory, which holds nothing between two calls.
 * A client normally has its own. Those of a soak have one between them, since they are on one
 * thread and have the same rules. */
#ifndef FH_CLIENT_COMMON_H
#define FH_CLIENT_COMMON_H

#include "proto/message/control.h"
#include "proto/message/inputs.h"
#include "proto/message/snapshot.h"
#include "proto/session/session.h"
#include "shared/sim/bodies.h"

typedef struct fh_client_common {
    int references;
    const fh_rules *given; /* only to compare with: what `rules` is a copy of */
    fh_rules *rules;
    fh_codecs codecs;

    /* Of the level that was last downloaded; NULL before that. */
    fh_world_basis *worlds;
    uint64_t level_hash;

    fh_workspace *workspace;
    fh_body_set bodies; /* empty: it only lends its stepper */
    fh_snapshot snapshot;
    int32_t *coarse; /* of its updates */
    fh_inputs inputs;
    uint8_t opened[FH_MAX_RELIABLE_BYTES];
} fh_client_common;

/* A reference to `other`, if that is not NULL and was made from these rules; else a new one. */
fh_client_common *fh_client_common_open(const fh_rules *rules, fh_client_common *other,
                                        fh_error *error);
/* NULL is fine. */
void fh_client_common_close(fh_client_common *common);
/* A reference to what the worlds of a level have in common, given the level's bytes and their
 * hash. NULL if they are no level. */
fh_world_basis *fh_client_common_level(fh_client_common *common, const uint8_t *bytes, size_t size,
                                       uint64_t hash, fh_error *error);

#endif
