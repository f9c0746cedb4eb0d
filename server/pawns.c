#include "server/internal.h"

#include "server/game/hooks.h"

#include "shared/base/hash.h"
#include "shared/base/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

fh_match_pawn *fh_match_pawn_find(const fh_server *server, fh_pawn_id pawn, fh_error *error) {
    int slot = fh_slot_of(pawn);
    fh_match_pawn *server_pawn =
        slot >= 0 && slot < server->slot_count ? server->slots[slot] : NULL;
    if (!server_pawn || server_pawn->id != pawn || server_pawn->removed) {
        fh_error_set(error, FH_ERROR_NOT_FOUND, "there is no pawn %u", pawn);
        return NULL;
    }
    return server_pawn;
}

fh_place fh_next_spawn(fh_server *server) {
    return fh_world_spawn(server->level.world, server->spawns_used++);
}

void fh_match_pawn_restart(fh_server *server, fh_match_pawn *server_pawn, fh_place place) {
    fh_random random = fh_random_from(server->def.seed, server_pawn->id);
    fh_state_spawn(server->level.world, server_pawn->id, place.position, place.yaw,
                   (uint32_t)fh_random_next(&random), &server_pawn->state);
    FH_PROBE(server, spawned, server_pawn->id, server_pawn->name, &server_pawn->state);
    server_pawn->command = (fh_command){0};
    server_pawn->schedule = (fh_schedule){0};
    server_pawn->event_count = 0;
    if (server_pawn->player) {
        fh_input_buffer_clear(&server_pawn->player->input_buffer);
        server_pawn->player->input_buffer.held = server_pawn->command;
    } else {
        fh_accumulator_resume(server_pawn->accumulator, server->rules, &server_pawn->state);
    }
}

static void free_pawn(fh_server *server, fh_match_pawn *server_pawn) {
    fh_player_free(server, server_pawn->player);
    fh_game_free_pawn(server_pawn);
    free(server_pawn->accumulator);
    free(server_pawn->exact);
    free(server_pawn);
}

static fh_match_pawn *new_pawn(fh_server *server, fh_player *player) {
    fh_match_pawn *server_pawn = calloc(1, sizeof *server_pawn);
    if (!server_pawn) {
        fh_player_free(server, player);
        return NULL;
    }
    size_t snapshots = (size_t)server->baseline_window;
    server_pawn->player = player;
    server_pawn->accumulator = player ? NULL : calloc(1, sizeof *server_pawn->accumulator);
    server_pawn->exact = calloc(snapshots, fh_delta_bytes(&server->codecs.state));
    if (!server_pawn->exact || (!player && !server_pawn->accumulator)) {
        free_pawn(server, server_pawn);
        return NULL;
    }
    return server_pawn;
}

fh_match_pawn *fh_match_pawn_add(fh_server *server, const char *name, fh_player *player,
                                 fh_place place, fh_error *error) {
    if (server->pawn_count == server->slot_count) {
        fh_player_free(server, player);
        fh_error_set(error, FH_ERROR_LIMIT, "the server holds %d pawns at most",
                     server->slot_count);
        return NULL;
    }
    fh_match_pawn *server_pawn = new_pawn(server, player);
    if (!server_pawn) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    uint32_t slot = 0;
    while (server->slots[slot]) {
        slot++;
    }
    server_pawn->id = (server->slot_uses[slot]++ << FH_SLOT_BITS & INT32_MAX) | (slot + 1);
    (void)snprintf(server_pawn->name, sizeof server_pawn->name, "%s", name);
    fh_make_printable(server_pawn->name);
    server->slots[slot] = server_pawn;
    server->server_pawns[server->pawn_count++] = server_pawn;
    if (player) {
        player->server_pawn = server_pawn;
        server->player_count++;
    } else {
        server->npc_count++;
    }
    fh_match_pawn_restart(server, server_pawn, place);
    return server_pawn;
}

void fh_match_pawn_remove(fh_server *server, fh_match_pawn *server_pawn) {
    if (server_pawn->removed) {
        return;
    }
    server_pawn->removed = true;
    *(server_pawn->player ? &server->player_count : &server->npc_count) -= 1;
    fh_world_forget_pawn(server->level.world, server_pawn->id);
    FH_PROBE(server, removed, server_pawn->id);
}

void fh_match_pawns_sweep(fh_server *server) {
    if (server->pawn_count == server->player_count + server->npc_count) {
        return;
    }
    int kept = 0;
    for (int i = 0; i < server->pawn_count; i++) {
        fh_match_pawn *server_pawn = server->server_pawns[i];
        if (server_pawn->removed) {
            server->slots[fh_slot_of(server_pawn->id)] = NULL;
            free_pawn(server, server_pawn);
        } else {
            server->server_pawns[kept++] = server_pawn;
        }
    }
    server->pawn_count = kept;
}

fh_pawn_id fh_server_spawn(fh_server *server, const char *name, fh_point position, float yaw,
                           fh_error *error) {
    if (name && strlen(name) > FH_MAX_PLAYER_NAME_BYTES) {
        return fh_fail(error, FH_ERROR_LIMIT, "a pawn's name has %d bytes at most",
                       FH_MAX_PLAYER_NAME_BYTES);
    }
    if (!isfinite(yaw)) {
        return fh_fail(error, FH_ERROR_INVALID, "the yaw is not finite");
    }
    if (server->npc_count == server->def.max_npcs) {
        return fh_fail(error, FH_ERROR_LIMIT, "max_npcs allows only %d pawns without a player",
                       server->def.max_npcs);
    }
    fh_place place = {.position = position, .yaw = yaw};
    const fh_match_pawn *server_pawn =
        fh_match_pawn_add(server, name ? name : "", NULL, place, error);
    return server_pawn ? server_pawn->id : 0;
}

bool fh_server_remove(fh_server *server, fh_pawn_id pawn, fh_error *error) {
    return fh_server_kick(server, pawn, FH_REASON_KICKED, error);
}

bool fh_server_input_block(fh_server *server, fh_pawn_id pawn, const fh_block *block,
                           const void *data, fh_error *error) {
    fh_match_pawn *server_pawn = fh_match_pawn_find(server, pawn, error);
    if (server_pawn && server_pawn->player) {
        return fh_fail(error, FH_ERROR_INVALID, "pawn %u takes its input from a player", pawn);
    }
    return server_pawn &&
           fh_accumulator_add(server_pawn->accumulator, server->rules, block, data, error);
}

bool fh_server_input(fh_server *server, fh_pawn_id pawn, const fh_input *input, fh_error *error) {
    return fh_server_input_block(server, pawn, &fh_input_block, input, error);
}

fh_handle fh_server_order(fh_server *server, fh_pawn_id pawn, fh_tick tick, const fh_order *order,
                          fh_error *error) {
    fh_match_pawn *server_pawn = fh_match_pawn_find(server, pawn, error);
    if (!server_pawn) {
        return 0;
    }
    return fh_schedule_add(&server_pawn->schedule, server->level.world, &server_pawn->state, tick,
                           order, error);
}

fh_tick fh_server_safe_tick(const fh_server *server, fh_pawn_id pawn) {
    int longest = 0;
    for (int i = 0; i < server->pawn_count; i++) {
        const fh_match_pawn *server_pawn = server->server_pawns[i];
        if (server_pawn->player && (pawn == 0 || pawn == server_pawn->id)) {
            int ticks = fh_player_notice_ticks(server, server_pawn->player);
            longest = ticks > longest ? ticks : longest;
        }
    }
    return server->tick + (fh_tick)longest;
}

bool fh_server_target(fh_server *server, fh_pawn_id pawn, const fh_point *target, fh_error *error) {
    fh_match_pawn *server_pawn = fh_match_pawn_find(server, pawn, error);
    if (server_pawn) {
        server_pawn->schedule.has_target = target != NULL;
        server_pawn->schedule.target = target ? *target : (fh_point){0};
    }
    return server_pawn != NULL;
}

fh_pawn fh_match_pawn_view(const fh_server *server, const fh_match_pawn *server_pawn) {
    fh_pawn pawn = fh_state_view(server->level.world, server_pawn->id, &server_pawn->state);
    pawn.name = server_pawn->name;
    return pawn;
}

int fh_server_view(const fh_server *server, fh_pawn *pawns, int capacity) {
    int count = 0;
    for (int i = 0; i < server->pawn_count && count < capacity; i++) {
        if (!server->server_pawns[i]->removed) {
            pawns[count++] = fh_match_pawn_view(server, server->server_pawns[i]);
        }
    }
    return count;
}

bool fh_server_pawn(const fh_server *server, fh_pawn_id id, fh_pawn *pawn) {
    const fh_match_pawn *server_pawn = fh_match_pawn_find(server, id, NULL);
    if (server_pawn) {
        *pawn = fh_match_pawn_view(server, server_pawn);
    }
    return server_pawn != NULL;
}
