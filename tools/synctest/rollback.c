#include "tools/synctest/rollback.h"

#include "proto/message/snapshot.h"
#include "shared/schema/rules.h"
#include "shared/world/timeline.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIRE_BYTES = 8 * FH_MAX_STATE_WORDS };

/* One step as it first ran. */
typedef struct recorded_step {
    fh_state before, after;
    fh_command command;
    fh_external_input external;
    fh_step_result result;
} recorded_step;

typedef struct checked_pawn {
    fh_sim_pawn sim;
    recorded_step history[FH_ROLLBACK_CHECK_TICKS];
    fh_difference lost_on_wire;
} checked_pawn;

struct fh_rollback_check {
    fh_sim sim;
    fh_codecs codecs;
    cJSON *report;
    fh_tick start_tick, restored_tick;
    uint64_t resimulated;
    bool has_failed;
    fh_list
        objects[FH_ROLLBACK_CHECK_TICKS + 1]; /* a ring, by the tick that they are the state of */
    /* Likewise, of fh_saved_body: as a tick found them, and as it left them. */
    fh_list bodies[FH_ROLLBACK_CHECK_TICKS][2];
    fh_list saved;
    checked_pawn pawns[];
};

static recorded_step *step_at(checked_pawn *pawn, fh_tick tick) {
    return &pawn->history[tick % FH_ROLLBACK_CHECK_TICKS];
}

static fh_list *objects_at(fh_rollback_check *check, fh_tick tick) {
    return &check->objects[tick % (FH_ROLLBACK_CHECK_TICKS + 1)];
}

/* With a difference in the step from `tick` of a pawn or of one of its objects, if it is the first.
 * The pawn is -1 for a body. */
static void fail(fh_rollback_check *check, int pawn, fh_tick tick, fh_difference found) {
    if (!found.field || check->has_failed) {
        return;
    }
    char subject[32] = "";
    if (pawn >= 0) {
        (void)snprintf(subject, sizeof subject, "pawn %d, ", pawn);
    }
    cJSON *failure = fh_report_failure(
        check->report, "synctest",
        "%stick %" PRIu64 ": %s was %.10g, but is %.10g after a rollback to tick %" PRIu64, subject,
        tick + 1, found.field, found.first, found.second, check->restored_tick);
    fh_failure_locate(failure, pawn, tick + 1, found.field);
    fh_report_number(failure, "predicted", found.second);
    fh_report_number(failure, "actual", found.first);
    check->has_failed = true;
}

/* What a step's deltas are coded against: the step before it in the ring. */
static const recorded_step *baseline_at(checked_pawn *pawn, fh_tick tick) {
    return step_at(pawn, tick + FH_ROLLBACK_CHECK_TICKS - 1);
}

void fh_rollback_record(fh_rollback_check *check, const fh_pawn_step *step) {
    *step_at(&check->pawns[step->pawn - 1], step->tick) = (recorded_step){
        *step->before, *step->after, *step->command, *step->external, *step->result};
}

/* `received` must arrive zeroed. */
static void through_wire(const fh_delta_code *code, const int32_t *baseline, int32_t *sent,
                         int32_t *received) {
    uint8_t bytes[WIRE_BYTES];
    fh_stream stream = fh_stream_writer(bytes, sizeof bytes);
    fh_code_delta(&stream, code, baseline, sent);
    stream = fh_stream_reader(bytes, fh_stream_finish(&stream));
    fh_code_delta(&stream, code, baseline, received);
}

/* The counts of events are in the state, which leaves their values and data to compare. */
static fh_difference compare_events(const fh_rules *rules, const fh_step_result *first,
                                    const fh_step_result *again) {
    for (int i = 0; i < first->event_count && i < again->event_count; i++) {
        if (first->events[i].value != again->events[i].value) {
            return (fh_difference){fh_rules_event(rules, first->events[i].type)->name,
                                   first->events[i].value, again->events[i].value};
        }
        fh_difference found = fh_words_compare(fh_event_layout(rules, first->events[i].type),
                                               first->events[i].data, again->events[i].data);
        if (found.field) {
            return found;
        }
    }
    return (fh_difference){0};
}

static void restore(const fh_delta_code *code, checked_pawn *pawn, fh_tick tick) {
    fh_state *saved = &step_at(pawn, tick)->before, *state = &pawn->sim.state;
    memset(state, 0, sizeof *state);
    through_wire(code, baseline_at(pawn, tick)->before.words, saved->words, state->words);
    pawn->lost_on_wire = fh_words_compare(code->layout, saved->words, state->words);
    if (pawn->lost_on_wire.field) {
        *state = *saved; /* the damaged one may not be safe to step */
    }
}

static void check_memory(fh_rollback_check *check, bool is_enough) {
    if (!is_enough) {
        (void)fh_report_failure(check->report, "synctest", "out of memory");
        check->has_failed = true;
    }
}

static void copy_objects(fh_rollback_check *check, fh_list *to, const fh_list *from) {
    to->count = 0;
    check_memory(check, from->count == 0 ||
                            fh_list_add(to, from->items, from->count, sizeof(fh_sim_object), NULL));
}

static void restore_objects(fh_rollback_check *check, fh_tick tick) {
    const fh_rules *rules = check->codecs.stepping;
    copy_objects(check, &check->sim.objects, objects_at(check, tick));
    for (int i = 0; i < check->sim.objects.count; i++) {
        fh_sim_object *object = fh_sim_object_at(&check->sim, i);
        fh_stepped_state received;
        uint8_t bytes[WIRE_BYTES];
        fh_stream stream = fh_stream_writer(bytes, sizeof bytes);
        fh_code_stepped(&stream, rules, &object->state);
        stream = fh_stream_reader(bytes, fh_stream_finish(&stream));
        fh_code_stepped(&stream, rules, &received);
        fail(check, (int)object->owner - 1, tick,
             fh_stepped_compare(rules, &object->state, &received));
    }
}

static fh_saved_bodies bodies_of(const fh_rollback_check *check, fh_tick tick, int edge) {
    return fh_saved_bodies_in(&check->bodies[tick % FH_ROLLBACK_CHECK_TICKS][edge]);
}

static void restore_bodies(fh_rollback_check *check, fh_world *world, fh_tick tick) {
    fh_saved_bodies saved = bodies_of(check, tick, 0);
    fh_saved_bodies baseline = bodies_of(check, tick + FH_ROLLBACK_CHECK_TICKS - 1, 0);
    for (int i = 0; i < saved.count; i++) {
        const fh_saved_body *older = fh_saved_body_find(baseline, saved.items[i].id);
        const fh_body_state base = older ? older->state : (fh_body_state){0};
        fh_saved_body sent = saved.items[i], received = {0};
        uint8_t bytes[WIRE_BYTES];
        fh_stream stream = fh_stream_writer(bytes, sizeof bytes);
        fh_code_exact_body(&stream, &base, &sent.state);
        stream = fh_stream_reader(bytes, fh_stream_finish(&stream));
        fh_code_exact_body(&stream, &base, &received.state);
        fail(check, -1, tick,
             fh_words_compare(fh_body_layout(), saved.items[i].words, received.words));
    }
    check_memory(check, fh_body_set_restore(&check->sim.bodies, saved));
    fh_body_set_show_only(&check->sim.bodies, world);
}

static void compare_bodies(fh_rollback_check *check, fh_tick tick) {
    fh_saved_bodies first = bodies_of(check, tick, 1);
    check_memory(check, fh_body_set_save(&check->sim.bodies, &check->saved));
    if (first.count != check->saved.count) {
        fail(check, -1, tick, (fh_difference){"bodies.count", first.count, check->saved.count});
    }
    fail(check, -1, tick, fh_saved_bodies_compare(first, fh_saved_bodies_in(&check->saved), NULL));
    for (int i = 0; i < check->sim.bodies.bodies.count; i++) {
        check->resimulated += fh_body_set_at(&check->sim.bodies, i)->island != 0;
    }
}

static void supply_recorded(void *user, const fh_world *world, fh_sim_pawn *sim_pawn) {
    fh_rollback_check *check = user;
    checked_pawn *pawn = (checked_pawn *)sim_pawn;
    fh_tick tick = fh_world_tick(world);
    if (check->codecs.stepping) {
        fail(check, (int)sim_pawn->id - 1, tick,
             fh_object_orders_compare(fh_world_rules(world), &step_at(pawn, tick)->external,
                                      &sim_pawn->external));
    }
    sim_pawn->external = step_at(pawn, tick)->external;
    sim_pawn->command = (fh_command){0};
    through_wire(&check->codecs.command, baseline_at(pawn, tick)->command.words,
                 step_at(pawn, tick)->command.words, sim_pawn->command.words);
}

static void compare_step(void *user, const fh_world *world, fh_sim_pawn *sim_pawn) {
    fh_rollback_check *check = user;
    if (check->has_failed) {
        return;
    }
    checked_pawn *pawn = (checked_pawn *)sim_pawn;
    fh_tick tick = fh_world_tick(world);
    const recorded_step *first = step_at(pawn, tick);
    fh_difference found = pawn->lost_on_wire;
    if (!found.field) {
        check->resimulated++;
        found =
            fh_words_compare(check->codecs.state.layout, first->after.words, sim_pawn->state.words);
    }
    if (!found.field) {
        found = compare_events(fh_world_rules(world), &first->result, &sim_pawn->result);
    }
    fail(check, (int)sim_pawn->id - 1, tick, found);
}

static void compare_entities(void *user, const fh_world *world) {
    fh_rollback_check *check = user;
    fh_tick tick = fh_world_tick(world);
    compare_bodies(check, tick);
    const fh_list *first = objects_at(check, tick + 1);
    int count = check->sim.objects.count;
    if (first->count != count) {
        fail(check, -1, tick, (fh_difference){"objects.count", first->count, count});
    }
    for (int i = 0; i < count && !check->has_failed; i++) {
        const fh_sim_object *object = (const fh_sim_object *)first->items + i;
        check->resimulated += !object->is_new;
        fail(check, (int)object->owner - 1, tick,
             fh_object_steps_compare(fh_world_rules(world), object,
                                     fh_sim_object_at(&check->sim, i)));
    }
}

static void roll_back(fh_rollback_check *check, fh_world *world, fh_tick ticks) {
    fh_tick now = fh_world_tick(world);
    check->restored_tick = now - ticks;
    for (int i = 0; i < check->sim.pawns.count; i++) {
        restore(&check->codecs.state, &check->pawns[i], check->restored_tick);
    }
    restore_objects(check, check->restored_tick);
    fh_world_seek(world, check->restored_tick);
    restore_bodies(check, world, check->restored_tick);
    for (fh_tick tick = check->restored_tick; tick < now; tick++) {
        fh_sim_tick(&check->sim, world, (fh_tick_info){.tick = tick, .resimulating = true});
    }
}

bool fh_rollback_verify(fh_rollback_check *check, fh_world *world, const fh_sim *first) {
    fh_list *bodies = check->bodies[(fh_world_tick(world) - 1) % FH_ROLLBACK_CHECK_TICKS];
    check_memory(check,
                 fh_saved_bodies_copy(&bodies[0], fh_saved_bodies_in(&first->bodies.before)) &&
                     fh_body_set_save(&first->bodies, &bodies[1]));
    copy_objects(check, objects_at(check, fh_world_tick(world)), &first->objects);
    roll_back(check, world, 1);
    if (fh_world_tick(world) >= check->start_tick + FH_ROLLBACK_CHECK_TICKS) {
        roll_back(check, world, FH_ROLLBACK_CHECK_TICKS);
    }
    return !check->has_failed;
}

uint64_t fh_rollback_resimulated(const fh_rollback_check *check) {
    return check->resimulated;
}

fh_rollback_check *fh_rollback_create(const fh_world *world, int pawn_count, cJSON *report) {
    fh_rollback_check *check = calloc(1, sizeof *check + (size_t)pawn_count * sizeof(checked_pawn));
    if (!check) {
        return NULL;
    }
    fh_codecs_init(&check->codecs, fh_world_rules(world));
    check->report = report;
    check->start_tick = fh_world_tick(world);
    /* Without vectors, so that a result which depends on them, or on the workspace, shows. */
    fh_sim_def def = {.supply = supply_recorded,
                      .stepped = compare_step,
                      .committed = compare_entities,
                      .user = check,
                      .lanes = 1};
    bool is_made = fh_sim_init(&check->sim, &def, NULL);
    for (int i = 0; is_made && i < pawn_count; i++) {
        check->pawns[i].sim.id = (fh_pawn_id)i + 1;
        is_made = fh_sim_add(&check->sim, &check->pawns[i].sim, NULL);
    }
    if (!is_made) {
        fh_rollback_destroy(check);
        return NULL;
    }
    return check;
}

void fh_rollback_destroy(fh_rollback_check *check) {
    if (check) {
        fh_sim_free(&check->sim);
        for (int i = 0; i < FH_COUNT(check->objects); i++) {
            free(check->objects[i].items);
        }
        for (int i = 0; i < FH_COUNT(check->bodies); i++) {
            free(check->bodies[i][0].items);
            free(check->bodies[i][1].items);
        }
        free(check->saved.items);
        free(check);
    }
}
