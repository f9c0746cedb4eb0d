/* Who is in play, and who is told of whom. */
#include "shared/mover/presence.h"

#include "server/game/internal.h"
#include "shared/base/report.h"

#include <stdlib.h>

static bool order_presence(fh_server *server, fh_pawn_id pawn, fh_tick tick, fh_presence_order data,
                           fh_error *error) {
    if (!fh_server_order(server, pawn, tick, &(fh_order){&fh_effect_presence, .data = &data},
                         error)) {
        return false;
    }
    /* A newcomer pushes nobody at a spawn that it will never have stood on. */
    fh_core_state *core = &fh_match_pawn_find(server, pawn, NULL)->state.core;
    if (core->age == FH_AGE_NEW && tick <= server->tick) {
        core->collides = false;
    }
    return true;
}

bool fh_server_respawn(fh_server *server, fh_pawn_id pawn, fh_tick tick, fh_point position,
                       float yaw, fh_error *error) {
    return order_presence(server, pawn, tick, (fh_presence_order){position, yaw}, error);
}

bool fh_server_spectate(fh_server *server, fh_pawn_id pawn, fh_tick tick, fh_pawn_id follow,
                        fh_error *error) {
    fh_presence_order data = {.watching = (int32_t)(follow ? follow : pawn)};
    return (follow == 0 || fh_match_pawn_find(server, follow, error)) &&
           order_presence(server, pawn, tick, data, error);
}

bool fh_server_hide(fh_server *server, fh_pawn_id pawn, fh_pawn_id from, bool hidden,
                    fh_error *error) {
    fh_match_pawn *viewer =
        fh_match_pawn_find(server, pawn, error) ? fh_find_player(server, from, error) : NULL;
    if (!viewer) {
        return false;
    }
    if (pawn == from) {
        return fh_fail(error, FH_ERROR_INVALID, "a pawn cannot be hidden from its own player");
    }
    fh_extras *extras = fh_extras_of(viewer);
    if (extras && !extras->hidden) {
        extras->hidden = calloc((size_t)server->slot_count, sizeof *extras->hidden);
    }
    if (!extras || !extras->hidden) {
        return fh_fail_memory(error);
    }
    extras->hidden[fh_slot_of(pawn)] = hidden ? pawn : 0;
    return true;
}

const fh_pawn_id *fh_game_hidden(const fh_match_pawn *viewer) {
    return viewer->extras ? viewer->extras->hidden : NULL;
}

fh_point fh_game_viewpoint(const fh_server *server, const fh_match_pawn *viewer) {
    fh_pawn_id watching = (fh_pawn_id)viewer->state.core.watching;
    const fh_match_pawn *followed = watching ? fh_match_pawn_find(server, watching, NULL) : NULL;
    return (followed ? followed : viewer)->state.core.position;
}
