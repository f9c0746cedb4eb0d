#include "tools/synctest/rollback.h"

#include "proto/codec/delta.h"
#include "shared/schema/rules.h"
#include "shared/world/timeline.h"

#include <inttypes.h>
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

typedef struct difference {
    const char *field; /* NULL if there is none */
    double first, again;
} difference;

typedef struct checked_pawn {
    fh_sim_pawn sim;
    recorded_step history[FH_ROLLBACK_CHECK_TICKS];
    difference lost_on_wire;
} checked_pawn;

struct fh_rollback_check {
    fh_sim sim;
    fh_codecs codecs;
    cJSON *report;
    fh_tick start_tick, restored_tick;
    uint64_t resimulated;
    bool has_failed;
    checked_pawn pawns[];
};

static recorded_step *step_at(checked_pawn *pawn, fh_tick tick) {
    return &pawn->history[tick % FH_ROLLBACK_CHECK_TICKS];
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

static difference compare_words(fh_layout layout, const int32_t *first, const int32_t *again) {
    int index = fh_words_differ(layout, first, again);
    if (index < 0) {
        return (difference){0};
    }
    const fh_word *word = &layout.words[index];
    return (difference){word->name, fh_word_value(word, first[index]),
                        fh_word_value(word, again[index])};
}

/* The counts of events are in the state, which leaves their values and data to compare. */
static difference compare_events(const fh_rules *rules, const fh_step_result *first,
                                 const fh_step_result *again) {
    for (int i = 0; i < first->event_count && i < again->event_count; i++) {
        if (first->events[i].value != again->events[i].value) {
            return (difference){fh_rules_event(rules, first->events[i].type)->name,
                                first->events[i].value, again->events[i].value};
        }
        difference found = compare_words(fh_event_layout(rules, first->events[i].type),
                                         first->events[i].data, again->events[i].data);
        if (found.field) {
            return found;
        }
    }
    return (difference){0};
}

static void restore(const fh_delta_code *code, checked_pawn *pawn, fh_tick tick) {
    fh_state *saved = &step_at(pawn, tick)->before, *state = &pawn->sim.state;
    memset(state, 0, sizeof *state);
    through_wire(code, baseline_at(pawn, tick)->before.words, saved->words, state->words);
    pawn->lost_on_wire = compare_words(code->layout, saved->words, state->words);
    if (pawn->lost_on_wire.field) {
        *state = *saved; /* the damaged one may not be safe to step */
    }
}

static void supply_recorded(void *user, const fh_world *world, fh_sim_pawn *sim_pawn) {
    const fh_rollback_check *check = user;
    checked_pawn *pawn = (checked_pawn *)sim_pawn;
    fh_tick tick = fh_world_tick(world);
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
    difference found = pawn->lost_on_wire;
    if (!found.field) {
        check->resimulated++;
        found =
            compare_words(check->codecs.state.layout, first->after.words, sim_pawn->state.words);
    }
    if (!found.field) {
        found = compare_events(fh_world_rules(world), &first->result, &sim_pawn->result);
    }
    if (found.field) {
        int index = (int)sim_pawn->id - 1;
        cJSON *failure = fh_report_failure(
            check->report, "synctest",
            "pawn %d, tick %" PRIu64
            ": %s was %.10g, but is %.10g after a rollback to tick %" PRIu64,
            index, tick + 1, found.field, found.first, found.again, check->restored_tick);
        fh_failure_locate(failure, index, tick + 1, found.field);
        fh_report_number(failure, "predicted", found.again);
        fh_report_number(failure, "actual", found.first);
        check->has_failed = true;
    }
}

static void roll_back(fh_rollback_check *check, fh_world *world, fh_tick ticks) {
    fh_tick now = fh_world_tick(world);
    check->restored_tick = now - ticks;
    for (int i = 0; i < check->sim.pawns.count; i++) {
        restore(&check->codecs.state, &check->pawns[i], check->restored_tick);
    }
    fh_world_seek(world, check->restored_tick);
    for (fh_tick tick = check->restored_tick; tick < now; tick++) {
        fh_sim_tick(&check->sim, world, (fh_tick_info){.tick = tick, .resimulating = true});
    }
}

bool fh_rollback_verify(fh_rollback_check *check, fh_world *world) {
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
    fh_sim_def def = {
        .supply = supply_recorded, .stepped = compare_step, .user = check, .lanes = 1};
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
        free(check);
    }
}
