#include "proto/replay/block.h"
#include "proto/replay/reader.h"
#include "proto/replay/schema.h"
#include "proto/replay/writer.h"
#include "shared/base/hash.h"
#include "shared/schema/rules.h"
#include "shared/world/timeline.h"
#include "tests/support/rig.h"
#include "tests/support/scratch.h"

#include <criterion/criterion.h>
#include <foothold/recording.h>
#include <foothold/replay.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct seen_step {
    fh_tick tick;
    fh_pawn_id pawn;
    uint64_t hash;
    fh_point position;
    const char *mode;
    int event_count;
} seen_step;

typedef struct match {
    fh_rig *rig;
    fh_recording *recording;
    const char *path;
    fh_list steps;
    int errors;
    char error[512];
} match;

static void note_step(void *user, const fh_world *world, const fh_pawn_step *step) {
    fh_pawn view = fh_state_view(world, step->pawn, step->after);
    uint64_t hash = fh_words_hash(fh_state_layout(fh_world_rules(world)), step->after->words);
    seen_step seen = {step->tick,    step->pawn,      hash,
                      view.position, view.mode->name, step->result->event_count};
    cr_assert(fh_list_push(&((match *)user)->steps, &seen, NULL));
}

static void note_error(void *user, fh_log_level level, const char *message) {
    match *self = user;
    self->errors += level == FH_LOG_ERROR;
    (void)snprintf(self->error, sizeof self->error, "%s", message);
}

static match *record(fh_rig *rig, const char *level, const char *name) {
    match *self = fh_test_keep(calloc(1, sizeof *self));
    self->rig = rig;
    self->path = fh_test_path(name);
    fh_rig_start(rig, level);
    fh_error error;
    self->recording =
        fh_recording_create(rig->server, self->path, (fh_logger){note_error, self}, &error);
    cr_assert_not_null(self->recording, "%s", error.message);
    fh_server_probe probe = {.stepped = note_step, .user = self};
    cr_assert(fh_server_add_probe(rig->server, &probe));
    return self;
}

static fh_seat *add_bot(match *self, const char *link) {
    fh_seat *seat = fh_rig_seat(self->rig, link);
    seat->def.rules = self->rig->def.rules;
    seat->is_bot = true;
    fh_rig_connect(seat);
    fh_rig_settle(self->rig);
    return seat;
}

static void end(match *self) {
    fh_rig_destroy(self->rig);
    fh_recording_destroy(self->recording);
    fh_test_keep(self->steps.items);
}

static match *short_match(void) {
    match *self = record(fh_rig_create(1), FH_FLOOR, "match.replay");
    add_bot(self, "lan");
    fh_rig_run(self->rig, 2);
    end(self);
    return self;
}

static fh_error verify(const char *path, const fh_rules *rules) {
    fh_error error = {FH_OK};
    bool holds = fh_replay_verify(path, rules, (fh_logger){0}, &error);
    cr_assert_eq(holds, error.status == FH_OK);
    return error;
}

static void assert_verifies(const char *path) {
    fh_error error = verify(path, NULL);
    cr_assert_eq(error.status, FH_OK, "%s", error.message);
}

static fh_replay *open_replay(const char *path) {
    fh_error error;
    fh_replay *replay = fh_replay_open(path, &error);
    cr_assert_not_null(replay, "%s", error.message);
    return replay;
}

static void assert_same_step(const fh_recorded_pawn_map *map, fh_tick tick,
                             const fh_replay_step *step, const seen_step *seen) {
    fh_recorded_pawn figure = fh_recorded_pawn_of(map, &step->after);
    cr_assert(tick == seen->tick && step->pawn == seen->pawn &&
                  step->event_count == seen->event_count &&
                  fh_words_hash(map->schema->state, step->after.words) == seen->hash &&
                  figure.position[0] == fh_metres(seen->position.x) &&
                  figure.position[1] == fh_metres(seen->position.y) &&
                  figure.position[2] == fh_metres(seen->position.z) &&
                  strcmp(figure.mode, seen->mode) == 0,
              "tick %" PRIu64 ", pawn %u", tick, step->pawn);
}

/* The file must hold the match's steps from its start, exactly. Returns how many it holds. */
static int count_true_steps(const match *self, const char *path, fh_tick *end_tick) {
    fh_replay *replay = open_replay(path);
    fh_recorded_pawn_map map = fh_recorded_pawn_map_of(&fh_replay_about(replay)->schema);
    const seen_step *seen = self->steps.items;
    int count = 0;
    fh_error error;
    for (const fh_replay_tick *recorded; (recorded = fh_replay_next(replay, &error));) {
        for (int i = 0; i < recorded->count; i++) {
            cr_assert_lt(count, self->steps.count);
            assert_same_step(&map, recorded->tick, &recorded->steps[i], &seen[count++]);
        }
    }
    cr_assert_eq(error.status, FH_OK, "%s", error.message);
    *end_tick = fh_replay_about(replay)->end_tick;
    fh_replay_close(replay);
    return count;
}

static void change_world(fh_rig *rig, fh_pawn_id pawn) {
    fh_world *world = fh_server_world(rig->server);
    fh_tick tick = fh_rig_tick(rig);
    cr_assert(fh_world_set(world, tick + 45, 0, (fh_setting){"max_speed", "9"}, NULL));
    cr_assert(fh_world_set(world, tick, pawn, (fh_setting){"gravity", "5"}, NULL));
    cr_assert(fh_world_set(world, tick + 100, 0, (fh_setting){"max_speed", NULL}, NULL));
    fh_guide_def guide = fh_guide_defaults();
    guide.name = "everywhere";
    guide.rotation[1] = 20;
    guide.shapes = &(fh_shape_def){FH_SHAPE_SPHERE, .radius = 200};
    guide.shape_count = 1;
    cr_assert(fh_world_put_guide(world, tick + 10, &guide, NULL));
    cr_assert(fh_world_switch_guide(world, tick + 70, guide.name, false, NULL));
}

static match *eventful_match(void) {
    fh_rig *rig = fh_rig_create(2);
    rig->def.start_tick = UINT32_MAX - 100;
    match *self = record(rig, NULL, "match.replay");
    fh_seat *first = add_bot(self, "wifi"), *second = add_bot(self, FH_LOSSY);
    change_world(rig, fh_seat_pawn(first));
    fh_rig_run(rig, 3);
    fh_rig_teleport(rig, fh_seat_pawn(second), 0, 5, 0);
    fh_rig_run(rig, 0.5);
    fh_rig_leave(first);
    fh_rig_run(rig, 0.7);
    fh_level *level = fh_test_level(FH_FLOOR_WITH("", ", \"name\": \"floor\""));
    cr_assert(fh_server_change_level(rig->server, level, NULL));
    fh_level_destroy(level);
    add_bot(self, "lan");
    change_world(rig, fh_seat_pawn(second));
    fh_rig_run(rig, 2);
    end(self);
    return self;
}

Test(replay, holds_every_step_of_an_eventful_match_and_verifies) {
    match *self = eventful_match();
    fh_tick end_tick = 0;
    cr_assert_gt(self->steps.count, 600);
    cr_assert_eq(count_true_steps(self, self->path, &end_tick), self->steps.count);
    assert_verifies(self->path);
    cr_assert_eq(self->errors, 0);
}

Test(replay, seeks_to_any_tick_with_its_level_and_world) {
    match *self = eventful_match();
    fh_replay *replay = open_replay(self->path);
    cr_assert_eq(fh_replay_about(replay)->level_count, 2);
    fh_workspace *workspace = fh_workspace_create(0, NULL);
    fh_random random = fh_random_from(3, 0);
    int on_the_floor = 0;
    for (int round = 0; round < 16; round++) {
        const seen_step *seen =
            (seen_step *)self->steps.items + fh_random_below(&random, self->steps.count);
        fh_replay_seek(replay, seen->tick);
        fh_error error;
        const fh_replay_tick *recorded = fh_replay_next(replay, &error);
        cr_assert(recorded && recorded->tick == seen->tick);
        on_the_floor += strcmp(fh_level_name(fh_replay_level(replay, NULL)), "floor") == 0;
        const fh_world *world = fh_replay_world(replay, NULL, &error);
        cr_assert_not_null(world, "%s", error.message);
        const fh_replay_step *step = &recorded->steps[0];
        fh_state state = step->before;
        fh_step_result result;
        fh_step_pawn(world, workspace, step->pawn, &state, &step->command,
                     &step->external_words.external, &result);
        cr_assert_eq(
            fh_words_differ(fh_replay_about(replay)->schema.state, state.words, step->after.words),
            -1);
    }
    cr_assert(on_the_floor > 0 && on_the_floor < 16);
    fh_workspace_destroy(workspace);
    fh_replay_close(replay);
}

Test(replay, lacks_under_a_second_at_any_moment_and_tick_rate) {
    static const int rates[] = {20, 61, 128};
    for (int i = 0; i < FH_COUNT(rates); i++) {
        fh_rig *rig = fh_rig_create(4);
        rig->def.tick_rate = rates[i];
        match *self = record(rig, FH_FLOOR, fh_test_format("%d.replay", rates[i]));
        add_bot(self, "lan");
        for (int moment = 0; moment < 8; moment++) {
            fh_rig_run(rig, 0.17);
            fh_tick end_tick = 0;
            count_true_steps(self, self->path, &end_tick);
            cr_assert_lt(fh_rig_tick(rig) - end_tick, (fh_tick)rates[i]);
        }
        assert_verifies(self->path);
        end(self);
    }
}

Test(replay, cut_anywhere_keeps_its_whole_blocks) {
    match *self = short_match();
    size_t size = 0;
    const char *bytes = fh_test_read(self->path, &size);
    fh_block_file blocks;
    cr_assert(fh_blocks_open(&blocks, self->path, NULL));
    fh_tick whole_until = 0;
    for (int i = 2; i < blocks.count; i++) {
        const fh_block_entry *entry = &blocks.entries[i];
        const size_t extras[] = {0, 1, 31, 32, 31 + entry->stored_size};
        for (int j = 0; j < FH_COUNT(extras); j++) {
            const char *cut = fh_test_write_bytes("cut", bytes, entry->offset + extras[j]);
            fh_tick end_tick = 0;
            count_true_steps(self, cut, &end_tick);
            cr_assert_eq(end_tick, whole_until);
        }
        if (entry->label.kind == FH_BLOCK_TICKS) {
            whole_until = entry->label.first_tick + entry->label.tick_count;
        }
    }
    cr_assert_gt(whole_until, 120);
    fh_error error = verify(fh_test_write_bytes("cut", bytes, 40), NULL);
    fh_assert_contains(error.message, "it ends before anything was recorded");
    fh_blocks_close(&blocks);
}

/* Copies the blocks with these indices, in this order. */
static const char *splice(const char *path, const fh_block_file *blocks, const int *order,
                          int count) {
    const char *bytes = fh_test_read(path, NULL);
    fh_byte_writer copy = {0};
    fh_put_bytes(&copy, bytes, blocks->entries[0].offset);
    for (int i = 0; i < count; i++) {
        const fh_block_entry *entry = &blocks->entries[order[i]];
        fh_put_bytes(&copy, bytes + entry->offset, 32 + entry->stored_size);
    }
    return fh_test_write_bytes("spliced", fh_test_keep(copy.bytes.items), (size_t)copy.bytes.count);
}

typedef enum edit { DROP, REPEAT, SWAP_WITH_NEXT, EDITS } edit;

/* Of the first `count` blocks. */
static fh_error verify_edited(const char *path, const fh_block_file *blocks, int count, edit kind,
                              int at) {
    int order[128], length = 0;
    cr_assert_lt(count, FH_COUNT(order));
    for (int i = 0; i < count; i++) {
        for (int copies = i != at || kind == SWAP_WITH_NEXT ? 1 : 2 * (kind == REPEAT); copies > 0;
             copies--) {
            order[length++] = i;
        }
    }
    if (kind == SWAP_WITH_NEXT) {
        order[at] = at + 1;
        order[at + 1] = at;
    }
    return verify(splice(path, blocks, order, length), NULL);
}

Test(replay, any_block_that_is_missing_repeated_or_moved_is_damage) {
    const char *path = eventful_match()->path;
    fh_block_file blocks;
    cr_assert(fh_blocks_open(&blocks, path, NULL));
    for (int at = 0; at < blocks.count - 1; at++) {
        for (edit kind = DROP; kind < EDITS; kind++) {
            fh_error error = verify_edited(path, &blocks, blocks.count, kind, at);
            cr_assert_eq(error.status, FH_ERROR_INVALID, "edit %d of block %d (%c): %s", kind, at,
                         blocks.entries[at].label.kind, error.message);
        }
    }
    fh_blocks_close(&blocks);
}

Test(replay, that_was_never_closed_still_cannot_lose_or_repeat_ticks) {
    const char *path = short_match()->path;
    fh_block_file blocks;
    cr_assert(fh_blocks_open(&blocks, path, NULL));
    int count = blocks.count - 1;
    for (int at = 2; at < count - 1; at++) {
        fh_block_label label = blocks.entries[at].label;
        cr_assert_eq(label.kind, FH_BLOCK_TICKS);
        fh_error error = verify_edited(path, &blocks, count, DROP, at);
        const char *gap = fh_test_format("ticks %" PRIu64 " to %" PRIu64 " are missing",
                                         label.first_tick + 1, label.first_tick + label.tick_count);
        fh_assert_contains(error.message, gap);
        error = verify_edited(path, &blocks, count, REPEAT, at);
        fh_assert_contains(error.message, "is repeated or out of order");
        cr_assert_eq(verify_edited(path, &blocks, count, SWAP_WITH_NEXT, at).status,
                     FH_ERROR_INVALID);
        cr_assert_eq(verify_edited(path, &blocks, at + 1, DROP, at).status, FH_OK);
    }
    fh_blocks_close(&blocks);
}

Test(replay, a_flipped_bit_is_reported_as_damage) {
    match *self = short_match();
    size_t size = 0;
    char *bytes = fh_test_read(self->path, &size);
    fh_block_file blocks;
    cr_assert(fh_blocks_open(&blocks, self->path, NULL));
    int end_block_at = (int)blocks.entries[blocks.count - 1].offset;
    fh_blocks_close(&blocks);
    fh_random random = fh_random_from(5, 0);
    for (int round = 0; round < 24; round++) {
        int at = fh_random_below(&random, end_block_at), bit = 1 << fh_random_below(&random, 7);
        bytes[at] = (char)(bytes[at] ^ bit);
        fh_error error = verify(fh_test_write_bytes("flipped", bytes, size), NULL);
        cr_assert_eq(error.status, FH_ERROR_INVALID, "byte %d: %s", at, error.message);
        bytes[at] = (char)(bytes[at] ^ bit);
    }
}

Test(replay, a_full_disk_ends_the_recording_and_not_the_match) {
    match *self = record(fh_rig_create(6), FH_FLOOR, "match.replay");
    fh_seat *seat = add_bot(self, "lan");
    size_t size = 0;
    fh_test_read(self->path, &size);
    struct rlimit before;
    cr_assert_eq(getrlimit(RLIMIT_FSIZE, &before), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){size + 1500, before.rlim_max}), 0);
    for (int i = 0; i < 2000 && fh_recording_is_running(self->recording); i++) {
        fh_rig_run(self->rig, 0.02);
    }
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &before), 0);
    fh_tick full_at = fh_rig_tick(self->rig);
    fh_rig_run(self->rig, 2);
    cr_assert_geq(fh_rig_tick(self->rig), full_at + 119);
    cr_assert_eq(fh_client_state(seat->client).phase, FH_CLIENT_PLAYING);
    end(self);
    cr_assert_eq(self->errors, 1);
    fh_assert_contains(self->error, "match.replay: cannot write");
    fh_tick end_tick = 0;
    cr_assert_gt(count_true_steps(self, self->path, &end_tick), 0);
    cr_assert_lt(full_at - end_tick, 60);
    assert_verifies(self->path);
}

Test(replay, never_overwrites_a_file_even_through_a_link) {
    fh_rig *rig = fh_rig_hosting(FH_FLOOR);
    const char *paths[] = {fh_test_write("precious", "keep me"), fh_test_path("link")};
    cr_assert_eq(symlink(paths[0], paths[1]), 0);
    for (int i = 0; i < FH_COUNT(paths); i++) {
        fh_error error;
        cr_assert_null(fh_recording_create(rig->server, paths[i], (fh_logger){0}, &error));
        fh_assert_contains(error.message, "never overwrites");
    }
    cr_assert_str_eq(fh_test_read(paths[0], NULL), "keep me");
    fh_rig_destroy(rig);
}

/* One pawn that stands for 100 ticks; `spoil` may change what is recorded of each step. */
static const char *record_spoilt(const char *name,
                                 void (*spoil)(fh_tick, fh_state *, fh_step_result *)) {
    fh_level *level = fh_test_level(FH_FLOOR);
    fh_world *world = fh_world_create(&(fh_world_def){level, .tick_rate = 60}, NULL);
    fh_workspace *workspace = fh_workspace_create(0, NULL);
    fh_replay_writer *writer = fh_replay_writer_create(fh_test_path(name), world, NULL);
    fh_state state;
    fh_state_spawn(world, 7, (fh_point){0}, 0, 1, &state);
    for (fh_tick tick = 0; tick < 100; tick++) {
        fh_state before = state;
        fh_command command = {{0}};
        fh_step_result result;
        fh_world_seek(world, tick);
        fh_step_pawn(world, workspace, 7, &state, &command, NULL, &result);
        spoil(tick, &state, &result);
        fh_replay_write_step(writer, world,
                             &(fh_pawn_step){fh_world_tick(world), 7, "Ann", &before, &state,
                                             &command, .result = &result});
        fh_replay_write_tick(writer, world);
    }
    cr_assert(fh_replay_writer_close(writer, NULL));
    fh_workspace_destroy(workspace);
    fh_world_destroy(world);
    fh_level_destroy(level);
    return fh_test_path(name);
}

static void spoil_state(fh_tick tick, fh_state *state, fh_step_result *result) {
    (void)result;
    state->core.velocity[2] += tick == 44;
    state->core.position.x += tick == 70;
}

static void spoil_events(fh_tick tick, fh_state *state, fh_step_result *result) {
    (void)state;
    if (tick == 50) {
        result->events[result->event_count++] = (fh_step_event){0};
    }
}

Test(replay, verify_names_the_first_tick_and_field_that_differ) {
    fh_error error = verify(record_spoilt("state", spoil_state), NULL);
    cr_assert_eq(error.status, FH_ERROR_CHECK);
    fh_assert_contains(error.message, "tick 45, pawn 7 (Ann): velocity.z differs: recorded "
                                      "0.000244140625, resimulated 0");
    error = verify(record_spoilt("events", spoil_events), NULL);
    cr_assert_eq(error.status, FH_ERROR_CHECK);
    fh_assert_contains(error.message, "tick 51, pawn 7 (Ann): the events differ");
}

/* As a release with other maths, and a kind of block that is unknown here, would have written it.
 */
static const char *copy_as_another_release(const char *path) {
    fh_block_file blocks;
    cr_assert(fh_blocks_open(&blocks, path, NULL));
    FILE *copy = fh_blocks_create(fh_test_path("other.replay"), NULL);
    for (int i = 0; i < blocks.count; i++) {
        const fh_block_entry *entry = &blocks.entries[i];
        const uint8_t *bytes = fh_test_keep(fh_blocks_load(&blocks, i, NULL));
        fh_byte_writer content = {0};
        if (entry->label.kind == FH_BLOCK_SCHEMA) {
            fh_schema schema = {0};
            cr_assert(
                fh_schema_read(&schema, blocks.version, &(fh_byte_reader){bytes, entry->size}));
            schema.release = "9.9.9";
            schema.simulation_hash++;
            fh_schema_write(&schema, &content);
            fh_schema_free(&schema);
        } else if (entry->size > 0) {
            fh_put_bytes(&content, bytes, entry->size);
        }
        cr_assert(fh_blocks_append(copy, entry->label, &content, NULL));
        cr_assert(fh_blocks_append(copy, (fh_block_label){'?'}, &content, NULL));
        free(content.bytes.items);
    }
    cr_assert_eq(fclose(copy), 0);
    fh_blocks_close(&blocks);
    return fh_test_path("other.replay");
}

Test(replay, of_another_simulation_is_shown_but_not_verified) {
    match *self = short_match();
    const char *other = copy_as_another_release(self->path);
    fh_error error = verify(other, NULL);
    cr_assert_eq(error.status, FH_ERROR_REFUSED);
    fh_assert_contains(error.message, "another simulation recorded it (Foothold 9.9.9)");
    fh_tick end_tick = 0;
    cr_assert_eq(count_true_steps(self, other, &end_tick), self->steps.count);
    fh_replay *replay = open_replay(other);
    cr_assert_not_null(fh_replay_level(replay, NULL));
    fh_replay_close(replay);
}

Test(replay, of_a_game_verifies_only_with_its_rules) {
    static const fh_tag soaked = {"soaked"};
    fh_rules *rules = fh_rules_create(NULL);
    cr_assert(fh_rules_add_tag(rules, &soaked, NULL));
    fh_rig *rig = fh_rig_create(7);
    rig->def.rules = rules;
    match *self = record(rig, FH_FLOOR, "match.replay");
    add_bot(self, "lan");
    end(self);
    cr_assert_eq(verify(self->path, rules).status, FH_OK);
    fh_error error = verify(self->path, NULL);
    cr_assert_eq(error.status, FH_ERROR_REFUSED);
    fh_assert_contains(error.message, "other modes, moves or fields");
    fh_rules_destroy(rules);
}
