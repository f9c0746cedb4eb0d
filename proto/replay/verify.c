#include <foothold/replay.h>

#include "proto/replay/dump.h"
#include "shared/base/report.h"
#include "shared/schema/rules.h"
#include "shared/world/timeline.h"

#include <inttypes.h>
#include <string.h>

typedef struct verifier {
    fh_replay *replay;
    const fh_rules *rules;
    fh_workspace *workspace;
    fh_logger logger;
    fh_error error;
} verifier;

static fh_layout layout_of(const fh_world *world) {
    return fh_state_layout(fh_world_rules(world));
}

/* The file's own ranges were checked on reading, but they need not be this build's. */
static bool check_safe_to_step(verifier *self, const fh_world *world, const fh_state *state) {
    return fh_words_in_range(layout_of(world), state->words) ||
           fh_fail(&self->error, FH_ERROR_INVALID, "it holds a state that no pawn can have");
}

static bool check_same(verifier *self, const fh_world *world, const char *first_name,
                       const fh_state *first, const char *second_name, const fh_state *second) {
    fh_layout layout = layout_of(world);
    int index = fh_words_differ(layout, first->words, second->words);
    if (index < 0) {
        return true;
    }
    const fh_word *word = &layout.words[index];
    return fh_fail(&self->error, FH_ERROR_CHECK, "%s differs: %s %.10g, %s %.10g", word->name,
                   first_name, fh_word_value(word, first->words[index]), second_name,
                   fh_word_value(word, second->words[index]));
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

static bool verify_step(verifier *self, const fh_world *world, const fh_replay_step *step) {
    fh_state state = step->before;
    fh_step_result result;
    if (check_safe_to_step(self, world, &state)) {
        fh_step_pawn(world, self->workspace, step->pawn, &state, &step->command,
                     &step->external_words.external, &result);
        if (check_same(self, world, "recorded", &step->after, "resimulated", &state) &&
            check_events(self, step, &result)) {
            return true;
        }
    }
    fh_error_prefix(&self->error, "tick %" PRIu64 ", pawn %" PRIu32 " (%s)",
                    fh_world_tick(world) + 1, step->pawn, step->name);
    return false;
}

static bool verify_match(verifier *self) {
    uint64_t ticks = 0, steps = 0;
    if (!fh_replay_world(self->replay, self->rules, &self->error)) {
        return false;
    }
    for (const fh_replay_tick *recorded; (recorded = fh_replay_next(self->replay, &self->error));
         ticks++) {
        const fh_world *world = fh_replay_world(self->replay, self->rules, &self->error);
        if (!world) {
            return false;
        }
        for (int i = 0; i < recorded->count; i++, steps++) {
            if (!verify_step(self, world, &recorded->steps[i])) {
                return false;
            }
        }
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

static const char *diagnose(fh_layout layout, const fh_dump *dump, const fh_state *ours) {
    if (dump->is_own_replay) {
        return fh_words_differ(layout, ours->words, dump->actual->words) < 0
                   ? "the state of the client's own replay, so the client's prediction went "
                     "astray: "
                     "look for state that is kept outside the sync state, or for memory being "
                     "overwritten"
                   : "another state than the client's own replay, so the step depends on something "
                     "that it is not given";
    }
    if (fh_words_differ(layout, ours->words, dump->actual->words) < 0) {
        return "the server's state, so the client's prediction went astray: look for state that is "
               "kept outside the sync state, or for memory being overwritten";
    }
    if (fh_words_differ(layout, ours->words, dump->predicted->words) < 0) {
        return "the client's state, so the server stepped differently: compare its build and what "
               "it gave the step";
    }
    return "neither end's state, so the step depends on something that it is not given";
}

static bool reproduce(verifier *self, const fh_dump *dump) {
    fh_world *world = fh_replay_world(self->replay, self->rules, &self->error);
    if (!world || !check_safe_to_step(self, world, dump->confirmed)) {
        return false;
    }
    fh_state state = *dump->confirmed;
    for (int i = 0; i < dump->tick_count; i++) {
        fh_step_result result;
        fh_world_seek(world, dump->first_tick + (fh_tick)i);
        fh_step_pawn(world, self->workspace, dump->pawn, &state, &dump->commands[i],
                     &dump->externals[i], &result);
    }
    fh_log(self->logger, FH_LOG_INFO,
           "a desync dump: stepping %d tick%s from tick %" PRIu64 " here gives %s",
           dump->tick_count, dump->tick_count == 1 ? "" : "s", dump->first_tick,
           diagnose(layout_of(world), dump, &state));
    const char *other = dump->is_own_replay ? "replay" : "server";
    if (check_same(self, world, "client", dump->predicted, other, dump->actual) &&
        check_same(self, world, "resimulated", &state, other, dump->actual)) {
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
    fh_workspace_destroy(self.workspace);
    fh_replay_close(self.replay);
    return holds || fh_fail(error, self.error.status, "%s: %s", path, self.error.message);
}
