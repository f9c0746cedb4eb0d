/* Replays. Mutations survive neither checksums nor compression, so unless the input has the
 * signature, it is a list of blocks in the clear, which are written out as a replay first. */
#include "tests/fuzz/targets.h"

#include "proto/replay/block.h"
#include "proto/replay/journal.h"
#include "proto/replay/reader.h"
#include "shared/schema/rules.h"

#include <foothold/parts.h>
#include <foothold/recording.h>
#include <foothold/replay.h>
#include <stdlib.h>
#include <string.h>

static void write_blocks(const char *path, const uint8_t *bytes, size_t size) {
    FILE *file = fh_blocks_create(path, NULL);
    fh_fuzz_require(file != NULL);
    for (fh_byte_reader in = {bytes, size}; in.left > 0 && !in.failed;) {
        fh_block_label label = {.kind = (uint32_t)fh_get_uint(&in, UINT32_MAX)};
        label.first_tick = fh_get_uint(&in, UINT64_MAX);
        label.tick_count = (uint32_t)fh_get_uint(&in, UINT32_MAX);
        size_t length = (size_t)fh_get_uint(&in, SIZE_MAX);
        length = length < in.left ? length : in.left;
        fh_byte_writer content = {.bytes = {(void *)in.at, (int)length}};
        fh_fuzz_require(fh_blocks_append(file, label, &content, NULL));
        in.at += length;
        in.left -= length;
    }
    (void)fclose(file);
}

static void write_whole(const char *path, const uint8_t *bytes, size_t size) {
    FILE *file = fopen(path, "wbx");
    fh_fuzz_require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

/* As a viewer does, which needs no simulation and jumps about. */
static void browse(const char *path) {
    fh_error error = {0};
    fh_replay *replay = fh_replay_open(path, &error);
    if (!fh_fuzz_outcome(replay != NULL, &error)) {
        return;
    }
    const fh_replay_info *info = fh_replay_about(replay);
    fh_replay_seek(replay, info->first_tick / 2 + info->end_tick / 2);
    for (int i = 0; i < 4 && fh_replay_next(replay, &error); i++) {
        (void)fh_fuzz_outcome(fh_replay_level(replay, &error) != NULL, &error);
    }
    fh_replay_close(replay);
}

static void play(const char *path) {
    fh_error error = {0};
    fh_replay_player *player = fh_replay_player_create(path, NULL, &error);
    if (!fh_fuzz_outcome(player != NULL, &error)) {
        return;
    }
    fh_replay_summary summary = fh_replay_player_summary(player);
    fh_replay_player_seek(player, summary.first_tick / 2 + summary.last_tick / 2);
    for (int i = 0; i < 6 && fh_replay_player_next(player, NULL); i++) {
        const fh_replay_frame *frame = fh_replay_player_blend(player, 0.5F);
        for (int k = 0; k < frame->pawn_count; k++) {
            const fh_pawn *pawn = &frame->pawns[k];
            fh_fuzz_require(pawn->mode->name &&
                            fh_words_in_range(fh_state_layout(fh_world_rules(pawn->world)),
                                              pawn->state->words));
        }
        if (i == 3) {
            fh_replay_player_seek(player, 0);
        }
    }
    fh_replay_player_destroy(player);
}

static bool check_entry(void *user, const fh_entry *entry) {
    (void)user;
    fh_fuzz_require(entry->kind <= FH_ENTRY_MESSAGE && strlen(entry->type) <= FH_MAX_NAME_BYTES);
    fh_fuzz_require(entry->layout.count <= FH_COUNT(entry->words));
    free(fh_fuzz_text(entry->bytes, entry->size));
    return true;
}

static void require_no_gap(const char *path) {
    fh_replay *replay = fh_replay_open(path, NULL);
    fh_fuzz_require(replay != NULL);
    fh_tick expected = fh_replay_about(replay)->first_tick;
    for (const fh_replay_tick *recorded; (recorded = fh_replay_next(replay, NULL)); expected++) {
        fh_fuzz_require(recorded->tick == expected);
    }
    fh_replay_close(replay);
}

/* A replay is sound even if it does not verify, as a desync dump or another game's does not. */
static bool run(const uint8_t *bytes, size_t size) {
    const char *path = fh_fuzz_scratch_path();
    (size >= 8 && memcmp(bytes, "FHREPLAY", 8) == 0 ? write_whole : write_blocks)(path, bytes,
                                                                                  size);
    browse(path);
    play(path);
    fh_error error = {0};
    bool has_journal = fh_fuzz_outcome(fh_journal_read(path, check_entry, NULL, &error), &error);
    bool verifies = fh_fuzz_outcome(fh_replay_verify(path, NULL, (fh_logger){0}, &error), &error);
    bool is_whole = verifies || error.status == FH_ERROR_CHECK || error.status == FH_ERROR_REFUSED;
    if (is_whole) {
        require_no_gap(path);
    }
    return has_journal && is_whole;
}

static void record(const char *path) {
    fh_server_def def = fh_server_defaults();
    def.port = 0;
    def.level = fh_fuzz_sample_level();
    fh_server *server = fh_server_create(&def, NULL);
    fh_recording *recording = server ? fh_recording_create(server, path, def.logger, NULL) : NULL;
    fh_fuzz_require(recording != NULL);
    fh_pawn_id pawn = fh_server_spawn(server, "ada", fh_point_at(0, 0, 0), 0, NULL);
    (void)fh_server_spawn(server, "bob", fh_point_at(0.3, 0, 0), 0, NULL);
    fh_teleport teleport = {.position = fh_point_at(3, 1, 0)};
    fh_order order = {.effect = &fh_effect_teleport, .data = &teleport};
    (void)fh_server_order(server, pawn, 3, &order, NULL);
    (void)fh_world_set(fh_server_world(server), 2, 0, (fh_setting){"max_speed", "7"}, NULL);
    (void)fh_world_switch_guide(fh_server_world(server), 4, "up", false, NULL);
    for (int tick = 0; tick < 6; tick++) {
        (void)fh_server_input(server, pawn,
                              &(fh_input){.move = fh_direction_vector(2), .jump = tick == 1}, NULL);
        fh_server_update(server, tick / 60.0);
    }
    fh_server_destroy(server);
    fh_recording_destroy(recording);
}

/* Blocks in the clear are written out as the present version, whose schema says more. */
static void put_present_schema(fh_byte_writer *clear, uint32_t version, fh_byte_reader stored) {
    fh_schema schema = {0};
    fh_byte_writer present = {0};
    fh_fuzz_require(fh_schema_read(&schema, version, &stored));
    fh_schema_write(&schema, &present);
    fh_put_uint(clear, (uint64_t)present.bytes.count);
    fh_put_bytes(clear, present.bytes.items, (size_t)present.bytes.count);
    free(present.bytes.items);
    fh_schema_free(&schema);
}

static void seed_from(const char *path, fh_seed_sink *sink) {
    fh_block_file blocks;
    fh_fuzz_require(fh_blocks_open(&blocks, path, NULL));
    fh_byte_writer clear = {0};
    for (int i = 0; i < blocks.count; i++) {
        const fh_block_entry *entry = &blocks.entries[i];
        uint8_t *content = fh_blocks_load(&blocks, i, NULL);
        fh_put_uint(&clear, entry->label.kind);
        fh_put_uint(&clear, entry->label.first_tick);
        fh_put_uint(&clear, entry->label.tick_count);
        if (entry->label.kind == FH_BLOCK_SCHEMA) {
            put_present_schema(&clear, blocks.version, (fh_byte_reader){content, entry->size});
        } else {
            fh_put_uint(&clear, entry->size);
            fh_put_bytes(&clear, content, entry->size);
        }
        free(content);
    }
    static uint8_t whole[1 << 15];
    fh_fuzz_require(fseek(blocks.file, 0, SEEK_SET) == 0);
    size_t size = fread(whole, 1, sizeof whole, blocks.file);
    fh_blocks_close(&blocks);
    sink(whole, size);
    sink(clear.bytes.items, (size_t)clear.bytes.count);
    free(clear.bytes.items);
}

static void seed(fh_seed_sink *sink) {
    const char *path = fh_fuzz_scratch_path();
    record(path);
    seed_from(path, sink);
    seed_from(FH_TEST_CHECKOUT "/tests/samples/desync-v1.replay", sink);
    seed_from(FH_TEST_CHECKOUT "/tests/samples/game-v1.replay", sink);
    seed_from(FH_TEST_CHECKOUT "/tests/samples/events-v2.replay", sink);
}

const fh_fuzz_target fh_fuzz_replay = {"replay", run, seed};
