/* What the server decides: hits, deaths, scores, the medkit and the door. */
#include "arena.h"

#include <stdio.h>
#include <string.h>

static fh_tick in_seconds(fh_server *server, double seconds) {
    const fh_world *world = fh_server_world(server);
    return fh_world_tick(world) + (fh_tick)(seconds * fh_world_tick_rate(world));
}

static const char *name_of(const fh_server *server, fh_pawn_id id) {
    fh_pawn pawn;
    return fh_server_pawn(server, id, &pawn) ? pawn.name : "somebody";
}

/* A player whose link has no room for it misses the news. */
static void announce(fh_server *server, fh_pawn_id about, const char *deed, const char *detail) {
    char text[NEWS_BYTES + 1];
    (void)snprintf(text, sizeof text, "%s %s%s", name_of(server, about), deed, detail);
    fh_server_send(server, 0, &(fh_message){&news, NULL, text, strlen(text)}, NULL);
}

/* Its id is 0 if the pawn has no player. */
static fh_object score_of(const fh_server *server, fh_pawn_id pawn) {
    fh_object scores[MAX_PLAYERS];
    for (int i = fh_server_objects(server, &score_type, scores, MAX_PLAYERS); i-- > 0;) {
        if (scores[i].owner == pawn) {
            return scores[i];
        }
    }
    return (fh_object){0};
}

static void credit(referee *game, fh_server *server, fh_pawn_id pawn, int kills, int medkits) {
    fh_object object = score_of(server, pawn);
    if (object.id) {
        score changed = *(const score *)object.data;
        changed.kills += kills;
        changed.medkits += medkits;
        fh_server_set_object(server, object.id, &changed, &game->trouble);
    }
}

static void respawn(referee *game, fh_server *server, fh_pawn_id pawn, fh_tick tick) {
    fh_place place = fh_world_spawn(fh_server_world(server), game->spawns_used++);
    fh_server_respawn(server, pawn, tick, place.position, place.yaw, &game->trouble);
}

static void deal(referee *game, fh_server *server, fh_pawn_id pawn, wound taken) {
    fh_server_order(server, pawn, 0, &(fh_order){.effect = &hurt, .data = &taken}, &game->trouble);
}

/* The last level's medkit went with it. Scores have no position, so they stay. */
void start_level(void *state, fh_server *server) {
    referee *game = state;
    game->medkits_placed -= game->medkit != 0;
    game->medkit = 0;
    game->medkit_due = game->door_shuts = in_seconds(server, 0);
}

void on_player(void *state, const fh_player_notice *notice) {
    referee *game = state;
    fh_server *server = notice->server;
    if (notice->presence == FH_PLAYER_JOINED) {
        fh_new_object object = {&score_type, &(score){(int32_t)notice->pawn}, notice->pawn};
        fh_server_add_object(server, &object, &game->trouble);
        respawn(game, server, notice->pawn, 0);
        announce(server, notice->pawn, "joined", "");
    } else if (notice->presence == FH_PLAYER_LEFT) {
        fh_server_remove_object(server, score_of(server, notice->pawn).id, &game->trouble);
    }
}

void on_chat(void *state, fh_server *server, const fh_message *message) {
    (void)state;
    announce(server, message->sender, "says: ", message->bytes);
}

static void shoot(referee *game, fh_server *server, const fh_event *event) {
    fh_aim aim;
    if (fh_server_aim(server, event->pawn, event->tick, &aim, NULL)) {
        fh_cast ray = ray_of_shot(&aim);
        fh_cast_hit first = {.hit.point = fh_point_offset(ray.from, ray.travel)};
        if (fh_server_cast(server, &ray, &first) && first.pawn) {
            deal(game, server, first.pawn, (wound){20, (int32_t)event->pawn});
        }
        tracer line = {ray.from, first.hit.point, (int32_t)event->pawn};
        fh_server_send(server, 0, &(fh_message){&tracer_type, &line}, NULL);
    }
}

/* The dead player watches its killer, if that is still there, for two seconds. */
static void bury(referee *game, fh_server *server, fh_pawn_id pawn, fh_pawn_id killer) {
    if (!fh_server_spectate(server, pawn, 0, killer, NULL)) {
        fh_server_spectate(server, pawn, 0, 0, &game->trouble);
    }
    respawn(game, server, pawn, in_seconds(server, 2));
    credit(game, server, killer, 1, 0);
    announce(server, killer, "got ", name_of(server, pawn));
    game->kills++;
}

void on_event(void *state, fh_server *server, const fh_event *event) {
    referee *game = state;
    if (event->type == &shot) {
        shoot(game, server, event);
    } else if (event->type == &died && fh_server_pawn(server, event->pawn, &(fh_pawn){0})) {
        bury(game, server, event->pawn, (fh_pawn_id)event->value);
    }
}

/* Of two who reach it in one tick, one gets it: it is gone before anybody asks again. */
static void tend_medkit(referee *game, fh_server *server, fh_tick tick) {
    const fh_place *marker = fh_level_marker(fh_world_level(fh_server_world(server)), 0);
    fh_pawn_id taker = 0;
    if (marker && !game->medkit && tick >= game->medkit_due) {
        fh_new_object object = {&medkit_type, &(medkit){marker->position}};
        game->medkit = fh_server_add_object(server, &object, &game->trouble);
        game->medkits_placed++;
    } else if (marker && game->medkit &&
               fh_server_overlap(server, (fh_capsule){marker->position, 0.5F}, &taker, 1)) {
        fh_server_remove_object(server, game->medkit, &game->trouble);
        game->medkit = 0;
        game->medkit_due = in_seconds(server, 10);
        game->medkits_taken++;
        deal(game, server, taker, (wound){-50});
        credit(game, server, taker, 0, 1);
        announce(server, taker, "took the medkit", "");
    }
}

/* It opens at the first tick that every player can still hear of, so that nobody is corrected. */
static void tend_door(referee *game, fh_server *server, fh_tick tick) {
    fh_world *world = fh_server_world(server);
    if (tick >= game->door_shuts && fh_server_pawns_in(server, "switch", &(fh_pawn_id){0}, 1)) {
        game->door_shuts = in_seconds(server, 8);
        fh_world_send_solid(world, fh_server_safe_tick(server, 0), "door", fh_point_at(0, 4.4, -8),
                            4, &game->trouble);
        fh_world_send_solid(world, game->door_shuts, "door", fh_point_at(0, 1.5, -8), 2,
                            &game->trouble);
    }
}

void on_tick(void *state, fh_server *server, fh_tick tick) {
    tend_medkit(state, server, tick);
    tend_door(state, server, tick);
}
