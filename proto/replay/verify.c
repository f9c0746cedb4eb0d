#include <foothold/replay.h>

#include "proto/replay/dump.h"
#include "shared/base/report.h"
#include "shared/schema/rules.h"
#include "shared/world/bodies.h"
#include "shared/world/timeline.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct verifier {
    fh_replay *replay;
    const fh_rules *rules;
    fh_workspace *workspace;
    fh_logger logger;
    fh_error error;
    fh_body_set bodies;
    fh_list saved; /* of fh_saved_body */
} verifier;

static fh_layout layout_of(const fh_world *world) {
    return fh_state_layout(fh_world_rules(world));
}

/* The file's own ranges were checked on reading, but they need not be this build's. */
static bool check_safe_to_step(verifier *self, const fh_world *world, const fh_state *state) {
    return fh_words_in_range(layout_of(world), state->words) ||
           fh_fail(&self->error, FH_ERROR_INVALID, "it holds a state that no pawn can have");
}

static bool check_object_safe_to_step(verifier *self, const fh_world *world,
                                      const fh_stepped_state *state) {
    return fh_stepped_is_valid(fh_world_rules(world), state) ||
           fh_fail(&self->error, FH_ERROR_INVALID, "it holds a state that no object can have");
}

static bool check_none(verifier *self, fh_difference found, const char *first_name,
                       const char *second_name) {
    return !found.field || fh_fail(&self->error, FH_ERROR_CHECK, "%s differs: %s %.10g, %s %.10g",
                                   found.field, first_name, found.first, second_name, found.second);
}

static bool check_same(verifier *self, const fh_world *world, const char *first_name,
                       const fh_state *first, const char *second_name, const fh_state *second) {
    return check_none(self, fh_words_compare(layout_of(world), first->words, second->words),
                      first_name, second_name);
}

static bool check_events(verifier *self, const fh_replay_step *step, const fh_step_result *result) {
    bool is_same = step->event_count == result->event_count;
    for (int i = 0; is_same && i < step->event_count; i++) {
        fh_step_event a = step->events[i].step, b = result->events[i];
        is_same = a.type == b.type && a.occurrence == b.occurrence && a.value == b.value &&
                  memcmp(a.data, b.data, sizeof a.data) == 0;
    }
    return is_same || fh_fail(&self->error, FH_ERROR_CHECK, "the events differ");
}

/* The server may have had no room for some, so a spawn need not be among the recorded objects. */
static bool check_spawns(verifier *self, const fh_world *world, const fh_list *objects,
                         fh_pawn_id pawn, fh_step_result *result) {
    fh_stepped_state *spawn = result->spawns, *end = spawn + result->spawn_count;
    for (int i = 0; spawn < end && i < objects->count; i++) {
        const fh_sim_object *object = (const fh_sim_object *)objects->items + i;
        if (!object->is_new || object->owner != pawn) {
            continue;
        }
        spawn->key += object->state.key / FH_KEY_LAP * FH_KEY_LAP;
        if (!check_none(self, fh_stepped_compare(fh_world_rules(world), &object->state, spawn++),
                        "recorded", "resimulated")) {
            return false;
        }
    }
    return true;
}

static bool verify_step(verifier *self, const fh_world *world, const fh_replay_tick *recorded,
                        const fh_replay_step *step) {
    fh_state state = step->before;
    fh_step_result result;
    if (check_safe_to_step(self, world, &state)) {
        fh_step_pawn(world, self->workspace, step->pawn, &state, &step->command,
                     &step->external_words.external, &result);
        if (check_same(self, world, "recorded", &step->after, "resimulated", &state) &&
            check_events(self, step, &result) &&
            check_spawns(self, world, &recorded->objects, step->pawn, &result)) {
            return true;
        }
    }
    fh_error_prefix(&self->error, "tick %" PRIu64 ", pawn %" PRIu32 " (%s)",
                    fh_world_tick(world) + 1, step->pawn, step->name);
    return false;
}

static bool verify_object(verifier *self, const fh_world *world, fh_object_targets targets,
                          const fh_sim_object *recorded) {
    fh_sim_object object = {recorded->id, recorded->owner, .state = recorded->previous};
    if (check_object_safe_to_step(self, world, &object.state)) {
        fh_step_object(world, targets, &object);
        if (check_none(self, fh_object_steps_compare(fh_world_rules(world), recorded, &object),
                       "recorded", "resimulated")) {
            return true;
        }
    }
    fh_error_prefix(&self->error, "tick %" PRIu64 ", object %" PRIu32, fh_world_tick(world) + 1,
                    object.id);
    return false;
}

/* Their steps, and the orders that those gave the pawns. The pawns' states have been checked. */
static bool verify_objects(verifier *self, const fh_world *world, const fh_replay_tick *recorded) {
    fh_arena memory = {0};
    size_t count = (size_t)recorded->count;
    fh_external_input *given = fh_arena_take(&memory, count, sizeof *given);
    fh_object_targets targets = {fh_arena_take(&memory, count, sizeof *targets.items),
                                 .bodies = &self->bodies};
    bool holds = (given && targets.items) || fh_fail_memory(&self->error);
    for (int i = 0; holds && i < recorded->count; i++) {
        const fh_replay_step *step = &recorded->steps[i];
        targets.items[targets.count++] = fh_object_target_of(step->pawn, &step->before, &given[i]);
    }
    fh_object_targets_sort(targets);
    for (int i = 0; holds && i < recorded->objects.count; i++) {
        const fh_sim_object *object = (const fh_sim_object *)recorded->objects.items + i;
        holds = object->is_new || verify_object(self, world, targets, object);
    }
    for (int i = 0; holds && i < recorded->count; i++) {
        const fh_replay_step *step = &recorded->steps[i];
        fh_difference found = fh_object_orders_compare(fh_world_rules(world),
                                                       &step->external_words.external, &given[i]);
        holds = check_none(self, found, "recorded", "resimulated");
        if (!holds) {
            fh_error_prefix(&self->error, "tick %" PRIu64 ", an object's order to pawn %" PRIu32,
                            fh_world_tick(world) + 1, step->pawn);
        }
    }
    fh_arena_free(&memory);
    return holds;
}

/* A pawn's queries may have added to what the bodies' step listed for it. */
static bool check_body_input(verifier *self, const fh_body_input *recorded, fh_body_input *given) {
    for (int i = 0; i < recorded->count && i < FH_MAX_NEAR_BODIES; i++) {
        const fh_physics_body *body = fh_body_set_find(&self->bodies, recorded->near[i].body);
        if (body) {
            (void)fh_body_input_add(given, body);
        }
    }
    return memcmp(recorded, given, sizeof *given) == 0 ||
           fh_fail(&self->error, FH_ERROR_CHECK, "the bodies that it met differ");
}

static bool check_bodies(verifier *self, const fh_world *world, fh_saved_bodies recorded) {
    fh_body_id body = 0;
    if (!fh_body_set_save(&self->bodies, &self->saved)) {
        return fh_fail_memory(&self->error);
    }
    fh_difference found =
        fh_saved_bodies_compare(recorded, fh_saved_bodies_in(&self->saved), &body);
    if (!found.field && recorded.count != self->saved.count) {
        found = (fh_difference){"bodies.count", recorded.count, self->saved.count};
    }
    if (!check_none(self, found, "recorded", "resimulated")) {
        fh_error_prefix(&self->error, "tick %" PRIu64 ", body %" PRId32, fh_world_tick(world) + 1,
                        body);
    }
    return !found.field;
}

/* Their step, and what that told the pawns. The objects have given their impulses. */
static bool verify_bodies(verifier *self, const fh_world *world, const fh_replay_tick *recorded) {
    fh_arena memory = {0};
    fh_body_input *given = fh_arena_take(&memory, (size_t)recorded->count, sizeof *given);
    fh_body_pawn *pawns = fh_arena_take(&memory, (size_t)recorded->count, sizeof *pawns);
    bool holds = (given && pawns) || fh_fail_memory(&self->error);
    for (int i = 0; holds && i < recorded->count; i++) {
        pawns[i] = (fh_body_pawn){recorded->steps[i].pawn, &recorded->steps[i].before, &given[i]};
    }
    if (holds) {
        fh_body_set_step(&self->bodies, world, pawns, recorded->count);
    }
    for (int i = 0; holds && i < recorded->count; i++) {
        const fh_replay_step *step = &recorded->steps[i];
        fh_body_set_change_base(&self->bodies, step->before.core.base, step->after.core.base);
    }
    holds = holds && check_bodies(self, world, fh_saved_bodies_in(&recorded->bodies_after));
    for (int i = 0; holds && i < recorded->count; i++) {
        const fh_replay_step *step = &recorded->steps[i];
        holds = check_body_input(self, &step->external_words.external.bodies, &given[i]);
        if (!holds) {
            fh_error_prefix(&self->error, "tick %" PRIu64 ", pawn %" PRIu32,
                            fh_world_tick(world) + 1, step->pawn);
        }
    }
    fh_arena_free(&memory);
    return holds;
}

static bool verify_tick(verifier *self, fh_world *world, const fh_replay_tick *recorded) {
    for (int i = 0; i < recorded->count; i++) {
        if (!verify_step(self, world, recorded, &recorded->steps[i])) {
            return false;
        }
    }
    if (!fh_body_set_restore(&self->bodies, fh_saved_bodies_in(&recorded->bodies_before))) {
        return fh_fail_memory(&self->error);
    }
    fh_body_set_show_only(&self->bodies, world);
    return (recorded->objects.count == 0 || verify_objects(self, world, recorded)) &&
           (fh_world_body_slots(world) == 0 || verify_bodies(self, world, recorded));
}

static bool verify_match(verifier *self) {
    uint64_t ticks = 0, steps = 0;
    if (!fh_replay_world(self->replay, self->rules, &self->error)) {
        return false;
    }
    for (const fh_replay_tick *recorded; (recorded = fh_replay_next(self->replay, &self->error));
         ticks++) {
        fh_world *world = fh_replay_world(self->replay, self->rules, &self->error);
        if (!world || !verify_tick(self, world, recorded)) {
            return false;
        }
        steps += (uint64_t)recorded->count;
    }
    if (self->error.status != FH_OK) {
        return false;
    }
    const fh_replay_info *info = fh_replay_about(self->replay);
    fh_log(self->logger, FH_LOG_INFO,
           "verified %" PRIu64 " steps over %" PRIu64 " ticks (%.1f s) and %d level%s", steps,
           ticks, (double)ticks / info->schema.tick_rate, info->level_count,
           info->level_count == 1 ? "" : "s");
    if (!info->is_finished) {
        fh_log(self->logger, FH_LOG_WARNING,
               "the recording was not closed: its server is still running, was killed or ran out "
               "of disk");
    }
    return true;
}

/* From which of the dump's two results this build's own equals. */
static const char *diagnose(const fh_dump *dump, bool is_as_predicted, bool is_as_actual) {
    if (dump->is_own_replay) {
        return is_as_actual
                   ? "the state of the client's own replay, so the client's prediction went "
                     "astray: "
                     "look for state that is kept outside the sync state, or for memory being "
                     "overwritten"
                   : "another state than the client's own replay, so the step depends on something "
                     "that it is not given";
    }
    if (is_as_actual) {
        return "the server's state, so the client's prediction went astray: look for state that is "
               "kept outside the sync state, or for memory being overwritten";
    }
    if (is_as_predicted) {
        return "the client's state, so the server stepped differently: compare its build and what "
               "it gave the step";
    }
    return "neither end's state, so the step depends on something that it is not given";
}

/* How the client's result and this build's differ from each other, and from the actual one. */
typedef struct findings {
    fh_difference ours_from_client, client_from_actual, ours_from_actual;
} findings;

static findings resimulate_pawn(const verifier *self, fh_world *world, const fh_dump *dump) {
    fh_state state = *dump->confirmed;
    for (int i = 0; i < dump->tick_count; i++) {
        fh_step_result result;
        fh_world_seek(world, dump->first_tick + (fh_tick)i);
        fh_step_pawn(world, self->workspace, dump->pawn, &state, &dump->commands[i],
                     &dump->externals[i], &result);
    }
    fh_layout layout = layout_of(world);
    return (findings){fh_words_compare(layout, state.words, dump->predicted->words),
                      fh_words_compare(layout, dump->predicted->words, dump->actual->words),
                      fh_words_compare(layout, state.words, dump->actual->words)};
}

/* The server's orders from those objects are part of its result. */
static findings resimulate_objects(const verifier *self, fh_world *world, const fh_dump *dump) {
    const fh_rules *rules = fh_world_rules(world);
    fh_state state = *dump->confirmed;
    fh_stepped_set objects = *dump->objects.confirmed;
    fh_difference orders = {0};
    for (int i = 0; i < dump->tick_count; i++) {
        fh_world_seek(world, dump->first_tick + (fh_tick)i);
        fh_difference found = fh_step_owner(world, self->workspace, dump->pawn, &state, &objects,
                                            &dump->commands[i], &dump->externals[i]);
        if (!orders.field && !dump->is_own_replay) {
            orders = (fh_difference){found.field, found.second, found.first};
        }
    }
    return (findings){fh_stepped_set_compare(rules, &objects, dump->objects.predicted),
                      fh_stepped_set_compare(rules, dump->objects.predicted, dump->objects.actual),
                      orders.field ? orders
                                   : fh_stepped_set_compare(rules, &objects, dump->objects.actual)};
}

static findings resimulate_bodies(verifier *self, fh_world *world, const fh_dump *dump) {
    fh_state state = *dump->confirmed;
    self->bodies.admits = dump->is_own_replay ? FH_ADMITS_NEAR : FH_ADMITS_NONE;
    (void)fh_body_set_restore(&self->bodies, dump->bodies.confirmed);
    for (int i = 0; i < dump->tick_count; i++) {
        fh_world_seek(world, dump->first_tick + (fh_tick)i);
        fh_body_set_replay(&self->bodies, world, self->workspace, dump->pawn, &state,
                           &dump->commands[i], &dump->externals[i]);
    }
    (void)fh_body_set_save(&self->bodies, &self->saved);
    fh_saved_bodies ours = fh_saved_bodies_in(&self->saved);
    return (findings){fh_saved_bodies_compare(ours, dump->bodies.predicted, NULL),
                      fh_saved_bodies_compare(dump->bodies.predicted, dump->bodies.actual, NULL),
                      fh_saved_bodies_compare(ours, dump->bodies.actual, NULL)};
}

static bool reproduce(verifier *self, const fh_dump *dump) {
    fh_world *world = fh_replay_world(self->replay, self->rules, &self->error);
    const fh_stepped_set *objects = dump->objects.confirmed;
    bool is_safe = world && check_safe_to_step(self, world, dump->confirmed);
    for (int i = 0; is_safe && objects && i < objects->count; i++) {
        is_safe = check_object_safe_to_step(self, world, &objects->items[i]);
    }
    if (!is_safe) {
        return false;
    }
    fh_world_set_door_guesses(world, dump->doors);
    findings found = dump->bodies.confirmed.count > 0
                         ? resimulate_bodies(self, world, dump)
                         : (objects ? resimulate_objects : resimulate_pawn)(self, world, dump);
    fh_log(self->logger, FH_LOG_INFO,
           "a desync dump: stepping %d tick%s from tick %" PRIu64 " here gives %s",
           dump->tick_count, dump->tick_count == 1 ? "" : "s", dump->first_tick,
           diagnose(dump, !found.ours_from_client.field, !found.ours_from_actual.field));
    const char *other = dump->is_own_replay ? "replay" : "server";
    if (check_none(self, found.client_from_actual, "client", other) &&
        check_none(self, found.ours_from_actual, "resimulated", other)) {
        return true;
    }
    fh_error_prefix(&self->error, "tick %" PRIu64 ", pawn %" PRIu32,
                    dump->first_tick + (fh_tick)dump->tick_count, dump->pawn);
    return false;
}

static bool verify_dump(verifier *self) {
    fh_arena memory = {0};
    fh_dump dump;
    bool holds = fh_dump_load(self->replay, &memory, &dump, &self->error) && reproduce(self, &dump);
    fh_arena_free(&memory);
    return holds;
}

bool fh_replay_verify(const char *path, const fh_rules *rules, fh_logger logger, fh_error *error) {
    verifier self = {.rules = rules, .logger = logger};
    self.replay = fh_replay_open(path, &self.error);
    self.workspace = self.replay ? fh_workspace_create(0, &self.error) : NULL;
    bool holds =
        self.workspace && fh_replay_check_sequence(self.replay, &self.error) &&
        (fh_replay_about(self.replay)->is_desync ? verify_dump(&self) : verify_match(&self));
    fh_body_set_free(&self.bodies);
    free(self.saved.items);
    fh_workspace_destroy(self.workspace);
    fh_replay_close(self.replay);
    return holds || fh_fail(error, self.error.status, "%s: %s", path, self.error.message);
}
