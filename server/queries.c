/* Finding pawns: by a capsule, by a volume, and along a way. */
#include "server/server.h"
#include "shared/collision/region.h"
#include "shared/math/round.h"
#include "shared/sim/cast.h"

#include <string.h>

static fh_capsule capsule_of(const fh_match_pawn *pawn) {
    const fh_core_state *core = &pawn->sim.state.core;
    return (fh_capsule){core->position, (float)fh_metres(core->radius),
                        (float)fh_metres(core->height)};
}

int fh_server_overlap(const fh_server *server, fh_capsule capsule, fh_pawn_id *pawns,
                      int capacity) {
    int count = 0;
    for (int i = 0; i < server->match.sim.pawns.count && count < capacity; i++) {
        const fh_match_pawn *pawn = fh_match_pawn_at(&server->match, i);
        if (fh_is_in_play(pawn) && fh_capsules_touch(capsule_of(pawn), capsule)) {
            pawns[count++] = pawn->sim.id;
        }
    }
    return count;
}

static bool is_among(const fh_pawn_id *pawns, int count, fh_pawn_id pawn) {
    while (count > 0 && pawns[count - 1] != pawn) {
        count--;
    }
    return count > 0;
}

int fh_server_pawns_in(const fh_server *server, const char *volume, fh_pawn_id *pawns,
                       int capacity) {
    const fh_cooked *cooked = fh_level_cooked(fh_world_level(server->match.level.world));
    int count = 0;
    for (int v = 0; volume && v < cooked->volume_count; v++) {
        const fh_volume *own = &cooked->volumes[v];
        bool is_meant =
            strcmp(own->label.name, volume) == 0 || fh_label_has_tag(&own->label, volume);
        for (int i = 0; is_meant && i < server->match.sim.pawns.count && count < capacity; i++) {
            const fh_match_pawn *pawn = fh_match_pawn_at(&server->match, i);
            if (fh_is_in_play(pawn) && fh_region_touches(&own->region, capsule_of(pawn)) &&
                !is_among(pawns, count, pawn->sim.id)) {
                pawns[count++] = pawn->sim.id;
            }
        }
    }
    return count;
}

bool fh_server_aim(const fh_server *server, fh_pawn_id pawn, fh_tick tick, fh_aim *aim,
                   fh_error *error) {
    const fh_match_pawn *found = fh_match_find(&server->match, pawn, error);
    if (found) {
        *aim = fh_lag_compensation_aim(&server->rewind, found, tick);
    }
    return found != NULL;
}

bool fh_server_cast(const fh_server *server, const fh_cast *cast, fh_cast_hit *hit) {
    fh_cast_search search;
    if (!fh_cast_begin(&search, server->match.level.world, cast)) {
        return false;
    }
    for (int i = 0; i < server->match.sim.pawns.count; i++) {
        const fh_match_pawn *pawn = fh_match_pawn_at(&server->match, i);
        fh_capsule body = capsule_of(pawn);
        if (fh_is_in_play(pawn) &&
            (!cast->aim || fh_lag_compensation_locate(&server->rewind, cast->aim, pawn, &body))) {
            fh_cast_try_pawn(&search, pawn->sim.id, body);
        }
    }
    return fh_cast_end(&search, hit);
}
