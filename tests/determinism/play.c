/* Plays the corpus at three tick rates, and prints "RATE TICK HASH" for every tick. Given a rate
 * and a tick, it prints every field of every pawn there instead. Exits 1 if the corpus leaves out a
 * built-in part, and 3 if this CPU or build lacks the vector width. */
#include "shared/base/hash.h"
#include "shared/sim/push.h"
#include "shared/sim/schedule.h"
#include "shared/world/timeline.h"
#include "tests/determinism/corpus.h"
#include "tests/determinism/coverage.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PAWNS = CORPUS_MAX_SCRIPTS + CORPUS_MAX_WANDERERS, EXIT_NO_SUCH_WIDTH = 3 };

typedef struct player {
    fh_pawn_id id;
    fh_state state;
    fh_accumulator input;
    fh_schedule schedule;
    fh_handle last_order;
    fh_random random;
} player;

typedef struct match {
    const corpus *corpus;
    fh_workspace *workspace;
    coverage coverage;
    long shown_rate, shown_tick;

    fh_world *world;
    player players[MOST_PAWNS];
    int count;
} match;

static bool give_order(match *self, player *pawn, const cue *what, fh_error *error) {
    fh_order order = what->order;
    fh_cancel cancel = {(int32_t)pawn->last_order};
    order.data = what->cancels_last ? &cancel : order.data;
    pawn->last_order = fh_schedule_add(&pawn->schedule, self->world, &pawn->state,
                                       fh_world_tick(self->world), &order, error);
    return pawn->last_order != 0;
}

static bool follow(match *self, player *pawn, const cue *what, fh_error *error) {
    fh_world *world = self->world;
    fh_tick tick = fh_world_tick(world);
    switch (what->kind) {
    case CUE_INPUT:
        return fh_accumulator_add(&pawn->input, fh_world_rules(world), &fh_input_block,
                                  &what->input, error);
    case CUE_ORDER:
        return give_order(self, pawn, what, error);
    case CUE_TARGET:
        pawn->schedule.has_target = true;
        pawn->schedule.target = what->target;
        return true;
    case CUE_SET:
        return fh_world_set(world, tick, pawn->id, (fh_setting){what->name, what->value}, error);
    case CUE_SOLID:
        return fh_world_switch_solid(world, tick, what->name, what->enabled, error);
    default:
        return fh_world_switch_guide(world, tick, what->name, what->enabled, error);
    }
}

/* One draw a statement, since C leaves the order within an initialiser open. */
static fh_input random_input(fh_random *random) {
    fh_input input = {.move = fh_direction_vector(fh_random_below(random, 9))};
    input.gamepad = fh_random_below(random, 4) == 0;
    if (input.gamepad) {
        input.move.x = (float)fh_random_between(random, -1, 1);
    }
    input.view_yaw = (float)fh_random_between(random, -180, 180);
    input.view_pitch = (float)fh_random_between(random, -60, 60);
    input.jump = fh_random_below(random, 3) == 0;
    input.dash = fh_random_below(random, 8) == 0;
    input.crouch = fh_random_below(random, 8) == 0;
    return input;
}

static void wander(match *self, player *pawn) {
    const corpus *recorded = self->corpus;
    int rate = fh_world_tick_rate(self->world);
    if (fh_random_below(&pawn->random, rate / 2) == 0) {
        (void)follow(self, pawn, &(cue){CUE_INPUT, .input = random_input(&pawn->random)}, NULL);
    }
    if (fh_random_below(&pawn->random, rate) == 0) {
        const cue *what = &recorded->cues[fh_random_below(&pawn->random, recorded->cue_count)];
        /* An order may be refused, as for a full queue. */
        if (what->kind != CUE_SOLID && what->kind != CUE_GUIDE) {
            (void)follow(self, pawn, what, NULL);
        }
    }
}

static bool steer(match *self, fh_error *error) {
    const corpus *recorded = self->corpus;
    int rate = fh_world_tick_rate(self->world);
    for (const cue *what = recorded->cues; what < recorded->cues + recorded->cue_count; what++) {
        bool is_due = (fh_tick)(what->at * rate + 0.5) == fh_world_tick(self->world);
        if (is_due && !follow(self, &self->players[what->pawn], what, error)) {
            fh_error_prefix(error, "pawn %d at %g s", what->pawn, what->at);
            return false;
        }
    }
    for (int i = recorded->script_count; i < self->count; i++) {
        wander(self, &self->players[i]);
    }
    return true;
}

static uint64_t step(match *self, player *pawn, const fh_body *body) {
    fh_world *world = self->world;
    const fh_rules *rules = fh_world_rules(world);
    fh_tick tick = fh_world_tick(world);
    fh_command command;
    fh_external_input external;
    fh_step_result result;
    fh_accumulator_take(&pawn->input, rules, fh_world_tick_rate(world), tick, &command);
    fh_schedule_take(&pawn->schedule, tick, &external);
    memcpy(external.push, body->push, sizeof external.push);
    fh_step_pawn(world, self->workspace, pawn->id, &pawn->state, &command, &external, &result);
    coverage_note(&self->coverage, world, pawn->id, &pawn->state, &external, &result);
    uint64_t hash = fh_words_hash(fh_state_layout(rules), pawn->state.words);
    for (int i = 0; i < result.event_count; i++) {
        hash =
            fh_hash_add(fh_hash_add(hash, result.events[i].type), (uint32_t)result.events[i].value);
    }
    return hash;
}

static void show_fields(const match *self) {
    fh_layout layout = fh_state_layout(fh_world_rules(self->world));
    for (int i = 0; i < self->count; i++) {
        for (int word = 0; word < layout.count; word++) {
            int32_t value = self->players[i].state.words[word];
            (void)printf("pawn %d %s is %.9g\n", i, layout.words[word].name,
                         fh_word_value(&layout.words[word], value));
        }
    }
}

static void tick_all(match *self) {
    int rate = fh_world_tick_rate(self->world);
    fh_tick tick = fh_world_tick(self->world);
    fh_body bodies[MOST_PAWNS];
    for (int i = 0; i < self->count; i++) {
        bodies[i] = fh_body_of(self->players[i].id, &self->players[i].state);
    }
    fh_bodies_push(bodies, self->count, rate);
    uint64_t hash = FH_HASH_START;
    for (int i = 0; i < self->count; i++) {
        hash = fh_hash_add(hash, step(self, &self->players[i], &bodies[i]));
    }
    if (!self->shown_rate) {
        (void)printf("%d %" PRIu64 " %016" PRIx64 "\n", rate, tick, hash);
    } else if (rate == self->shown_rate && tick == (fh_tick)self->shown_tick) {
        show_fields(self);
    }
    fh_world_seek(self->world, tick + 1);
    fh_world_forget(self->world, tick + 1);
}

static bool play_at(match *self, int rate, fh_error *error) {
    const corpus *recorded = self->corpus;
    self->world = fh_world_create(&(fh_world_def){recorded->level, recorded->rules, rate}, error);
    if (!self->world) {
        return false;
    }
    self->count = recorded->script_count + recorded->wanderer_count;
    for (int i = 0; i < self->count; i++) {
        player *pawn = &self->players[i];
        *pawn = (player){.id = (fh_pawn_id)i + 1,
                         .random = fh_random_from((uint64_t)rate, (uint64_t)i)};
        fh_place start = i < recorded->script_count ? recorded->starts[i]
                                                    : fh_world_spawn(self->world, pawn->id);
        fh_state_spawn(self->world, pawn->id, start.position, start.yaw, pawn->id, &pawn->state);
    }
    bool is_sound = true;
    for (int tick = 0; is_sound && tick < recorded->seconds * rate; tick++) {
        is_sound = steer(self, error);
        tick_all(self);
    }
    fh_world_destroy(self->world);
    return is_sound;
}

static bool play(match *self, fh_error *error) {
    uint64_t fingerprint = 0;
    if (!play_at(self, FH_DEFAULT_TICK_RATE, error) || !play_at(self, FH_MIN_TICK_RATE, error) ||
        !play_at(self, FH_MAX_TICK_RATE, error) || !fh_simulation_hash(&fingerprint, error)) {
        return false;
    }
    (void)printf("fingerprint %016" PRIx64 "\n", fingerprint);
    return coverage_is_complete(&self->coverage, self->corpus->rules) ||
           fh_fail(error, FH_ERROR_CHECK, "Add what is missing to corpus.json.");
}

int main(int argc, char **argv) {
    if (argc != 3 && argc != 5) {
        (void)fputs("Usage: play FOLDER LANES [RATE TICK]\n", stderr);
        return 2;
    }
    static match self;
    fh_error error;
    self.shown_rate = argc == 5 ? strtol(argv[3], NULL, 10) : 0;
    self.shown_tick = argc == 5 ? strtol(argv[4], NULL, 10) : 0;
    self.workspace = fh_workspace_create((int)strtol(argv[2], NULL, 10), &error);
    if (!self.workspace) {
        return error.status == FH_ERROR_INVALID ? EXIT_NO_SUCH_WIDTH : 1;
    }
    corpus *recorded = corpus_read(argv[1], &error);
    self.corpus = recorded;
    bool is_played = recorded && play(&self, &error);
    if (!is_played) {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    corpus_destroy(recorded);
    fh_workspace_destroy(self.workspace);
    return is_played ? 0 : 1;
}
