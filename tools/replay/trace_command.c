#include "platform/cli/flags.h"
#include "platform/cli/game.h"
#include "proto/replay/dump.h"
#include "proto/replay/schema.h"
#include "shared/schema/field_lookup.h"
#include "shared/schema/rules.h"
#include "tools/commands.h"
#include "tools/run/trace.h"

#include <string.h>

#define PROGRAM "foothold replay trace"

typedef struct options {
    const char *path;
    uint64_t from, to, pawn;
    bool bodies;
    int game_words[FH_MAX_STATE_WORDS]; /* where the replay has each word of the game's fields */
    const fh_table *event_tables[UINT8_MAX + 1]; /* the game's, by the replay's type of event */
} options;

static bool parse(options *chosen, int argc, char **argv, int *status) {
    const fh_flag flags[] = {
        {"FILE", NULL, "A recorded match or a desync dump.", .required = true,
         .text = &chosen->path},
        {"--from", "TICK", "The first tick to print.", .large = &chosen->from},
        {"--to", "TICK", "The last tick to print.", .large = &chosen->to},
        {"--pawn", "ID", "Print only this pawn.", .large = &chosen->pawn, .max = UINT32_MAX},
        {"--bodies", NULL, "Also print the rigid bodies, by their ids.", .given = &chosen->bodies},
        fh_game_flag(),
    };
    const fh_usage usage = {
        PROGRAM,
        "Prints the recorded states in the format of \"foothold run\". It simulates nothing, so it "
        "also reads the replays of other releases and games. With --game, it shows that game's "
        "fields.",
        flags, FH_COUNT(flags),
        "foothold replay trace match.replay\n"
        "foothold replay trace match.replay --pawn 2 --from 600 --to 660"};
    return fh_parse_flags(&usage, argc, argv, status);
}

/* Adds the state to a line that has its tick, pawn, name and events. */
static void print_state(const options *chosen, const fh_recorded_pawn_map *map, fh_trace_line line,
                        const fh_state *state) {
    if (line.tick < chosen->from || line.tick > chosen->to ||
        (chosen->pawn && chosen->pawn != (uint64_t)line.pawn)) {
        return;
    }
    fh_recorded_pawn pawn = fh_recorded_pawn_of(map, state);
    memcpy(line.position, pawn.position, sizeof line.position);
    memcpy(line.velocity, pawn.velocity, sizeof line.velocity);
    line.yaw = pawn.yaw;
    line.move[0] = pawn.intent[0];
    line.move[1] = pawn.intent[2];
    line.mode = pawn.mode;
    line.crouched = pawn.crouched;
    line.hash = fh_words_hash(map->schema->state, state->words);
    fh_state own;
    if ((line.rules = fh_program_rules())) {
        for (int i = 0; i < line.rules->state_word_count; i++) {
            own.words[i] = state->words[chosen->game_words[i]];
        }
        line.state = &own;
    }
    fh_trace_write(stdout, &line);
}

static bool is_alike(const fh_word *recorded, const fh_word *wanted) {
    return strcmp(recorded->name, wanted->name) == 0 && recorded->kind == wanted->kind &&
           recorded->step == wanted->step;
}

static bool refuse_word(const fh_word *wanted, fh_error *error) {
    return fh_fail(error, FH_ERROR_REFUSED,
                   "it does not hold %s as this game does; leave out --game", wanted->name);
}

static bool find_event_tables(options *chosen, const fh_schema *schema, fh_error *error) {
    const fh_rules *rules = fh_program_rules();
    for (int i = 0; rules && i < rules->kind_count[FH_KIND_EVENT]; i++) {
        const fh_part *event = fh_part_at(rules, FH_KIND_EVENT, i);
        fh_layout wanted = fh_event_layout(rules, i);
        for (int type = 0; type < schema->events.count; type++) {
            if (strcmp(schema->events.names[type], event->name) != 0) {
                continue;
            }
            fh_layout recorded = schema->event_data[type];
            for (int at = 0; at < wanted.count; at++) {
                if (at == recorded.count || !is_alike(&recorded.words[at], &wanted.words[at])) {
                    return refuse_word(&wanted.words[at], error);
                }
            }
            chosen->event_tables[type] = event->table;
        }
    }
    return true;
}

/* By name, so that a replay of an earlier release of Foothold or of the game can be shown. */
static bool find_game_words(options *chosen, fh_layout recorded, fh_error *error) {
    const fh_rules *rules = fh_program_rules();
    fh_named_field next;
    for (int i = 0; rules && (next = fh_game_field(rules, FH_KIND_STATE, i)).field; i++) {
        for (int at = next.word; at < next.word + fh_field_word_count(next.field); at++) {
            const fh_word *wanted = &rules->state_words[at];
            int found = 0;
            while (found < recorded.count && !is_alike(&recorded.words[found], wanted)) {
                found++;
            }
            if (found == recorded.count) {
                return refuse_word(wanted, error);
            }
            chosen->game_words[at] = found;
        }
    }
    return true;
}

static void print_step(const options *chosen, const fh_recorded_pawn_map *map, fh_tick tick,
                       const fh_replay_step *step) {
    fh_trace_event events[FH_MAX_EVENTS_A_TICK];
    for (int i = 0; i < step->event_count; i++) {
        const fh_replay_event *event = &step->events[i];
        events[i] = (fh_trace_event){map->schema->events.names[event->step.type], event->detail,
                                     event->step.value, chosen->event_tables[event->step.type],
                                     event->step.data};
    }
    fh_trace_line line = {.tick = tick + 1,
                          .pawn = step->pawn,
                          .name = step->name,
                          .events = events,
                          .event_count = step->event_count};
    print_state(chosen, map, line, &step->after);
}

static bool print_match(const options *chosen, fh_replay *replay, const fh_recorded_pawn_map *map,
                        fh_error *error) {
    fh_replay_seek(replay, chosen->from ? chosen->from - 1 : 0);
    for (const fh_replay_tick *recorded; (recorded = fh_replay_next(replay, error));) {
        if (recorded->tick >= chosen->to || ferror(stdout)) {
            return true;
        }
        for (int i = 0; i < recorded->count; i++) {
            print_step(chosen, map, recorded->tick, &recorded->steps[i]);
        }
        fh_saved_bodies bodies = fh_saved_bodies_in(&recorded->bodies_after);
        for (int i = 0; chosen->bodies && i < bodies.count; i++) {
            fh_trace_write_body(stdout, recorded->tick + 1, NULL, &bodies.items[i]);
        }
    }
    return error->status == FH_OK;
}

static bool print_dump(const options *chosen, fh_replay *replay, const fh_recorded_pawn_map *map,
                       fh_error *error) {
    fh_arena memory = {0};
    fh_dump dump;
    bool is_loaded = fh_dump_load(replay, &memory, &dump, error);
    if (is_loaded) {
        fh_tick end = dump.first_tick + (fh_tick)dump.tick_count;
        print_state(chosen, map, (fh_trace_line){dump.first_tick, dump.pawn, "confirmed"},
                    dump.confirmed);
        print_state(chosen, map, (fh_trace_line){end, dump.pawn, "client"}, dump.predicted);
        print_state(chosen, map, (fh_trace_line){end, dump.pawn, "server"}, dump.actual);
    }
    fh_arena_free(&memory);
    return is_loaded;
}

int fh_replay_trace_main(int argc, char **argv) {
    options chosen = {.to = UINT64_MAX};
    int status = FH_EXIT_OK;
    if (!parse(&chosen, argc, argv, &status)) {
        return status;
    }
    if (chosen.from > chosen.to) {
        return fh_usage_error(PROGRAM, "--from is after --to");
    }
    fh_error error;
    fh_replay *replay = fh_replay_open(chosen.path, &error);
    bool is_printed = false;
    if (replay) {
        const fh_replay_info *info = fh_replay_about(replay);
        fh_recorded_pawn_map map = fh_recorded_pawn_map_of(&info->schema);
        is_printed = find_event_tables(&chosen, &info->schema, &error) &&
                     find_game_words(&chosen, info->schema.state, &error) &&
                     (info->is_desync ? print_dump : print_match)(&chosen, replay, &map, &error);
    }
    fh_replay_close(replay);
    if (!is_printed) {
        fh_error_prefix(&error, "%s", chosen.path);
        return fh_console_fail(PROGRAM, &error);
    }
    return FH_EXIT_OK;
}
