#include "server/internal.h"

#include "server/game/hooks.h"

#include "shared/base/hash.h"
#include "shared/base/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

fh_actor *fh_actor_find(const fh_server *server, fh_pawn_id pawn, fh_error *error) {
    int slot = fh_slot_of(pawn);
    fh_actor *actor = slot >= 0 && slot < server->slot_count ? server->slots[slot] : NULL;
    if (!actor || actor->id != pawn || actor->removed) {
        fh_error_set(error, FH_ERROR_NOT_FOUND, "there is no pawn %u", pawn);
        return NULL;
    }
    return actor;
}

fh_place fh_next_spawn(fh_server *server) {
    return fh_world_spawn(server->level.world, server->spawns_used++);
}

void fh_actor_restart(fh_server *server, fh_actor *actor, fh_place place) {
    fh_random random = fh_random_from(server->def.seed, actor->id);
    fh_state_spawn(server->level.world, actor->id, place.position, place.yaw,
                   (uint32_t)fh_random_next(&random), &actor->state);
    FH_PROBE(server, spawned, actor->id, actor->name, &actor->state);
    actor->command = (fh_command){0};
    actor->schedule = (fh_schedule){0};
    actor->event_count = 0;
    if (actor->player) {
        fh_inbox_clear(&actor->player->inbox);
        actor->player->inbox.held = actor->command;
    } else {
        fh_accumulator_resume(actor->accumulator, server->rules, &actor->state);
    }
}

static void free_actor(fh_server *server, fh_actor *actor) {
    fh_player_free(server, actor->player);
    fh_game_free_actor(actor);
    free(actor->accumulator);
    free(actor->exact);
    free(actor);
}

static fh_actor *new_actor(fh_server *server, fh_player *player) {
    fh_actor *actor = calloc(1, sizeof *actor);
    if (!actor) {
        fh_player_free(server, player);
        return NULL;
    }
    size_t frames = (size_t)server->baseline_frames;
    actor->player = player;
    actor->accumulator = player ? NULL : calloc(1, sizeof *actor->accumulator);
    actor->exact = calloc(frames, fh_delta_bytes(&server->codecs.state));
    if (!actor->exact || (!player && !actor->accumulator)) {
        free_actor(server, actor);
        return NULL;
    }
    return actor;
}

fh_actor *fh_actor_add(fh_server *server, const char *name, fh_player *player, fh_place place,
                       fh_error *error) {
    if (server->actor_count == server->slot_count) {
        fh_player_free(server, player);
        fh_error_set(error, FH_ERROR_LIMIT, "the server holds %d pawns at most",
                     server->slot_count);
        return NULL;
    }
    fh_actor *actor = new_actor(server, player);
    if (!actor) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    uint32_t slot = 0;
    while (server->slots[slot]) {
        slot++;
    }
    actor->id = (server->slot_uses[slot]++ << FH_SLOT_BITS & INT32_MAX) | (slot + 1);
    (void)snprintf(actor->name, sizeof actor->name, "%s", name);
    fh_make_printable(actor->name);
    server->slots[slot] = actor;
    server->actors[server->actor_count++] = actor;
    if (player) {
        player->actor = actor;
        server->player_count++;
    } else {
        server->npc_count++;
    }
    fh_actor_restart(server, actor, place);
    return actor;
}

void fh_actor_remove(fh_server *server, fh_actor *actor) {
    if (actor->removed) {
        return;
    }
    actor->removed = true;
    *(actor->player ? &server->player_count : &server->npc_count) -= 1;
    fh_world_forget_pawn(server->level.world, actor->id);
    FH_PROBE(server, removed, actor->id);
}

void fh_actors_sweep(fh_server *server) {
    if (server->actor_count == server->player_count + server->npc_count) {
        return;
    }
    int kept = 0;
    for (int i = 0; i < server->actor_count; i++) {
        fh_actor *actor = server->actors[i];
        if (actor->removed) {
            server->slots[fh_slot_of(actor->id)] = NULL;
            free_actor(server, actor);
        } else {
            server->actors[kept++] = actor;
        }
    }
    server->actor_count = kept;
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
    const fh_actor *actor = fh_actor_add(server, name ? name : "", NULL, place, error);
    return actor ? actor->id : 0;
}

bool fh_server_remove(fh_server *server, fh_pawn_id pawn, fh_error *error) {
    return fh_server_kick(server, pawn, FH_REASON_KICKED, error);
}

bool fh_server_input_block(fh_server *server, fh_pawn_id pawn, const fh_block *block,
                           const void *data, fh_error *error) {
    fh_actor *actor = fh_actor_find(server, pawn, error);
    if (actor && actor->player) {
        return fh_fail(error, FH_ERROR_INVALID, "pawn %u takes its input from a player", pawn);
    }
    return actor && fh_accumulator_add(actor->accumulator, server->rules, block, data, error);
}

bool fh_server_input(fh_server *server, fh_pawn_id pawn, const fh_input *input, fh_error *error) {
    return fh_server_input_block(server, pawn, &fh_input_block, input, error);
}

fh_handle fh_server_order(fh_server *server, fh_pawn_id pawn, fh_tick tick, const fh_order *order,
                          fh_error *error) {
    fh_actor *actor = fh_actor_find(server, pawn, error);
    if (!actor) {
        return 0;
    }
    return fh_schedule_add(&actor->schedule, server->level.world, &actor->state, tick, order,
                           error);
}

fh_tick fh_server_safe_tick(const fh_server *server, fh_pawn_id pawn) {
    int longest = 0;
    for (int i = 0; i < server->actor_count; i++) {
        const fh_actor *actor = server->actors[i];
        if (actor->player && (pawn == 0 || pawn == actor->id)) {
            int ticks = fh_player_notice_ticks(server, actor->player);
            longest = ticks > longest ? ticks : longest;
        }
    }
    return server->tick + (fh_tick)longest;
}

bool fh_server_target(fh_server *server, fh_pawn_id pawn, const fh_point *target, fh_error *error) {
    fh_actor *actor = fh_actor_find(server, pawn, error);
    if (actor) {
        actor->schedule.has_target = target != NULL;
        actor->schedule.target = target ? *target : (fh_point){0};
    }
    return actor != NULL;
}

fh_pawn fh_actor_view(const fh_server *server, const fh_actor *actor) {
    fh_pawn pawn = fh_state_view(server->level.world, actor->id, &actor->state);
    pawn.name = actor->name;
    return pawn;
}

int fh_server_view(const fh_server *server, fh_pawn *pawns, int capacity) {
    int count = 0;
    for (int i = 0; i < server->actor_count && count < capacity; i++) {
        if (!server->actors[i]->removed) {
            pawns[count++] = fh_actor_view(server, server->actors[i]);
        }
    }
    return count;
}

bool fh_server_pawn(const fh_server *server, fh_pawn_id id, fh_pawn *pawn) {
    const fh_actor *actor = fh_actor_find(server, id, NULL);
    if (actor) {
        *pawn = fh_actor_view(server, actor);
    }
    return actor != NULL;
}
