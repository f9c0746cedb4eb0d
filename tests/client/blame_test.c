/* Which kind of input is blamed, when the server's step differed from the client's in several. */
#include "client/cause.h"
#include "shared/schema/pack_order.h"
#include "shared/schema/rules.h"
#include "shared/sim/sim.h"
#include "tests/support/rig.h"

#include <criterion/criterion.h>
#include <foothold/parts.h>

/* The pawn stands against the south face of the wall. */
#define WALL                                                                                       \
    ",{\"shape\": \"box\", \"name\": \"wall\", \"size\": [8, 3, 1], \"position\": [0, 1.5, -1]}"

enum { PAWN = 1, FIRST = 64, TICKS = 3, RING = 4 };

/* A few ticks as the client predicted them, and as the server stepped them. */
typedef struct trial {
    fh_world *world;
    fh_workspace *workspace;
    fh_state start;
    fh_input assumed_input, input[TICKS];
    fh_external_input external[TICKS];
} trial;

static fh_command command_of(const trial *self, fh_input input) {
    const fh_rules *rules = fh_world_rules(self->world);
    fh_accumulator accumulator = {0};
    fh_command command = {{0}};
    cr_assert(fh_accumulator_add(&accumulator, rules, &fh_input_block, &input, NULL));
    fh_accumulator_take(&accumulator, rules, 60, 0, &command);
    return command;
}

static void step(trial *self, fh_tick tick, const fh_step_inputs *inputs, fh_state *state) {
    fh_step_result result;
    fh_world_seek_as_of(self->world, tick, inputs->revision);
    fh_step_pawn(self->world, self->workspace, PAWN, state, &inputs->command, &inputs->external,
                 &result);
}

static trial begin(void) {
    fh_level *level = fh_test_level(FH_FLOOR_WITH(WALL, ""));
    trial self = {fh_world_create(&(fh_world_def){level, .tick_rate = 60}, NULL),
                  fh_workspace_create(0, NULL)};
    fh_level_destroy(level);
    fh_state_spawn(self.world, PAWN, fh_point_at(0, 0, 0), 0, 1, &self.start);
    for (fh_tick tick = 0; tick < FIRST; tick++) {
        fh_step_inputs inputs = {command_of(&self, self.assumed_input), {.push = {0, -100}}};
        step(&self, tick, &inputs, &self.start);
    }
    return self;
}

/* The client knew of no change to the world, and of no external input. */
static fh_cause verdict_of(trial *self) {
    fh_codecs codecs;
    fh_codecs_init(&codecs, fh_world_rules(self->world));
    fh_predicted_tick records[RING] = {{self->start}};
    fh_server_step steps[RING] = {0};
    fh_kept_snapshot snapshot = {.summary.tick = FIRST + TICKS, .state = self->start};
    for (int i = 0; i < TICKS; i++) {
        fh_tick tick = FIRST + (fh_tick)i;
        records[i].assumed.command = command_of(self, self->assumed_input);
        records[i + 1].state = records[i].state;
        step(self, tick, &records[i].assumed, &records[i + 1].state);
        fh_step_inputs actual = {command_of(self, self->input[i]), self->external[i],
                                 fh_world_revision(self->world)};
        steps[i] = (fh_server_step){tick + 1, true, actual.command, actual.external};
        step(self, tick, &actual, &snapshot.state);
    }
    fh_history history = {
        self->world,  {sizeof *records, RING, (char *)records}, RING, true, FIRST, self->start,
        FIRST + TICKS};
    fh_replication replication = {.codecs = &codecs,
                                  .server_steps = {sizeof *steps, RING, (char *)steps},
                                  .ring_ticks = RING,
                                  .pawn = PAWN};
    fh_client_probes probes = {0};
    fh_cause_check check = {&history, &replication, self->workspace, .probes = &probes};
    fh_correction correction = {.cause = FH_CAUSE_COUNT};
    cr_assert(fh_check_prediction(&check, history.head, &correction));
    if (!fh_state_equal(self->world, &snapshot.state, &records[TICKS].state)) {
        fh_prove_cause(&check, &snapshot, &correction);
    }
    fh_workspace_destroy(self->workspace);
    fh_world_destroy(self->world);
    return correction.cause;
}

static void set(trial *self, const char *name, const char *value) {
    cr_assert(fh_world_set(self->world, FIRST, 0, (fh_setting){name, value}, NULL));
}

static void launch(trial *self) {
    fh_order order = {.effect = &fh_effect_launch, .data = &(fh_impulse){.velocity = {0, 5, 0}}};
    fh_packed_order *packed = &self->external[0].orders[self->external[0].order_count++];
    cr_assert_null(fh_pack_order(fh_world_rules(self->world), 60, &order, packed).text);
    packed->handle = 1;
}

typedef enum difference { NONE, HARMLESS, MATTERS, DIFFERENCES } difference;

static void differ_in_effect(trial *self, difference how) {
    self->external[0].has_target = how != NONE;
    if (how == MATTERS) {
        launch(self);
    }
}

static void differ_in_world(trial *self, difference how) {
    if (how != NONE) {
        set(self, how == MATTERS ? "height" : "swim_speed", "1.5");
    }
}

static void differ_in_command(trial *self, difference how) {
    self->input[0] = (fh_input){.move = {how == MATTERS ? 1.0F : 0.0F}, .gamepad = how != NONE};
}

static void differ_in_push(trial *self, difference how) {
    self->external[0].push[0] = how == MATTERS ? 100 : 0;
    self->external[0].push[1] = how == HARMLESS ? -100 : 0;
}

Test(blame, of_any_mix_of_differences_only_one_that_matters_is_blamed) {
    const struct {
        void (*differ)(trial *self, difference how);
        fh_cause cause;
    } kinds[] = {{differ_in_effect, FH_CAUSE_SERVER_EFFECT},
                 {differ_in_world, FH_CAUSE_WORLD_CHANGE},
                 {differ_in_command, FH_CAUSE_MISSED_INPUT},
                 {differ_in_push, FH_CAUSE_PAWN_CONTACT}};
    for (int mix = 0; mix < DIFFERENCES * DIFFERENCES * DIFFERENCES * DIFFERENCES; mix++) {
        trial self = begin();
        fh_cause expected = FH_CAUSE_COUNT;
        for (int i = FH_COUNT(kinds) - 1, rest = mix; i >= 0; i--, rest /= DIFFERENCES) {
            kinds[i].differ(&self, (difference)(rest % DIFFERENCES));
            expected = rest % DIFFERENCES == MATTERS ? kinds[i].cause : expected;
        }
        fh_cause cause = verdict_of(&self);
        cr_assert_eq(cause, expected, "mix %d is \"%s\"", mix, fh_cause_name(cause));
    }
}

Test(blame, a_kind_that_alone_gives_the_servers_state_comes_first) {
    trial self = begin();
    self.assumed_input.jump = true;
    set(&self, "jump_speed", "9");
    cr_assert_eq(verdict_of(&self), FH_CAUSE_MISSED_INPUT);
}

Test(blame, kinds_that_matter_only_together_are_still_a_cause) {
    for (int is_pushed = 0; is_pushed <= 1; is_pushed++) {
        trial self = begin();
        cr_assert(fh_world_switch_solid(self.world, FIRST, "wall", false, NULL));
        differ_in_push(&self, is_pushed ? HARMLESS : NONE);
        cr_assert_eq(verdict_of(&self), is_pushed ? FH_CAUSE_PAWN_CONTACT : FH_CAUSE_COUNT);
    }
}

Test(blame, a_difference_that_healed_again_is_not_blamed) {
    trial self = begin();
    self.external[0].push[0] = 100;
    self.external[1].push[0] = -100;
    self.input[2].jump = true;
    cr_assert_eq(verdict_of(&self), FH_CAUSE_MISSED_INPUT);
}
