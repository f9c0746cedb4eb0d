/* What a game may do to pawns and players. */
#include "server/server.h"

#include "server/prefetch.h"
#include "shared/base/report.h"
#include "shared/mover/presence.h"

#include <string.h>

fh_pawn_id fh_server_spawn(fh_server *server, const char *name, fh_point position, float yaw,
                           fh_error *error) {
    fh_match *match = &server->match;
    if (name && strlen(name) > FH_MAX_PLAYER_NAME_BYTES) {
        return fh_fail(error, FH_ERROR_LIMIT, "a pawn's name has %d bytes at most",
                       FH_MAX_PLAYER_NAME_BYTES);
    }
    if (!isfinite(yaw)) {
        return fh_fail(error, FH_ERROR_INVALID, "the yaw is not finite");
    }
    if (match->npc_count == match->def.max_npcs) {
        return fh_fail(error, FH_ERROR_LIMIT, "max_npcs allows only %d pawns without a player",
                       match->def.max_npcs);
    }
    fh_place place = {.position = position, .yaw = yaw};
    const fh_match_pawn *added = fh_match_add(match, name ? name : "", NULL, place, error);
    return added ? added->sim.id : 0;
}

bool fh_server_kick(fh_server *server, fh_pawn_id pawn, fh_reason reason, fh_error *error) {
    return fh_server_kick_with_detail(server, pawn, reason, NULL, error);
}

bool fh_server_kick_with_detail(fh_server *server, fh_pawn_id pawn, fh_reason reason,
                                const char *detail, fh_error *error) {
    if (!fh_reason_from_wire((uint32_t)reason, FH_REASON_NONE) || fh_reason_keeps_pawn(reason)) {
        return fh_fail(error, FH_ERROR_INVALID, "\"%s\" is no reason to kick a player",
                       fh_reason_name(reason));
    }
    fh_match_pawn *found = fh_match_find(&server->match, pawn, error);
    if (!found) {
        return false;
    }
    /* The game is called back, and must be able to do only what it can during an update. */
    bool was_updating = server->is_updating;
    server->is_updating = true;
    if (!found->player) {
        fh_match_remove(&server->match, found);
    } else if (found->player->connection) {
        fh_connection_explain(found->player->connection, reason, detail);
        fh_connection_close(&server->listener, found->player->connection, reason);
    } else {
        fh_player_leave(&server->match, found->player, reason);
    }
    server->is_updating = was_updating;
    if (!was_updating) {
        fh_sim_sweep(&server->match.sim);
    }
    return true;
}

bool fh_server_remove(fh_server *server, fh_pawn_id pawn, fh_error *error) {
    return fh_server_kick(server, pawn, FH_REASON_KICKED, error);
}

bool fh_server_hide(fh_server *server, fh_pawn_id pawn, fh_pawn_id from, bool hidden,
                    fh_error *error) {
    const fh_match *match = &server->match;
    const fh_player *player =
        fh_match_find(match, pawn, error) ? fh_player_find(match, from, error) : NULL;
    if (!player) {
        return false;
    }
    if (pawn == from) {
        return fh_fail(error, FH_ERROR_INVALID, "a pawn cannot be hidden from its own player");
    }
    fh_viewer *viewer = fh_viewer_of(&server->snapshots, player->pawn);
    return fh_relevancy_hide(&viewer->relevancy, match, pawn, hidden) || fh_fail_memory(error);
}

/* ---- Input and orders ---- */

bool fh_server_input_block(fh_server *server, fh_pawn_id pawn, const fh_block *block,
                           const void *data, fh_error *error) {
    fh_prefetch_for_game_input(&server->match, pawn);
    const fh_match_pawn *found = fh_match_find(&server->match, pawn, error);
    if (found && found->player) {
        return fh_fail(error, FH_ERROR_INVALID, "pawn %u takes its input from a player", pawn);
    }
    return found && fh_accumulator_add(found->input, server->match.rules, block, data, error);
}

bool fh_server_input(fh_server *server, fh_pawn_id pawn, const fh_input *input, fh_error *error) {
    return fh_server_input_block(server, pawn, &fh_input_block, input, error);
}

fh_handle fh_server_order(fh_server *server, fh_pawn_id pawn, fh_tick tick, const fh_order *order,
                          fh_error *error) {
    fh_match_pawn *found = fh_match_find(&server->match, pawn, error);
    return found ? fh_schedule_add(&found->schedule, server->match.level.world, &found->sim.state,
                                   tick, order, error)
                 : 0;
}

fh_tick fh_server_safe_tick(const fh_server *server, fh_pawn_id pawn) {
    const fh_match *match = &server->match;
    int longest = 0;
    for (int i = 0; i < match->sim.pawns.count; i++) {
        const fh_match_pawn *each = fh_match_pawn_at(match, i);
        if (each->player && (pawn == 0 || pawn == each->sim.id)) {
            int ticks = fh_viewer_notice_ticks(fh_viewer_of(&server->snapshots, each));
            longest = ticks > longest ? ticks : longest;
        }
    }
    return match->tick + (fh_tick)longest;
}

bool fh_server_target(fh_server *server, fh_pawn_id pawn, const fh_point *target, fh_error *error) {
    fh_match_pawn *found = fh_match_find(&server->match, pawn, error);
    if (found) {
        fh_schedule_target(&found->schedule, target);
    }
    return found != NULL;
}

static bool order_presence(fh_server *server, fh_pawn_id pawn, fh_tick tick, fh_presence_order data,
                           fh_error *error) {
    if (!fh_server_order(server, pawn, tick, &(fh_order){&fh_effect_presence, .data = &data},
                         error)) {
        return false;
    }
    /* A newcomer pushes nobody at a spawn that it will never have stood on. */
    fh_core_state *core = &fh_match_find(&server->match, pawn, NULL)->sim.state.core;
    if (core->age == FH_AGE_NEW && tick <= server->match.tick) {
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
    return (follow == 0 || fh_match_find(&server->match, follow, error)) &&
           order_presence(server, pawn, tick, data, error);
}

/* ---- Looking at them ---- */

int fh_server_view(const fh_server *server, fh_pawn *pawns, int capacity) {
    const fh_match *match = &server->match;
    int count = 0;
    for (int i = 0; i < match->sim.pawns.count && count < capacity; i++) {
        const fh_sim_pawn *each = fh_sim_pawn_at(&match->sim, i);
        if (!each->is_removed) {
            pawns[count++] = fh_sim_view(match->level.world, each, &each->state);
        }
    }
    return count;
}

bool fh_server_pawn(const fh_server *server, fh_pawn_id id, fh_pawn *pawn) {
    const fh_match_pawn *found = fh_match_find(&server->match, id, NULL);
    if (found) {
        *pawn = fh_sim_view(server->match.level.world, &found->sim, &found->sim.state);
    }
    return found != NULL;
}
