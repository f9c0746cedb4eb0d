#include "tools/soak/game_check.h"

#include "proto/game/catalog.h"
#include "proto/game/wire.h"
#include "shared/base/report.h"
#include "shared/schema/registry.h"
#include "shared/schema/rules.h"
#include "shared/world/timeline.h"
#include "tools/audit/audit.h"

#include <foothold/game_client.h>
#include <foothold/game_server.h>
#include <stdlib.h>
#include <string.h>

static const double seconds_between_checks = 0.1;

typedef struct comparison {
    const fh_harness *harness;
    fh_catalog catalog;
    fh_object *held, *drawn; /* the server's, and one client's by id */
    int held_count, drawn_count;
    fh_list ended; /* ids of those with a step that some client drew after they were removed */
} comparison;

void fh_game_report(const fh_harness *harness, const fh_rules *rules) {
    if (rules->kind_count[FH_KIND_OBJECT] + rules->kind_count[FH_KIND_MESSAGE] == 0) {
        return;
    }
    fh_game_stats stats =
        harness->server ? fh_server_game_statistics(harness->server) : (fh_game_stats){0};
    fh_report_large(harness->def.report, "objects.updates", stats.object_updates);
    fh_report_large(harness->def.report, "objects.bytes", stats.object_bytes);
    fh_report_large(harness->def.report, "messages.sent", stats.messages_sent);
    fh_report_large(harness->def.report, "messages.received", stats.messages_received);
    fh_report_large(harness->def.report, "messages.dropped", stats.messages_dropped);
}

static int by_id(const void *a, const void *b) {
    fh_object_id first = ((const fh_object *)a)->id, second = ((const fh_object *)b)->id;
    return (first > second) - (first < second);
}

static fh_point viewpoint_of(const fh_server *server, fh_pawn_id id) {
    fh_pawn pawn = {0};
    if (fh_server_pawn(server, id, &pawn) && pawn.watching) {
        fh_server_pawn(server, pawn.watching, &pawn);
    }
    return pawn.position;
}

static bool compare_object(const comparison *both, const fh_object *held, const fh_object *drawn,
                           fh_pawn_id pawn, fh_error *error) {
    const fh_record_type *type = fh_catalog_object(&both->catalog, held->type, NULL);
    int32_t expected[FH_MAX_RECORD_WORDS], actual[FH_MAX_RECORD_WORDS];
    fh_record_pack(&both->catalog, type, held->data, expected, NULL);
    if (!drawn || drawn->type != held->type) {
        float reach = held->type->view_distance > 0 ? held->type->view_distance
                                                    : both->harness->def.server.view_distance;
        const int32_t *at = expected + (type->place < 0 ? 0 : type->place);
        bool is_due = type->place < 0 || held->owner == pawn ||
                      fh_length(fh_between(viewpoint_of(both->harness->server, pawn),
                                           (fh_point){at[0], at[1], at[2]})) <= reach;
        return !(is_due || drawn) ||
               fh_fail(error, FH_ERROR_CHECK, "it lacks %s %u", type->name, held->id);
    }
    if (held->owner != pawn) {
        fh_record_memory seen;
        fh_record_coarsen(type, expected, actual);
        fh_record_refine(type, actual, expected);
        fh_record_unpack(&both->catalog, type, expected, &seen);
        fh_record_pack(&both->catalog, type, &seen, expected, NULL);
    }
    fh_record_pack(&both->catalog, type, drawn->data, actual, NULL);
    int at = fh_words_differ(type->exact.layout, expected, actual);
    if (at < 0) {
        return true;
    }
    const fh_word *word = &type->exact.layout.words[at];
    return fh_fail(error, FH_ERROR_CHECK, "%s of %s %u is %.9g, and should be %.9g", word->name,
                   type->name, held->id, fh_word_value(word, actual[at]),
                   fh_word_value(word, expected[at]));
}

/* Those with a step go on moving when the rules stop, so no client ever holds their present state.
 * Returns how many are left. */
static int drop_stepped(fh_object *objects, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
        objects[kept] = objects[i];
        kept += !objects[i].type->step;
    }
    return kept;
}

/* A client's own go by ids that the server does not know, and are compared in every snapshot. */
static bool list_ended(comparison *both, const fh_test_client *bot, fh_error *error) {
    int count = fh_client_objects(bot->client, NULL, both->drawn, FH_MAX_OBJECTS + 1);
    for (const fh_object *drawn = both->drawn; drawn < both->drawn + count; drawn++) {
        if (drawn->type->step && fh_object_slot(drawn->id) >= 0 &&
            !fh_server_object(both->harness->server, drawn->id, &(fh_object){0}) &&
            !fh_list_push(&both->ended, &drawn->id, error)) {
            return false;
        }
    }
    return true;
}

static bool check_ended(const comparison *both, const fh_test_client *bot, fh_error *error) {
    for (int i = 0; i < both->ended.count; i++) {
        fh_object drawn;
        if (fh_client_object(bot->client, ((const fh_object_id *)both->ended.items)[i], &drawn)) {
            return fh_fail(error, FH_ERROR_CHECK, "it has a %s %u that the server has not",
                           drawn.type->name, drawn.id);
        }
    }
    return true;
}

static bool compare_client(comparison *both, const fh_test_client *bot, fh_error *error) {
    if (!check_ended(both, bot, error)) {
        return false;
    }
    both->drawn_count = drop_stepped(
        both->drawn, fh_client_objects(bot->client, NULL, both->drawn, FH_MAX_OBJECTS + 1));
    qsort(both->drawn, (size_t)both->drawn_count, sizeof *both->drawn, by_id);
    for (int i = 0; i < both->drawn_count; i++) {
        const fh_object *drawn = &both->drawn[i];
        if (!fh_server_object(both->harness->server, drawn->id, &(fh_object){0}) ||
            (i > 0 && drawn->id == drawn[-1].id)) {
            return fh_fail(error, FH_ERROR_CHECK, "it has a %s %u that the server has not",
                           drawn->type->name, drawn->id);
        }
    }
    for (const fh_object *held = both->held; held < both->held + both->held_count; held++) {
        const fh_object *drawn =
            bsearch(held, both->drawn, (size_t)both->drawn_count, sizeof *held, by_id);
        if (!compare_object(both, held, drawn, bot->pawn, error)) {
            return false;
        }
    }
    fh_player_stats player = {0};
    fh_server_player(both->harness->server, bot->pawn, &player);
    int sent = fh_client_game_statistics(bot->client).messages_waiting;
    int due = fh_server_messages_waiting(both->harness->server, bot->pawn);
    return (player.connected || fh_fail(error, FH_ERROR_CHECK, "it is not connected")) &&
           (sent + due == 0 ||
            fh_fail(error, FH_ERROR_CHECK, "%d messages from it and %d to it have not arrived",
                    sent, due));
}

/* The first that differs from the server, or NULL. */
static const fh_test_client *find_differing_client(comparison *both, fh_error *error) {
    const fh_harness *harness = both->harness;
    both->held_count = drop_stepped(
        both->held, fh_server_objects(harness->server, NULL, both->held, FH_MAX_OBJECTS));
    for (int i = 0; i < harness->def.client_count; i++) {
        if (harness->clients[i].client && !compare_client(both, &harness->clients[i], error)) {
            return &harness->clients[i];
        }
    }
    return NULL;
}

static void await_agreement(fh_harness *harness, comparison *both, double patience_seconds) {
    fh_error error;
    double deadline = harness->now + patience_seconds;
    for (const fh_test_client *differing; (differing = find_differing_client(both, &error));) {
        if (harness->now >= deadline) {
            cJSON *failure =
                fh_report_failure(harness->def.report, "game", "client %d, %g s after the end: %s",
                                  differing->index, patience_seconds, error.message);
            fh_report_number(failure, "client", differing->index);
            return;
        }
        double next_check = harness->now + seconds_between_checks;
        while (harness->now < next_check) {
            fh_harness_advance(harness);
        }
    }
}

void fh_game_check(fh_harness *harness, const fh_test_def *test, double patience_seconds) {
    if (!harness->server || (!test->rules && !test->judge)) {
        return;
    }
    fh_server_stop_rules(harness->server);
    fh_arena memory = {0};
    comparison both = {harness, .held = fh_arena_take(&memory, FH_MAX_OBJECTS, sizeof(fh_object)),
                       .drawn = fh_arena_take(&memory, FH_MAX_OBJECTS + 1, sizeof(fh_object))};
    fh_client **clients =
        fh_arena_take(&memory, (size_t)harness->def.client_count, sizeof(fh_client *));
    fh_error error = {FH_ERROR_CHECK, "the game's judge gave no reason"};
    bool holds = (both.held && both.drawn && clients)
                     ? fh_catalog_init(&both.catalog,
                                       fh_world_rules(fh_server_world(harness->server)), &error)
                     : fh_fail_memory(&error);
    for (int i = 0; holds && i < harness->def.client_count; i++) {
        holds = !harness->clients[i].client || list_ended(&both, &harness->clients[i], &error);
    }
    if (holds && both.catalog.objects.count + both.catalog.messages.count > 0) {
        await_agreement(harness, &both, patience_seconds);
    }
    int count = 0;
    for (int i = 0; holds && i < harness->def.client_count; i++) {
        clients[count] = harness->clients[i].client;
        count += clients[count] != NULL;
    }
    const fh_game *game = fh_rules_game(test->rules);
    void *state = fh_server_game_state(harness->server);
    if (!holds || (game->judge && !game->judge(state, harness->server, clients, count, &error)) ||
        (test->judge && !test->judge(test->user, harness->server, clients, count, &error))) {
        fh_report_failure(harness->def.report, "game", "%s", error.message);
    }
    free(both.ended.items);
    fh_catalog_free(&both.catalog);
    fh_arena_free(&memory);
}
