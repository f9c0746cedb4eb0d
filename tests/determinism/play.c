/* Plays the corpus at three tick rates, and prints "RATE TICK HASH" for every tick. Given a rate
 * and a tick, it prints every field of every pawn there instead. Exits 1 if the corpus leaves out a
 * built-in part, and 3 if this CPU or build lacks the vector width. */
#include "shared/base/hash.h"
#include "shared/sim/sim.h"
#include "shared/world/timeline.h"
#include "tests/determinism/corpus.h"
#include "tests/determinism/coverage.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PAWNS = CORPUS_MAX_SCRIPTS + CORPUS_MAX_WANDERERS, EXIT_NO_SUCH_WIDTH = 3 };

typedef struct player {
    fh_local_pawn local;
    fh_handle last_order;
    fh_random random;
} player;

typedef struct match {
    const corpus *corpus;
    fh_sim sim;
    uint64_t hash; /* of the steps of this tick */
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
    pawn->last_order = fh_schedule_add(&pawn->local.schedule, self->world, &pawn->local.sim.state,
                                       fh_world_tick(self->world), &order, error);
    return pawn->last_order != 0;
}

static bool follow(match *self, player *pawn, const cue *what, fh_error *error) {
    fh_world *world = self->world;
    fh_tick tick = fh_world_tick(world);
    switch (what->kind) {
    case CUE_INPUT:
        return fh_accumulator_add(&pawn->local.input, fh_world_rules(world), &fh_input_block,
                                  &what->input, error);
    case CUE_ORDER:
        return give_order(self, pawn, what, error);
    case CUE_TARGET:
        fh_schedule_target(&pawn->local.schedule, &what->target);
        return true;
    case CUE_SET:
        return fh_world_set(world, tick, pawn->local.sim.id, (fh_setting){what->name, what->value},
                            error);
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
    input.use = fh_random_below(random, 6) == 0;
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

static void show_fields(const match *self) {
    fh_layout layout = fh_state_layout(fh_world_rules(self->world));
    for (int i = 0; i < self->count; i++) {
        for (int word = 0; word < layout.count; word++) {
            int32_t value = self->players[i].local.sim.state.words[word];
            (void)printf("pawn %d %s is %.9g\n", i, layout.words[word].name,
                         fh_word_value(&layout.words[word], value));
        }
    }
    for (int i = 0; i < self->sim.objects.count; i++) {
        const fh_stepped_state *state = &fh_sim_object_at(&self->sim, i)->state;
        layout = fh_stepped_layout(fh_world_rules(self->world), state->type);
        for (int word = 0; word < layout.count; word++) {
            (void)printf("object %d %s is %.9g\n", i, layout.words[word].name,
                         fh_word_value(&layout.words[word], state->words[word]));
        }
    }
    layout = fh_body_layout();
    for (int i = 0; i < self->sim.bodies.bodies.count; i++) {
        fh_saved_body body = {i, {fh_body_set_at(&self->sim.bodies, i)->state}};
        for (int word = 0; word < layout.count; word++) {
            (void)printf("body %d %s is %.9g\n", i, layout.words[word].name,
                         fh_word_value(&layout.words[word], body.words[word]));
        }
    }
}

static void hash_object(void *user, const fh_world *world, const fh_sim_object *object) {
    match *self = user;
    fh_layout layout = fh_stepped_layout(fh_world_rules(world), object->state.type);
    self->hash = fh_hash_add(self->hash, fh_words_hash(layout, object->state.words));
}

static void hash_step(void *user, const fh_world *world, fh_sim_pawn *pawn) {
    match *self = user;
    const fh_step_result *result = &pawn->result;
    coverage_note(&self->coverage, world, pawn->id, &pawn->state, &pawn->external, result);
    uint64_t hash = fh_words_hash(fh_state_layout(fh_world_rules(world)), pawn->state.words);
    for (int i = 0; i < result->event_count; i++) {
        hash = fh_hash_add(fh_hash_add(hash, result->events[i].type),
                           (uint32_t)result->events[i].value);
    }
    self->hash = fh_hash_add(self->hash, hash);
}

static void print_tick(void *user, const fh_world *world) {
    match *self = user;
    int rate = fh_world_tick_rate(world);
    fh_tick tick = fh_world_tick(world);
    coverage_note_bodies(&self->coverage, world);
    if (!self->shown_rate) {
        (void)printf("%d %" PRIu64 " %016" PRIx64 "\n", rate, tick,
                     fh_body_set_hash(&self->sim.bodies, self->hash));
    } else if (rate == self->shown_rate && tick == (fh_tick)self->shown_tick) {
        show_fields(self);
    }
}

static bool play_at(match *self, int rate, fh_error *error) {
    const corpus *recorded = self->corpus;
    self->world = fh_world_create(&(fh_world_def){recorded->level, recorded->rules, rate}, error);
    if (!self->world) {
        return false;
    }
    self->count = recorded->script_count + recorded->wanderer_count;
    bool is_sound = fh_sim_load_bodies(&self->sim, self->world, error);
    for (int i = 0; i < self->count; i++) {
        player *pawn = &self->players[i];
        *pawn = (player){.local.sim.id = (fh_pawn_id)i + 1,
                         .random = fh_random_from((uint64_t)rate, (uint64_t)i)};
        fh_place start = i < recorded->script_count
                             ? recorded->starts[i]
                             : fh_world_spawn(self->world, pawn->local.sim.id);
        fh_state_spawn(self->world, pawn->local.sim.id, start.position, start.yaw,
                       pawn->local.sim.id, &pawn->local.sim.state);
        is_sound = is_sound && fh_sim_add(&self->sim, &pawn->local.sim, error);
    }
    for (int tick = 0; is_sound && tick < recorded->seconds * rate; tick++) {
        is_sound = steer(self, error);
        self->hash = FH_HASH_START;
        fh_sim_tick(&self->sim, self->world, (fh_tick_info){.tick = (fh_tick)tick});
        fh_world_forget(self->world, (fh_tick)tick + 1);
    }
    fh_sim_clear(&self->sim);
    self->sim.objects.count = 0;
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
    fh_sim_def def = {.supply = fh_local_pawn_supply,
                      .object_stepped = hash_object,
                      .stepped = hash_step,
                      .committed = print_tick,
                      .user = &self,
                      .lanes = (int)strtol(argv[2], NULL, 10)};
    if (!fh_sim_init(&self.sim, &def, &error)) {
        return error.status == FH_ERROR_INVALID ? EXIT_NO_SUCH_WIDTH : 1;
    }
    corpus *recorded = corpus_read(argv[1], &error);
    self.corpus = recorded;
    bool is_played = recorded && play(&self, &error);
    if (!is_played) {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    corpus_destroy(recorded);
    fh_sim_free(&self.sim);
    return is_played ? 0 : 1;
}
