/* What a game reads from a replay is what its server had. */
#include "shared/base/hash.h"
#include "tests/support/game.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <foothold/parts.h>
#include <foothold/recording.h>
#include <foothold/replay.h>
#include <string.h>

enum { TICKS = 100, THROWN = 10, CAUGHT = 50, SHUT = 40, NEW_LEVEL = 80 };

#define LIFT                                                                                       \
    ",{\"shape\": \"box\", \"name\": \"lift\", \"size\": [2, 1, 2], \"position\": [9, 3, 9],"      \
    "\"motion\": {\"to\": [9, 30, 9], \"speed\": 6}}"

/* The server after each tick, and all its events. */
static struct {
    const char *path;
    uint64_t hashes[TICKS + 1];
    fh_event events[8 * TICKS];
    int event_count;
} had;

static uint64_t add_point(uint64_t hash, fh_point point) {
    return fh_hash_bytes(hash, &point, sizeof point);
}

static uint64_t hash_of(const fh_pawn *pawn, const fh_object *objects, int object_count) {
    fh_toy_number secret;
    cr_assert(fh_pawn_read(pawn, &fh_toy_secret_block, &secret));
    uint64_t hash = add_point((uint64_t)secret.number + (uintptr_t)pawn->mode, pawn->position);
    hash = fh_hash_add(hash, fh_pawn_has_tag(pawn, &fh_tag_crouching));
    fh_solid_info solid;
    for (fh_solid_id id = 1; fh_world_solid(pawn->world, id, &solid); id++) {
        hash = add_point(hash + solid.enabled, solid.position);
    }
    for (const fh_object *object = objects; object < objects + object_count; object++) {
        hash += fh_hash_bytes(object->id + object->owner + (uintptr_t)object->type, object->data,
                              object->type->table.size);
    }
    return hash;
}

static void direct(fh_server *server, fh_pawn_id pawn, int tick) {
    static fh_object_id ball;
    fh_input input = {
        .move = fh_vec(1, 0, 0), .view_yaw = 90, .jump = tick == 20, .crouch = tick > 70};
    cr_assert(fh_server_input(server, pawn, &input, NULL));
    fh_toy toy = {fh_point_at(tick, 1, 0), .secret = 7};
    if (tick == THROWN) {
        ball = fh_server_add_object(server, &(fh_new_object){&fh_toy_ball, &toy, pawn}, NULL);
        fh_order order = {.effect = &fh_toy_set_secret, .data = &(fh_toy_number){5}};
        cr_assert(ball && fh_server_order(server, pawn, 0, &order, NULL));
    } else if (tick > THROWN && tick < CAUGHT) {
        cr_assert(fh_server_set_object(server, ball, &toy, NULL));
    } else if (tick == CAUGHT) {
        fh_message shout = {&fh_toy_shout, &(fh_toy_number){3}, "out", 3};
        cr_assert(fh_server_remove_object(server, ball, NULL) &&
                  fh_server_send(server, 0, &shout, NULL));
    } else if (tick == NEW_LEVEL) {
        fh_level *level = fh_test_level(FH_FLOOR);
        cr_assert(fh_server_change_level(server, level, NULL));
        fh_level_destroy(level);
    }
}

static void record(void) {
    fh_level *level = fh_test_level(FH_FLOOR_WITH(LIFT, ""));
    fh_transport *transport = fh_local_transport_create(NULL);
    fh_server_def def = fh_server_defaults();
    def.level = level;
    def.rules = fh_toy_rules();
    def.transport = transport;
    fh_server *server = fh_server_create(&def, NULL);
    fh_level_destroy(level);
    fh_new_object tally = {&fh_toy_tally, &(fh_toy_number){41}};
    cr_assert(server && fh_server_add_object(server, &tally, NULL));
    had.path = fh_test_path("game.replay");
    fh_recording *recording = fh_recording_create(server, had.path, (fh_logger){0}, NULL);
    fh_pawn_id id = fh_server_spawn(server, "ada", fh_point_at(0, 0, 0), 0, NULL);
    cr_assert(recording && id);
    cr_assert(fh_world_switch_solid(fh_server_world(server), SHUT, "lift", false, NULL) &&
              fh_world_set(fh_server_world(server), 5, 0, (fh_setting){"max_speed", "3"}, NULL));
    for (int tick = 0; tick < TICKS; tick++) {
        direct(server, id, tick);
        for (int quarter = 0; fh_world_tick(fh_server_world(server)) == (fh_tick)tick; quarter++) {
            fh_server_update(server, (tick + quarter / 4.0) / 60);
        }
        fh_pawn pawn;
        fh_object objects[2];
        cr_assert(fh_world_tick(fh_server_world(server)) == (fh_tick)tick + 1 &&
                  fh_server_pawn(server, id, &pawn));
        had.hashes[tick + 1] = hash_of(&pawn, objects, fh_server_objects(server, NULL, objects, 2));
        while (fh_server_next_event(server, &had.events[had.event_count])) {
            cr_assert_lt(++had.event_count, FH_COUNT(had.events));
        }
    }
    fh_server_destroy(server);
    fh_recording_destroy(recording);
    fh_local_transport_destroy(transport);
}

static fh_replay_player *open_player(const char *path, const fh_rules *rules) {
    fh_error error;
    fh_replay_player *player = fh_replay_player_create(path, rules, &error);
    cr_assert(player, "%s", error.message);
    return player;
}

static const fh_replay_frame *frame_at(fh_replay_player *player, fh_tick tick) {
    fh_error error;
    fh_replay_player_seek(player, tick);
    const fh_replay_frame *frame = fh_replay_player_next(player, &error);
    cr_assert(frame, "%s", error.message);
    cr_assert_eq(frame->tick, tick);
    return frame;
}

static void assert_as_the_server_had_it(const fh_replay_frame *frame) {
    cr_assert(frame->pawn_count == 1 && fh_world_tick(frame->world) == frame->tick);
    cr_assert_eq(hash_of(frame->pawns, frame->objects, frame->object_count),
                 had.hashes[frame->tick], "tick %d", (int)frame->tick);
}

Test(replay_player, each_frame_is_what_the_server_had) {
    record();
    fh_replay_player *player = open_player(had.path, fh_toy_rules());
    fh_replay_summary summary = fh_replay_player_summary(player);
    cr_assert(summary.first_tick == 1 && summary.last_tick == TICKS && summary.tick_rate == 60);
    cr_assert(summary.is_finished && !summary.is_foreign);
    cr_assert_null(fh_replay_player_blend(player, 0));
    fh_error error;
    int events = 0, news = 0, messages = 0;
    for (const fh_replay_frame *frame; (frame = fh_replay_player_next(player, &error));) {
        assert_as_the_server_had_it(frame);
        for (int i = 0; i < frame->event_count; i++) {
            const fh_event *read = &frame->events[i], *sent = &had.events[events++];
            cr_assert(read->type == sent->type && read->tick == sent->tick &&
                      read->pawn == sent->pawn && read->value == sent->value);
        }
        news += frame->news_count;
        messages += frame->message_count;
    }
    cr_assert(error.status == FH_OK && fh_replay_player_blend(player, 1)->tick == TICKS);
    cr_assert(events == had.event_count && events > 2 && news == 3 && messages == 1);
    fh_replay_player_destroy(player);
}

Test(replay_player, a_seek_either_way_gives_that_tick_and_only_its_news) {
    record();
    fh_replay_player *player = open_player(had.path, fh_toy_rules());
    const int ticks[] = {45, 45, 12, 95, SHUT - 1, SHUT, NEW_LEVEL, NEW_LEVEL + 1, 2};
    for (int i = 0; i < FH_COUNT(ticks); i++) {
        const fh_replay_frame *frame = frame_at(player, (fh_tick)ticks[i]);
        assert_as_the_server_had_it(frame);
        cr_assert_eq(frame->news_count + frame->message_count, 0);
    }
    const fh_replay_frame *frame = frame_at(player, CAUGHT + 1);
    cr_assert(frame->news_count == 1 && frame->news->news == FH_OBJECT_REMOVED);
    cr_assert_eq(((const fh_toy *)frame->news->object.data)->secret, 7);
    const fh_message *shout = &frame->messages->message;
    cr_assert(shout->type == &fh_toy_shout && ((const fh_toy_number *)shout->data)->number == 3);
    cr_assert_str_eq(shout->bytes, "out");
    cr_assert_str_eq(frame->pawns->name, "ada");
    cr_assert_eq(frame->inputs->view_yaw, 90);
    fh_replay_player_destroy(player);
}

Test(replay_player, a_blend_is_between_two_ticks) {
    record();
    fh_replay_player *player = open_player(had.path, fh_toy_rules());
    fh_solid_info lifts[3];
    fh_point pawns[3];
    for (int i = 0; i < 3; i++) {
        const fh_replay_frame *frame =
            i < 2 ? frame_at(player, 15 + (fh_tick)i) : fh_replay_player_blend(player, 0.5F);
        cr_assert(fh_replay_player_solid(player, 2, &lifts[i]));
        pawns[i] = frame->pawns->position;
    }
    cr_assert(pawns[0].z != pawns[1].z && lifts[0].position.y != lifts[1].position.y);
    cr_assert_leq(abs(pawns[0].z + pawns[1].z - 2 * pawns[2].z), 1);
    cr_assert_leq(abs(lifts[0].position.y + lifts[1].position.y - 2 * lifts[2].position.y), 2);
    const fh_toy *ball = fh_replay_player_blend(player, 0.5F)->objects[1].data;
    cr_assert_eq(fh_metres(ball->position.x), 14.5);
    assert_as_the_server_had_it(fh_replay_player_blend(player, NAN));
    fh_replay_player_destroy(player);
}

Test(replay_player, other_rules_get_what_they_can_match_by_name) {
    typedef struct new_ball {
        float spin, secret;
    } new_ball;
    static const fh_field fields[] = {
        {FH_FIELD(new_ball, spin, FH_FIELD_FLOAT)},
        {FH_FIELD(new_ball, secret, FH_FIELD_FLOAT), .step = 0.5F, .max = 99}};
    static const fh_object_type ball = {"ball", FH_TABLE(new_ball, fields)};
    record();
    fh_rules *rules = fh_rules_create(NULL);
    cr_assert(fh_rules_add_object(rules, &ball, NULL) &&
              fh_rules_add_state(rules, &fh_toy_secret_block, NULL));
    fh_replay_player *player = open_player(had.path, rules);
    fh_rules_destroy(rules);
    cr_assert(fh_replay_player_summary(player).is_foreign);
    const fh_replay_frame *frame = frame_at(player, SHUT);
    const new_ball *read = frame->objects[1].data;
    cr_assert(frame->objects[1].type == &ball && read->secret == 7 && read->spin == 0);
    frame = frame_at(player, 75);
    fh_replay_player *own = open_player(had.path, fh_toy_rules());
    cr_assert_eq(hash_of(frame->pawns, NULL, 0), hash_of(frame_at(own, 75)->pawns, NULL, 0));
    fh_replay_player_destroy(own);
    fh_replay_player_destroy(player);

    player = open_player(had.path, NULL);
    const fh_object *objects = frame_at(player, SHUT)->objects;
    cr_assert(objects[0].type->table.field_count == 0 && objects[1].type->table.field_count == 1);
    cr_assert_str_eq(objects[1].type->name, "ball");
    cr_assert_eq(fh_metres(((const fh_point *)objects[1].data)->x), SHUT - 1);
    fh_replay_player_destroy(player);
}

Test(replay_player, the_samples_play_to_their_ends) {
    const char *const paths[] = {FH_TEST_SAMPLE("match-v1.replay"),
                                 FH_TEST_SAMPLE("game-v1.replay")};
    for (int i = 0; i < FH_COUNT(paths); i++) {
        fh_replay_player *player = open_player(paths[i], NULL);
        fh_error error;
        fh_tick tick = fh_replay_player_summary(player).first_tick;
        for (const fh_replay_frame *frame; (frame = fh_replay_player_next(player, &error));) {
            cr_assert_eq(frame->tick, tick++);
        }
        cr_assert_eq(error.status, FH_OK, "%s", error.message);
        cr_assert_eq(tick, fh_replay_player_summary(player).last_tick + 1);
        fh_replay_player_destroy(player);
    }
}

Test(replay_player, damage_is_named_and_the_frames_before_it_still_play) {
    record();
    size_t size = 0;
    char *bytes = fh_test_read(had.path, &size);
    bytes[size - 60] ^= 1;
    fh_replay_player *player =
        open_player(fh_test_write_bytes("bad.replay", bytes, size), fh_toy_rules());
    fh_error error;
    while (fh_replay_player_next(player, &error)) {
    }
    cr_assert(error.status == FH_ERROR_INVALID && !fh_replay_player_blend(player, 1));
    fh_assert_contains(error.message, "bad.replay: the block at byte");
    assert_as_the_server_had_it(frame_at(player, SHUT));
    fh_replay_player_destroy(player);
    cr_assert_null(fh_replay_player_create(FH_TEST_SAMPLE("desync-v1.replay"), NULL, &error));
    fh_assert_contains(error.message, "desync-v1.replay: it holds no ticks");
}
