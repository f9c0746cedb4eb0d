#include "tools/synctest/rewind.h"

#include "proto/codec/delta.h"
#include "shared/schema/rules.h"
#include "shared/world/timeline.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { WIRE_BYTES = 8 * FH_MAX_STATE_WORDS };

/* One step as it first ran. */
typedef struct recording {
    fh_pawn_id pawn;
    fh_state before, after;
    fh_command command;
    fh_external_input external;
    fh_step_result result;
} recording;

typedef struct track {
    recording steps[FH_REWIND_TICKS];
    fh_state resimulated;
} track;

struct fh_rewind {
    fh_codecs codecs;
    fh_workspace *workspace;
    fh_tick start_tick;
    uint64_t resimulated;
    int count;
    track tracks[];
};

typedef struct difference {
    const char *field; /* NULL if there is none */
    double first, again;
} difference;

fh_rewind *fh_rewind_create(const fh_world *world, int pawn_count) {
    fh_rewind *rewind = calloc(1, sizeof(fh_rewind) + (size_t)pawn_count * sizeof(track));
    if (!rewind) {
        return NULL;
    }
    fh_codecs_init(&rewind->codecs, fh_world_rules(world));
    rewind->start_tick = fh_world_tick(world);
    rewind->count = pawn_count;
    /* Its own, and without vectors, so that a result which depends on either shows. */
    rewind->workspace = fh_workspace_create(1, NULL);
    if (!rewind->workspace) {
        free(rewind);
        return NULL;
    }
    return rewind;
}

void fh_rewind_destroy(fh_rewind *rewind) {
    if (rewind) {
        fh_workspace_destroy(rewind->workspace);
        free(rewind);
    }
}

void fh_rewind_record(fh_rewind *rewind, int index, const fh_pawn_step *step) {
    rewind->tracks[index].steps[step->tick % FH_REWIND_TICKS] = (recording){
        step->pawn, *step->before, *step->after, *step->command, *step->external, *step->result};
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

/* The counts of events are in the state, which leaves their values to compare. */
static difference compare_events(const fh_rules *rules, const fh_step_result *first,
                                 const fh_step_result *again) {
    for (int i = 0; i < first->event_count && i < again->event_count; i++) {
        if (first->events[i].value != again->events[i].value) {
            return (difference){fh_rules_event(rules, first->events[i].type)->name,
                                first->events[i].value, again->events[i].value};
        }
    }
    return (difference){0};
}

static difference resimulate(fh_rewind *rewind, const fh_world *world, track *pawn, bool restore) {
    const fh_codecs *codecs = &rewind->codecs;
    fh_tick tick = fh_world_tick(world);
    recording *step = &pawn->steps[tick % FH_REWIND_TICKS];
    const recording *baseline = &pawn->steps[(tick + FH_REWIND_TICKS - 1) % FH_REWIND_TICKS];
    if (restore) {
        memset(&pawn->resimulated, 0, sizeof pawn->resimulated);
        through_wire(&codecs->state, baseline->before.words, step->before.words,
                     pawn->resimulated.words);
        difference lost =
            compare_words(codecs->state.layout, step->before.words, pawn->resimulated.words);
        if (lost.field) {
            return lost;
        }
    }
    fh_command command = {0};
    fh_step_result result;
    through_wire(&codecs->command, baseline->command.words, step->command.words, command.words);
    fh_step_pawn(world, rewind->workspace, step->pawn, &pawn->resimulated, &command,
                 &step->external, &result);
    rewind->resimulated++;
    difference found =
        compare_words(codecs->state.layout, step->after.words, pawn->resimulated.words);
    return found.field ? found : compare_events(fh_world_rules(world), &step->result, &result);
}

static bool roll_back(fh_rewind *rewind, fh_world *world, fh_tick from, fh_tick newest,
                      cJSON *report) {
    for (fh_tick tick = from; tick <= newest; tick++) {
        fh_world_seek(world, tick);
        for (int i = 0; i < rewind->count; i++) {
            difference found = resimulate(rewind, world, &rewind->tracks[i], tick == from);
            if (found.field) {
                cJSON *failure =
                    fh_report_failure(report, "synctest",
                                      "pawn %d, tick %" PRIu64
                                      ": %s was %.10g, but is %.10g after a rollback to tick "
                                      "%" PRIu64,
                                      i, tick + 1, found.field, found.first, found.again, from);
                fh_failure_locate(failure, i, tick + 1, found.field);
                fh_report_number(failure, "predicted", found.again);
                fh_report_number(failure, "actual", found.first);
                return false;
            }
        }
    }
    return true;
}

bool fh_rewind_check(fh_rewind *rewind, fh_world *world, cJSON *report) {
    fh_tick newest = fh_world_tick(world);
    bool history_is_full = newest + 1 >= rewind->start_tick + FH_REWIND_TICKS;
    return roll_back(rewind, world, newest, newest, report) &&
           (!history_is_full ||
            roll_back(rewind, world, newest + 1 - FH_REWIND_TICKS, newest, report));
}

uint64_t fh_rewind_resimulated(const fh_rewind *rewind) {
    return rewind->resimulated;
}
