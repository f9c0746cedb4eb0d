/* Arena: a small action game. A switch opens the door to a room where a medkit appears. Players
 * shoot, throw bolts, die, watch whoever killed them, and come back. arena.c plays it with bots. */
#ifndef ARENA_H
#define ARENA_H

#include <foothold/game_client.h>
#include <foothold/game_server.h>
#include <stdio.h>
#include <string.h>

enum { MAX_PLAYERS = 32, MAX_BOLTS = 256, FULL_HEALTH = 100 };

static const float eye_height = 1.5F;

/* ---- On both ends: what a pawn does, and the types that travel ---- */

typedef struct triggers {
    bool shoot, throw_bolt;
} triggers;

/* AIMED has the client report what it drew, for the server to cast the shot against. */
static const fh_field trigger_fields[] = {
    {FH_FIELD(triggers, shoot, FH_FIELD_PRESS), .flags = FH_FIELD_AIMED},
    {FH_FIELD(triggers, throw_bolt, FH_FIELD_PRESS), .flags = FH_FIELD_AIMED}};
static const fh_block trigger_block = {"triggers", FH_TABLE(triggers, trigger_fields)};

typedef struct vitals {
    int32_t health;
} vitals;

/* Without FH_FIELD_SHARED, only the pawn's own player is sent it. */
static const fh_field vital_fields[] = {
    {FH_FIELD(vitals, health, FH_FIELD_INT), .max = FULL_HEALTH}};
static const vitals unhurt = {FULL_HEALTH};
static const fh_block vital_block = {"vitals", FH_TABLE(vitals, vital_fields), &unhurt};

static const fh_event_type shot = {"shot"}, thrown = {"thrown"}, died = {"died"};

/* The step only says that a weapon went off, so the client can show it at once. What it hits is up
 * to the server. */
static void pull_triggers(fh_step *step, fh_wish *wish) {
    (void)wish;
    triggers *pulled = fh_step_block(step, &trigger_block);
    if (pulled->shoot) {
        fh_step_emit(step, &shot, 0);
    }
    if (pulled->throw_bolt) {
        fh_step_emit(step, &thrown, 0);
    }
    *pulled = (triggers){0}; /* a tick can have several substeps */
}

static const fh_adjuster weapons = {"weapons", pull_triggers};

typedef struct wound {
    int32_t damage, attacker; /* a medkit's damage is negative */
} wound;

static void suffer(fh_step *step, const void *data) {
    const wound *taken = data;
    vitals *own = fh_step_block(step, &vital_block);
    if (own->health > 0 && (own->health -= taken->damage) <= 0) {
        fh_step_emit(step, &died, taken->attacker);
    }
}

static const fh_field wound_fields[] = {{FH_FIELD(wound, damage, FH_FIELD_INT)},
                                        {FH_FIELD(wound, attacker, FH_FIELD_INT)}};
static const fh_effect hurt = {"hurt", FH_TABLE(wound, wound_fields), suffer};

typedef struct medkit {
    fh_point position;
} medkit;

typedef struct bolt {
    fh_point position;
    fh_vec3 velocity;
} bolt;

typedef struct score {
    int32_t pawn, kills, medkits;
} score;

#define SHARED(owner, member, type) FH_FIELD(owner, member, type), .flags = FH_FIELD_SHARED
static const fh_field medkit_fields[] = {{SHARED(medkit, position, FH_FIELD_POINT)}};
static const fh_field bolt_fields[] = {
    {SHARED(bolt, position, FH_FIELD_POINT), .shared_step = 0.01F},
    {FH_FIELD(bolt, velocity, FH_FIELD_VEC3), .min = -50, .max = 50, .step = 0.01F}};
static const fh_field score_fields[] = {{SHARED(score, pawn, FH_FIELD_INT)},
                                        {SHARED(score, kills, FH_FIELD_INT)},
                                        {SHARED(score, medkits, FH_FIELD_INT)}};

static const fh_object_type medkit_type = {"medkit", FH_TABLE(medkit, medkit_fields)};
static const fh_object_type bolt_type = {"bolt", FH_TABLE(bolt, bolt_fields), .priority = 2};
static const fh_object_type score_type = {"score", FH_TABLE(score, score_fields)};

/* Lines of text are numbered, so that the test in arena_trial.h can tell if one goes astray. */
typedef struct line {
    int32_t number;
} line;

typedef struct tracer {
    fh_point from, to;
} tracer;

static const fh_field line_fields[] = {{FH_FIELD(line, number, FH_FIELD_INT)}};
static const fh_field tracer_fields[] = {{FH_FIELD(tracer, from, FH_FIELD_POINT)},
                                         {FH_FIELD(tracer, to, FH_FIELD_POINT)}};

static const fh_message_type chat = {"chat", FH_TABLE(line, line_fields), .max_bytes = 80,
                                     .from_players = true};
static const fh_message_type news = {"news", FH_TABLE(line, line_fields), .max_bytes = 160};
static const fh_message_type tracer_type = {"tracer", FH_TABLE(tracer, tracer_fields),
                                            .unreliable = true};

static bool register_arena(fh_rules *rules, fh_error *error) {
    return fh_rules_add_input(rules, &trigger_block, error) &&
           fh_rules_add_state(rules, &vital_block, error) &&
           fh_rules_add_event(rules, &shot, error) && fh_rules_add_event(rules, &thrown, error) &&
           fh_rules_add_event(rules, &died, error) &&
           fh_rules_add_adjuster(rules, &weapons, error) &&
           fh_rules_add_effect(rules, &hurt, error) &&
           fh_rules_add_object(rules, &medkit_type, error) &&
           fh_rules_add_object(rules, &bolt_type, error) &&
           fh_rules_add_object(rules, &score_type, error) &&
           fh_rules_add_message(rules, &chat, error) && fh_rules_add_message(rules, &news, error) &&
           fh_rules_add_message(rules, &tracer_type, error);
}

/* ---- On the server: the rules ---- */

typedef struct referee {
    fh_server *server;
    fh_object_id medkit;
    fh_tick medkit_due, door_shuts;
    uint32_t spawns_used;
    int32_t news_sent;
    fh_error trouble; /* the last call that failed */
} referee;

static fh_tick in_seconds(const referee *game, double seconds) {
    const fh_world *world = fh_server_world(game->server);
    return fh_world_tick(world) + (fh_tick)(seconds * fh_world_tick_rate(world));
}

static void announce(referee *game, fh_pawn_id about, const char *deed, const char *detail) {
    fh_pawn pawn = {.name = "somebody"};
    fh_server_pawn(game->server, about, &pawn);
    char text[160];
    (void)snprintf(text, sizeof text, "%s %s%s", pawn.name, deed, detail);
    fh_message message = {&news, &(line){++game->news_sent}, text, strlen(text)};
    fh_server_send(game->server, 0, &message, &game->trouble);
}

/* 0 if the player has left. */
static fh_object_id find_score(const referee *game, fh_pawn_id pawn, score *found) {
    fh_object scores[MAX_PLAYERS];
    for (int i = fh_server_objects(game->server, &score_type, scores, MAX_PLAYERS); i-- > 0;) {
        if (scores[i].owner == pawn) {
            *found = *(const score *)scores[i].data;
            return scores[i].id;
        }
    }
    return 0;
}

static void credit(referee *game, fh_pawn_id pawn, int kills, int medkits) {
    score tally;
    fh_object_id id = find_score(game, pawn, &tally);
    if (id) {
        tally.kills += kills;
        tally.medkits += medkits;
        fh_server_set_object(game->server, id, &tally, &game->trouble);
    }
}

static void respawn(referee *game, fh_pawn_id pawn, fh_tick tick) {
    fh_place place = fh_world_spawn(fh_server_world(game->server), game->spawns_used++);
    fh_server_respawn(game->server, pawn, tick, place.position, place.yaw, &game->trouble);
}

static void deal(referee *game, fh_pawn_id pawn, int32_t damage, fh_pawn_id attacker) {
    fh_order order = {.effect = &hurt, .data = &(wound){damage, (int32_t)attacker}};
    fh_server_order(game->server, pawn, 0, &order, &game->trouble);
}

static void on_player(void *user, const fh_player_notice *notice) {
    referee *game = user;
    game->server = notice->server;
    score tally = {.pawn = (int32_t)notice->pawn};
    if (notice->presence == FH_PLAYER_JOINED) {
        fh_server_add_object(game->server, &(fh_new_object){&score_type, &tally, notice->pawn},
                             &game->trouble);
        respawn(game, notice->pawn, 0);
        announce(game, notice->pawn, "joined", "");
    } else if (notice->presence == FH_PLAYER_LEFT) {
        fh_server_remove_object(game->server, find_score(game, notice->pawn, &tally),
                                &game->trouble);
    }
}

static void on_chat(void *user, fh_server *server, const fh_message *message) {
    (void)server;
    announce(user, message->sender, "says: ", message->bytes);
}

/* The ray meets the other pawns where the shooter saw them, not where they are by now. */
static void shoot(referee *game, const fh_aim *aim) {
    fh_cast ray = {.from = fh_point_offset(aim->position, fh_vec(0, eye_height, 0)),
                   .travel = fh_scale(aim->direction, 100),
                   .layers = FH_ALL_LAYERS,
                   .aim = aim};
    fh_cast_hit first;
    if (!fh_server_cast(game->server, &ray, &first)) {
        return;
    }
    fh_server_send(game->server, 0,
                   &(fh_message){&tracer_type, &(tracer){ray.from, first.hit.point}}, NULL);
    if (first.pawn) {
        deal(game, first.pawn, 20, aim->pawn);
    }
}

static void handle_event(referee *game, const fh_event *event) {
    fh_aim aim;
    if (event->type == &shot && fh_server_aim(game->server, event->pawn, event->tick, &aim, NULL)) {
        shoot(game, &aim);
    } else if (event->type == &thrown &&
               fh_server_aim(game->server, event->pawn, event->tick, &aim, NULL)) {
        bolt flying = {fh_point_offset(aim.position, fh_vec(0, eye_height, 0)),
                       fh_scale(aim.direction, 18)};
        fh_server_add_object(game->server, &(fh_new_object){&bolt_type, &flying, .cause = event},
                             &game->trouble);
    } else if (event->type == &died && fh_server_pawn(game->server, event->pawn, &(fh_pawn){0})) {
        fh_pawn_id killer = (fh_pawn_id)event->value;
        if (!fh_server_spectate(game->server, event->pawn, 0, killer, NULL)) {
            fh_server_spectate(game->server, event->pawn, 0, 0, &game->trouble);
        }
        respawn(game, event->pawn, in_seconds(game, 2));
        credit(game, killer, 1, 0);
        announce(game, event->pawn, "died", "");
    }
}

static void fly_bolts(referee *game, float seconds) {
    fh_object bolts[MAX_BOLTS];
    for (int i = fh_server_objects(game->server, &bolt_type, bolts, MAX_BOLTS); i-- > 0;) {
        bolt flying = *(const bolt *)bolts[i].data;
        flying.velocity.y -= 5 * seconds;
        fh_cast sweep = {flying.position, fh_scale(flying.velocity, seconds), .radius = 0.1F,
                         .layers = FH_ALL_LAYERS, .ignore = bolts[i].owner};
        fh_cast_hit first = {0};
        bool struck = fh_server_cast(game->server, &sweep, &first);
        flying.position = struck ? first.hit.point : fh_point_offset(sweep.from, sweep.travel);
        fh_server_set_object(game->server, bolts[i].id, &flying, &game->trouble);
        if (first.pawn) {
            deal(game, first.pawn, 35, bolts[i].owner);
        }
        if (struck || flying.position.y < 0) {
            fh_server_remove_object(game->server, bolts[i].id, &game->trouble);
        }
    }
}

/* Of two who reach it in one tick, one gets it: it is gone before anybody asks again. */
static void tend_medkit(referee *game, fh_tick tick) {
    medkit kit = {fh_level_marker(fh_world_level(fh_server_world(game->server)), 0)->position};
    fh_pawn_id taker = 0;
    if (!game->medkit && tick >= game->medkit_due) {
        game->medkit = fh_server_add_object(game->server, &(fh_new_object){&medkit_type, &kit},
                                            &game->trouble);
    } else if (game->medkit &&
               fh_server_overlap(game->server, (fh_capsule){kit.position, 0.5F}, &taker, 1)) {
        fh_server_remove_object(game->server, game->medkit, &game->trouble);
        game->medkit = 0;
        game->medkit_due = in_seconds(game, 3);
        deal(game, taker, -50, 0);
        credit(game, taker, 0, 1);
        announce(game, taker, "took the medkit", "");
    }
}

/* It opens at the first tick that every player can still hear of, so that nobody is corrected. */
static void tend_door(referee *game, fh_tick tick) {
    fh_world *world = fh_server_world(game->server);
    if (tick >= game->door_shuts &&
        fh_server_pawns_in(game->server, "switch", &(fh_pawn_id){0}, 1)) {
        game->door_shuts = in_seconds(game, 8);
        fh_world_send_solid(world, fh_server_safe_tick(game->server, 0), "door",
                            fh_point_at(0, 4.5, -8), 4, &game->trouble);
        fh_world_send_solid(world, game->door_shuts, "door", fh_point_at(0, 1.5, -8), 2,
                            &game->trouble);
    }
}

static void on_tick(void *user, fh_server *server, fh_tick tick) {
    referee *game = user;
    game->server = server;
    for (fh_event event; fh_server_next_event(server, &event);) {
        handle_event(game, &event);
    }
    fly_bolts(game, 1 / (float)fh_world_tick_rate(fh_server_world(server)));
    tend_medkit(game, tick);
    tend_door(game, tick);
}

/* ---- On a client: a bolt is drawn from the moment that it is thrown ---- */

/* Stand-ins for the own bolts that the server's objects have not yet replaced. */
typedef struct screen {
    fh_event stand_ins[256]; /* by occurrence */
    int replaced;
} screen;

static void show_event(screen *own, const fh_event *event) {
    if (event->type == &thrown && event->certainty == FH_EVENT_PREDICTED) {
        own->stand_ins[event->occurrence] = *event;
    } else if (event->type == &thrown && event->certainty == FH_EVENT_CANCELLED) {
        own->stand_ins[event->occurrence] = (fh_event){0};
    }
}

static void show_object(screen *own, const fh_object *object, fh_object_news change) {
    if (change == FH_OBJECT_APPEARED &&
        fh_object_answers(object, &own->stand_ins[object->occurrence])) {
        own->stand_ins[object->occurrence] = (fh_event){0};
        own->replaced++;
    }
}

#endif
