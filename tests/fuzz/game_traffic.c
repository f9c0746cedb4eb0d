#include "tests/fuzz/game_traffic.h"

#include "tests/fuzz/targets.h"

#include <foothold/game_client.h>
#include <foothold/game_server.h>

enum { MOST_COUNT = 100, MOST_TEXT_BYTES = 40 };

typedef struct trigger {
    bool shoot;
} trigger;

typedef struct thing {
    fh_point position;
    int32_t count;
} thing;

static const fh_field trigger_fields[] = {
    {FH_FIELD(trigger, shoot, FH_FIELD_PRESS), .flags = FH_FIELD_AIMED}};
static const fh_field thing_fields[] = {
    {FH_FIELD(thing, position, FH_FIELD_POINT), .flags = FH_FIELD_SHARED},
    {FH_FIELD(thing, count, FH_FIELD_INT), .max = MOST_COUNT}};

static const fh_block trigger_block = {"trigger", FH_TABLE(trigger, trigger_fields)};
static const fh_object_type crate = {"crate", FH_TABLE(thing, thing_fields)};
static const fh_message_type chat = {"chat", FH_TABLE(thing, thing_fields), MOST_TEXT_BYTES,
                                     .from_players = true};
static const fh_message_type wave = {"wave", FH_TABLE(thing, thing_fields), .unreliable = true,
                                     .from_players = true};
static const fh_message_type verdict = {"verdict", FH_TABLE(thing, thing_fields)};

static const fh_event_type struck = {"struck", .data = FH_TABLE(thing, thing_fields)};
static const fh_event_type thrown = {"thrown"};

static bool fall(fh_object_step *step, void *data) {
    thing *own = data;
    fh_fuzz_require(own->count >= 0 && own->count <= MOST_COUNT);
    fh_cast cast = {own->position, fh_vec(0, -0.2F, 0), 0.1F, .layers = FH_ALL_LAYERS};
    fh_cast_hit first;
    if (fh_object_cast(step, &cast, &first)) {
        fh_object_order(step, first.pawn, &(fh_order){&fh_effect_velocity});
        fh_object_emit(step, &struck, own);
        return false;
    }
    own->position = fh_point_offset(cast.from, cast.travel);
    return true;
}

static const fh_object_type stone = {"stone", FH_TABLE(thing, thing_fields), .step = fall};

static void throw_stone(fh_step *step) {
    if (((const trigger *)fh_step_block(step, &trigger_block))->shoot) {
        thing above = {fh_point_offset(fh_step_position(step), fh_vec(0, 3, 0))};
        fh_step_spawn(step, &stone, &above, &thrown);
    }
}

static const fh_adjuster thrower = {"thrower", .after = throw_stone};

/* A game relies on what its tables promise. */
static void check_message(const fh_message *message) {
    const thing *said = message->data;
    fh_fuzz_require(said->count >= 0 && said->count <= MOST_COUNT);
    fh_fuzz_require(message->size <= message->type->max_bytes && !message->bytes[message->size]);
}

static void on_server(void *user, fh_server *server, const fh_message *message) {
    (void)user;
    (void)server;
    fh_fuzz_require(message->type->from_players);
    check_message(message);
}

static void on_client(void *user, fh_client *client, const fh_message *message) {
    (void)user;
    (void)client;
    check_message(message);
}

const fh_rules *fh_game_traffic_rules(void) {
    static fh_rules *rules;
    if (!rules) {
        rules = fh_rules_create(NULL);
        fh_fuzz_require(
            fh_rules_add_input(rules, &trigger_block, NULL) &&
            fh_rules_add_object(rules, &crate, NULL) && fh_rules_add_message(rules, &chat, NULL) &&
            fh_rules_add_message(rules, &wave, NULL) &&
            fh_rules_add_message(rules, &verdict, NULL) &&
            fh_rules_add_event(rules, &struck, NULL) && fh_rules_add_event(rules, &thrown, NULL) &&
            fh_rules_add_object(rules, &stone, NULL) &&
            fh_rules_add_adjuster(rules, &thrower, NULL));
    }
    return rules;
}

void fh_game_traffic_prepare(fh_server_def *server, fh_client_def *client) {
    server->rules = client->rules = fh_game_traffic_rules();
    server->reveal_state = true;
    server->on_message = on_server;
    client->on_message = on_client;
}

static void shoot(const fh_server *server, fh_pawn_id pawn, fh_tick tick) {
    fh_aim aim;
    if (fh_server_aim(server, pawn, tick, &aim, NULL)) {
        fh_fuzz_require(aim.rewind_seconds <= fh_server_defaults().max_rewind_seconds);
        fh_cast cast = {aim.position, fh_scale(aim.direction, 20), .aim = &aim};
        (void)fh_server_cast(server, &cast, NULL);
    }
}

void fh_game_traffic_make(fh_server *server, fh_client *client, int sequence) {
    fh_pawn_id pawn = fh_client_state(client).pawn;
    thing data = {fh_point_at(sequence * 0.1, 1, 0), sequence % MOST_COUNT};
    fh_object objects[4];
    if (fh_server_objects(server, &crate, objects, FH_COUNT(objects)) < 2) {
        (void)fh_server_add_object(server, &(fh_new_object){&crate, &data, sequence % 2 ? pawn : 0},
                                   NULL);
    } else if (sequence % 11 == 0) {
        (void)fh_server_remove_object(server, objects[0].id, NULL);
    } else if (sequence % 2 == 0) {
        (void)fh_server_set_object(server, objects[1].id, &data, NULL);
    }
    if (sequence % 7 == 0) {
        (void)fh_server_add_object(server, &(fh_new_object){&stone, &data}, NULL);
    }
    if (sequence % 3 == 0) {
        fh_message message =
            sequence % 2 ? (fh_message){&chat, &data, "hello", 5} : (fh_message){&wave, &data};
        (void)fh_client_send(client, &message, NULL);
        (void)fh_server_send(server, 0, &message, NULL);
    }
    (void)fh_client_input_block(client, &trigger_block, &(trigger){sequence % 4 == 0});
    (void)fh_client_objects(client, NULL, objects, FH_COUNT(objects));
    shoot(server, pawn, fh_world_tick(fh_server_world(server)) - 1);
}
