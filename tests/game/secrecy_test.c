/* Two matches differ only in a secret. If all that an onlooker is sent, once decrypted, is the same
 * bytes in both, then nothing of the secret was in it, in any encoding. */
#include "client/client.h"
#include "shared/base/hash.h"
#include "shared/schema/rules.h"
#include "tests/support/game.h"

#include <criterion/criterion.h>

typedef struct tap {
    fh_transport transport;
    const fh_seat *seat;
    bool listening;
    uint64_t hash;
    int payloads;
} tap;

static tap wire;

static bool poll_and_note(void *host, double now, fh_net_event *event) {
    static uint8_t room[FH_MAX_RELIABLE_BYTES];
    bool found = fh_machine_transport(wire.seat->machine)->poll(host, now, event);
    /* What is reliable starts with random keys and tickets, and is the same size in any match. */
    if (found && event->kind == FH_NET_MESSAGE &&
        (wire.listening || event->delivery == FH_UNSEQUENCED)) {
        fh_session copy = wire.seat->client->connection.session;
        fh_payload payload = {0};
        cr_assert_lt(fh_session_open(&copy, event, room, &payload), FH_OPENED_DUPLICATE);
        wire.hash = fh_hash_bytes(wire.hash, payload.bytes, payload.size);
        wire.payloads++;
    }
    return found;
}

/* Beside the toys: a player's hand, which the step notes in its state, and a curse. */
typedef struct hand {
    int32_t card, pace;
    bool peek;
} hand;

typedef struct mood {
    int32_t card, peeks;
    float nerves;
} mood;

static const fh_field hand_fields[] = {
    {FH_FIELD(hand, card, FH_FIELD_INT)},
    {FH_FIELD(hand, pace, FH_FIELD_INT), .flags = FH_FIELD_MOVEMENT},
    {FH_FIELD(hand, peek, FH_FIELD_PRESS)}};
static const fh_field mood_fields[] = {{FH_FIELD(mood, card, FH_FIELD_INT)},
                                       {FH_FIELD(mood, peeks, FH_FIELD_INT)},
                                       {FH_FIELD(mood, nerves, FH_FIELD_FLOAT), .max = 100,
                                        .step = 0.01F, .flags = FH_FIELD_SHARED, .shared_step = 1}};
static const fh_field curse_fields[] = {{FH_FIELD(fh_toy_number, number, FH_FIELD_INT)}};
static const fh_block hand_block = {"hand", FH_TABLE(hand, hand_fields)};
static const fh_block mood_block = {"mood", FH_TABLE(mood, mood_fields)};
static const fh_modifier curse = {"curse", FH_TABLE(fh_toy_number, curse_fields)};
static const fh_event_type peeked = {"peeked", .owner_only = true};

static void look_at_hand(fh_step *step, fh_wish *wish) {
    (void)wish;
    hand *held = fh_step_block(step, &hand_block);
    mood *own = fh_step_block(step, &mood_block);
    own->card = held->card;
    own->nerves = 0.01F * (float)held->card; /* too little for others to see */
    if (held->peek) {
        own->peeks++;
        fh_step_random(step);
        fh_step_emit(step, &peeked, held->card);
        fh_step_order(step, &(fh_order){.modifier = &curse, .data = &(fh_toy_number){held->card}});
    }
    held->peek = false;
}

static const fh_adjuster looking = {"looking", look_at_hand};

static fh_rules *card_rules(void) {
    fh_error error;
    fh_rules *rules = fh_rules_copy(fh_toy_rules(), &error);
    cr_assert(rules && fh_rules_add_input(rules, &hand_block, &error) &&
                  fh_rules_add_state(rules, &mood_block, &error) &&
                  fh_rules_add_modifier(rules, &curse, &error) &&
                  fh_rules_add_event(rules, &peeked, &error) &&
                  fh_rules_add_adjuster(rules, &looking, &error),
              "%s", error.message);
    return rules;
}

typedef enum secret {
    OWN_FIELD,
    OWN_INPUT,
    OBJECT_FIELD,
    HIDDEN_PAWN,
    SPECTATOR,
    SHOWN_PAWN,
    SHARED_FIELD,
    MOVEMENT_INPUT,
    REVEALED_INPUT
} secret;

static void act(fh_rig *rig, fh_seat *keeper, fh_object_id object, secret kind, int value) {
    if (kind == OWN_FIELD) {
        fh_rig_effect(rig, fh_seat_pawn(keeper), 0, &fh_toy_set_secret, &(fh_toy_number){value});
    } else if (kind == OWN_INPUT || kind == REVEALED_INPUT) {
        fh_client_input_block(keeper->client, &hand_block, &(hand){value, .peek = value > 0});
    } else if (kind == MOVEMENT_INPUT) {
        fh_client_input_block(keeper->client, &hand_block, &(hand){.pace = value});
    } else if (kind == OBJECT_FIELD || kind == SHARED_FIELD) {
        fh_toy toy = {.number = kind == SHARED_FIELD ? value : 0, .secret = value};
        cr_assert(fh_server_set_object(rig->server, object, &toy, NULL));
    } else {
        keeper->input =
            (fh_input){.move = {0, 0, -1}, .view_yaw = (float)value * 10, .jump = value > 0};
        fh_client_input_block(keeper->client, &fh_toy_trigger_block, &(fh_toy_trigger){value > 0});
    }
}

static void hide_from_newcomer(void *user, const fh_player_notice *notice) {
    fh_pawn_id keeper = fh_seat_pawn(((const fh_rig *)user)->seats);
    cr_assert(keeper == 0 || notice->presence != FH_PLAYER_JOINED ||
              fh_server_hide(notice->server, keeper, notice->pawn, true, NULL));
}

static uint64_t overhear(secret kind, bool variant, bool predicts_remotes) {
    fh_rig *rig = fh_toy_rig(1);
    fh_rules *rules = card_rules();
    rig->def.rules = rules;
    /* With a hidden pawn, not even a server that hands out whole states gives anything away. */
    rig->def.reveal_state = kind == HIDDEN_PAWN || kind == REVEALED_INPUT;
    rig->def.on_player = kind == HIDDEN_PAWN ? hide_from_newcomer : NULL;
    rig->def.settings = &(fh_setting){"pawn_collision", "false"};
    rig->def.setting_count = 1;
    fh_rig_start(rig, FH_FLOOR);
    fh_seat *keeper = fh_toy_seat(rig, "rtt=40");
    keeper->def.name =
        variant && kind >= HIDDEN_PAWN && kind <= SPECTATOR ? "somebody else" : "somebody";
    keeper->def.rules = rules;
    fh_rig_connect(keeper);
    fh_rig_settle(rig);
    fh_rig_teleport(rig, fh_seat_pawn(keeper), 8, 0, 0);
    cr_assert(kind != SPECTATOR ||
              fh_server_spectate(rig->server, fh_seat_pawn(keeper), fh_rig_tick(rig) + 1, 0, NULL));
    fh_object_id object = fh_toy_add(rig, &fh_toy_ball, NULL, fh_seat_pawn(keeper));

    fh_seat *onlooker = fh_toy_seat(rig, "rtt=40");
    wire = (tap){*onlooker->def.transport, onlooker};
    wire.transport.poll = poll_and_note;
    onlooker->def.transport = &wire.transport;
    onlooker->def.predict_remotes = predicts_remotes;
    onlooker->def.rules = rules;
    fh_rig_connect(onlooker);
    fh_rig_settle(rig);
    fh_rig_run(rig, 1);
    wire.listening = true;
    for (int i = 1; i <= 10; i++) {
        act(rig, keeper, object, kind, variant ? i : 0);
        fh_rig_run(rig, 0.3);
    }
    fh_pawn own = {0};
    fh_toy_number kept = {0};
    cr_assert(fh_client_pawn(keeper->client, &own) &&
              fh_pawn_read(&own, &fh_toy_secret_block, &kept));
    cr_assert_eq(kept.number, kind == OWN_FIELD && variant ? 10 : 0);
    cr_assert(kind != OBJECT_FIELD || fh_toy_drawn(keeper, object)->secret == (variant ? 10 : 0));
    mood felt = {0};
    cr_assert(fh_pawn_read(&own, &mood_block, &felt));
    cr_assert(kind != OWN_INPUT || (felt.card == (variant ? 10 : 0) && felt.peeks == felt.card));
    cr_assert(kind > OWN_INPUT || fh_client_predicts(onlooker->client, own.id) == predicts_remotes);
    cr_assert_gt(wire.payloads, 100);
    fh_toy_destroy(rig);
    fh_rules_destroy(rules);
    return wire.hash;
}

static bool leaks(secret kind) {
    bool differs = false;
    for (int predicts = 0; predicts < 2; predicts++) {
        differs |= overhear(kind, false, predicts) != overhear(kind, true, predicts);
    }
    return differs;
}

Test(secrecy, an_owner_only_field_of_a_pawn_reaches_nobody_else) {
    cr_assert_not(leaks(OWN_FIELD));
}

Test(secrecy, nor_does_an_input_or_the_state_orders_and_dice_that_it_changes) {
    cr_assert_not(leaks(OWN_INPUT));
}

Test(secrecy, nor_does_a_field_of_an_object) {
    cr_assert_not(leaks(OBJECT_FIELD));
}

Test(secrecy, nor_a_hidden_pawns_name_movement_or_events) {
    cr_assert_not(leaks(HIDDEN_PAWN));
}

Test(secrecy, nor_a_spectator) {
    cr_assert_not(leaks(SPECTATOR));
}

Test(secrecy, what_is_not_secret_does_show_this_way) {
    cr_assert(leaks(SHOWN_PAWN) && leaks(SHARED_FIELD));
    cr_assert(leaks(MOVEMENT_INPUT) && leaks(REVEALED_INPUT));
}
