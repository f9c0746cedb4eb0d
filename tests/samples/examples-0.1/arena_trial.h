/* Puts the game in arena.h through the soak: its level, its bots, and what must hold at the end. */
#ifndef ARENA_TRIAL_H
#define ARENA_TRIAL_H

#include "arena.h"

#include <foothold/test.h>
#include <stdlib.h>

enum { BOTS = 5 };

static const char level_text[] =
    "{\"name\": \"arena\", \"solids\": ["
    "{\"shape\": \"box\", \"size\": [32, 1, 32], \"position\": [0, -0.5, 0]},"
    "{\"shape\": \"box\", \"size\": [14, 6, 7], \"position\": [-9, 3, -11]},"
    "{\"shape\": \"box\", \"size\": [14, 6, 7], \"position\": [9, 3, -11]},"
    "{\"shape\": \"box\", \"size\": [32, 6, 1], \"position\": [0, 3, -15]},"
    "{\"shape\": \"box\", \"size\": [4, 3, 0.4], \"position\": [0, 1.5, -8], \"name\": \"door\","
    " \"mantle\": false}],"
    "\"volumes\": [{\"name\": \"switch\", \"shape\": \"box\", \"size\": [4, 2, 6],"
    " \"position\": [0, 1, -8]}],"
    "\"markers\": [{\"name\": \"medkit\", \"position\": [0, 0, -12]}],"
    "\"spawns\": [{\"position\": [-8, 0, 2]}, {\"position\": [8, 0, 2]},"
    " {\"position\": [-4, 0, 8]}, {\"position\": [4, 0, 8]}]}";

typedef struct contestant {
    screen screen;
    int32_t last_news, chats_sent;
    fh_object_id last_medkit_taken;
    int *mistakes;
} contestant;

typedef struct trial {
    referee referee; /* first, so that the game's callbacks can be given the trial */
    contestant players[BOTS];
    struct {
        fh_pawn_id pawn;
        int32_t last;
    } chats[256];
    int mistakes, replaced, medkits_placed, medkits_of_leavers;
} trial;

static char *read_level(void *user, const char *path, size_t *size, fh_error *error) {
    (void)user, (void)path, (void)error;
    char *text = malloc(*size = sizeof level_text - 1);
    return text ? memcpy(text, level_text, *size) : NULL;
}

/* ---- The server's side, with a watch kept on it ---- */

static int32_t *last_chat_of(trial *run, fh_pawn_id pawn) {
    int at = 0;
    while (at < FH_COUNT(run->chats) - 1 && run->chats[at].pawn && run->chats[at].pawn != pawn) {
        at++;
    }
    run->chats[at].pawn = pawn;
    return &run->chats[at].last;
}

static void watch_chat(void *user, fh_server *server, const fh_message *message) {
    trial *run = user;
    run->mistakes += ((const line *)message->data)->number != ++*last_chat_of(run, message->sender);
    on_chat(user, server, message);
}

static void watch_player(void *user, const fh_player_notice *notice) {
    trial *run = user;
    score last;
    if (notice->presence == FH_PLAYER_LEFT && find_score(&run->referee, notice->pawn, &last)) {
        run->medkits_of_leavers += last.medkits;
    }
    on_player(user, notice);
}

static void watch_tick(void *user, fh_server *server, fh_tick tick) {
    trial *run = user;
    bool was_there = run->referee.medkit != 0;
    on_tick(user, server, tick);
    run->medkits_placed += !was_there && run->referee.medkit;
}

static void prepare_server(void *user, fh_server_def *def) {
    def->on_player = watch_player;
    def->on_tick = watch_tick;
    def->on_message = watch_chat;
    def->user = user;
}

/* ---- The clients' side ---- */

static void hear(void *user, fh_client *client, const fh_message *message) {
    contestant *own = user;
    (void)client;
    if (message->type == &news) {
        int32_t number = ((const line *)message->data)->number;
        *own->mistakes += own->last_news != 0 && number != own->last_news + 1;
        own->last_news = number;
    }
}

static void see(void *user, fh_client *client, const fh_object *object, fh_object_news change) {
    (void)client;
    contestant *own = user;
    show_object(&own->screen, object, change);
    if (object->type == &medkit_type && change == FH_OBJECT_REMOVED) {
        *own->mistakes += object->id == own->last_medkit_taken;
        own->last_medkit_taken = object->id;
    }
}

static void prepare_client(void *user, int player, fh_client_def *def) {
    trial *run = user;
    run->replaced += run->players[player].screen.replaced;
    run->players[player] = (contestant){.mistakes = &run->mistakes};
    def->on_message = hear;
    def->on_object = see;
    def->user = &run->players[player];
}

static void pass_event(void *user, int player, const fh_event *event) {
    show_event(&((trial *)user)->players[player].screen, event);
}

/* It runs for the medkit by way of the door, and fires at whoever it sees first. */
static void play(void *user, fh_test_player *player, const fh_pawn *pawn, fh_input *input) {
    contestant *own = &((trial *)user)->players[fh_test_player_index(player)];
    fh_client *client = fh_test_player_client(player);
    fh_object kit;
    bool is_there = fh_client_objects(client, &medkit_type, &kit, 1) == 1;
    bool is_in_line = fabs(fh_metres(pawn->position.x)) < 1.6;
    fh_point goal = fh_point_at(3 * fh_test_player_index(player) - 6, 0, 3);
    if (is_there) {
        goal = is_in_line ? ((const medkit *)kit.data)->position : fh_point_at(0, 0, -5);
    }
    fh_pawn drawn[MAX_PLAYERS];
    int count = fh_client_view(client, drawn, MAX_PLAYERS);
    fh_vec3 sight = count > 1 ? fh_between(drawn[0].position, drawn[1].position) : fh_vec(0, 0, -1);
    input->view_yaw = fh_yaw_of(sight);
    input->view_pitch = fh_atan2(sight.y - 0.5F, fh_length(fh_flat(sight)));
    input->move = fh_turn(fh_limit(fh_flat(fh_between(pawn->position, goal)), 1), -input->view_yaw);
    input->dash = false;

    float roll = fh_test_player_may_press(player) ? fh_test_player_random(player) : 1;
    fh_test_player_input(player, &trigger_block,
                         &(triggers){roll < 0.01F, roll >= 0.01F && roll < 0.02F});
    if (roll >= 0.02F && roll < 0.03F) {
        own->chats_sent += fh_client_send(
            client, &(fh_message){&chat, &(line){own->chats_sent + 1}, "mine!", 5}, NULL);
    }
}

/* ---- The verdict ---- */

static bool require(bool holds, const char *complaint, fh_error *error) {
    if (!holds) {
        (void)snprintf(error->message, sizeof error->message, "%s", complaint);
    }
    return holds;
}

static bool has_scores(const fh_client *client, const fh_object *scores, int count) {
    fh_object own[MAX_PLAYERS];
    bool same = fh_client_objects(client, &score_type, own, MAX_PLAYERS) == count;
    for (int i = 0; same && i < count; i++) {
        same = fh_client_object(client, scores[i].id, own) &&
               memcmp(own->data, scores[i].data, sizeof(score)) == 0;
    }
    return same;
}

static bool judge(void *user, fh_server *server, fh_client *const *clients, int count,
                  fh_error *error) {
    trial *run = user;
    fh_object scores[MAX_PLAYERS];
    int score_count = fh_server_objects(server, &score_type, scores, MAX_PLAYERS);
    int taken = run->medkits_of_leavers;
    for (int i = 0; i < score_count; i++) {
        taken += ((const score *)scores[i].data)->medkits;
    }
    bool holds = require(count == BOTS, "a player is missing", error);
    for (int i = 0; holds && i < count; i++) {
        const contestant *own = &run->players[i];
        run->replaced += own->screen.replaced;
        holds = require(has_scores(clients[i], scores, score_count), "the scores differ", error) &&
                require(own->last_news == run->referee.news_sent, "news is missing", error) &&
                require(own->chats_sent == *last_chat_of(run, fh_client_state(clients[i]).pawn),
                        "a chat is missing", error);
    }
    return holds &&
           require(run->referee.trouble.status == FH_OK, run->referee.trouble.message, error) &&
           require(run->mistakes == 0, "something came twice, or out of order", error) &&
           require(taken > 0 && taken + (run->referee.medkit != 0) == run->medkits_placed,
                   "the medkits taken do not add up", error) &&
           require(run->replaced > 0, "no bolt answered a throw", error);
}

/* `def` brings the link, the seed, the duration and the chaos. */
static bool try_arena(fh_test_def def, fh_error *error) {
    trial *run = calloc(1, sizeof *run);
    fh_rules *rules = fh_rules_create(error);
    fh_level *level = fh_level_parse("arena.json", &(fh_level_source){read_level}, error);
    def.rules = rules;
    def.level = level;
    def.players = BOTS;
    def.surprises = false;
    def.bot = play;
    def.prepare_server = prepare_server;
    def.prepare_client = prepare_client;
    def.on_event = pass_event;
    def.judge = judge;
    def.user = run;
    def.require =
        (const char *const[]){"events.died>0", "events.respawn>0", "chaos.leaves>0", NULL};
    bool passed = run && rules && level && register_arena(rules, error) && fh_soak(&def, error);
    fh_level_destroy(level);
    fh_rules_destroy(rules);
    free(run);
    return passed;
}

#endif
