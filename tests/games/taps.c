/* A game that uses every member of fh_game. Players tap; the server counts the taps in an object,
 * and thanks each with a message. */
#include <foothold/bot.h>
#include <foothold/game_client.h>
#include <foothold/game_server.h>
#include <foothold/program.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct buttons {
    bool tap;
} buttons;

typedef struct count {
    int32_t taps;
} count;

typedef struct tuning {
    int32_t tap_worth;
} tuning;

static const fh_field button_fields[] = {{FH_FIELD(buttons, tap, FH_FIELD_PRESS)}};
static const fh_field count_fields[] = {
    {FH_FIELD(count, taps, FH_FIELD_INT), .flags = FH_FIELD_SHARED}};
static const fh_field tuning_fields[] = {{FH_FIELD(tuning, tap_worth, FH_FIELD_INT), .max = 100}};

static const fh_block button_block = {"buttons", FH_TABLE(buttons, button_fields)};
static const fh_block count_block = {"count", FH_TABLE(count, count_fields)};
static const fh_block tuning_block = {"tuning", FH_TABLE(tuning, tuning_fields), &(tuning){1}};
static const fh_event_type tapped = {"tapped"};
static const fh_object_type total_type = {"total", FH_TABLE(count, count_fields)};
static const fh_message_type thanks = {"thanks", .from_players = true};

static void count_taps(fh_step *step, fh_wish *wish) {
    (void)wish;
    buttons *pressed = fh_step_block(step, &button_block);
    if (pressed->tap) {
        int32_t worth = ((const tuning *)fh_step_block(step, &tuning_block))->tap_worth;
        ((count *)fh_step_block(step, &count_block))->taps += worth;
        fh_step_emit(step, &tapped, worth);
        pressed->tap = false;
    }
}

static const fh_adjuster counter = {"counter", count_taps};

static bool add_types(fh_rules *rules, fh_error *error) {
    return fh_rules_add_input(rules, &button_block, error) &&
           fh_rules_add_state(rules, &count_block, error) &&
           fh_rules_add_settings(rules, &tuning_block, error) &&
           fh_rules_add_event(rules, &tapped, error) &&
           fh_rules_add_adjuster(rules, &counter, error) &&
           fh_rules_add_object(rules, &total_type, error) &&
           fh_rules_add_message(rules, &thanks, error);
}

/* ---- The server ---- */

typedef struct referee {
    count total;
    fh_object_id object;
    int levels, joins, answers;
    void *allocated; /* so that a leak checker sees whether server_free is called */
} referee;

static void start_level(void *state, fh_server *server) {
    referee *self = state;
    if (self->levels++ == 0) {
        self->object = fh_server_add_object(server, &(fh_new_object){&total_type}, NULL);
        self->allocated = malloc(1);
    }
}

static void count_joins(void *state, const fh_player_notice *notice) {
    ((referee *)state)->joins += notice->presence == FH_PLAYER_JOINED;
}

static void count_answers(void *state, fh_server *server, const fh_message *message) {
    (void)server;
    ((referee *)state)->answers += message->type == &thanks;
}

static void thank(void *state, fh_server *server, const fh_event *event) {
    if (event->type == &tapped) {
        ((referee *)state)->total.taps += event->value;
        (void)fh_server_send(server, event->pawn, &(fh_message){&thanks}, NULL);
    }
}

static void publish(void *state, fh_server *server, fh_tick tick) {
    (void)tick;
    const referee *self = state;
    (void)fh_server_set_object(server, self->object, &self->total, NULL);
}

static void free_referee(void *state) {
    free(((referee *)state)->allocated);
}

static bool set_total(void *state, fh_server *server, const char *const *words, int word_count,
                      char *reply, size_t reply_size) {
    (void)server;
    if (word_count != 1) {
        (void)snprintf(reply, reply_size, "give one number");
        return false;
    }
    ((referee *)state)->total.taps = (int32_t)strtol(words[0], NULL, 10);
    (void)snprintf(reply, reply_size, "the total is %s", words[0]);
    return true;
}

static double read_taps(void *state, fh_server *server) {
    (void)server;
    return ((const referee *)state)->total.taps;
}

static double read_levels(void *state, fh_server *server) {
    (void)server;
    return ((const referee *)state)->levels;
}

static const fh_game_command commands[] = {{"total", "N: sets the total.", set_total}};
static const fh_game_metric metrics[] = {{"taps", "Taps,\nadded \\up.", read_taps},
                                         {"levels", NULL, read_levels, .is_counter = true}};

/* ---- A client ---- */

typedef struct screen {
    int taps, thanked, totals;
} screen;

static void see_event(void *state, fh_client *client, const fh_event *event) {
    (void)client;
    ((screen *)state)->taps += event->type == &tapped && event->certainty == FH_EVENT_PREDICTED;
}

static void see_object(void *state, fh_client *client, const fh_object *object,
                       fh_object_news news) {
    (void)client;
    ((screen *)state)->totals += object->type == &total_type && news == FH_OBJECT_APPEARED;
}

static void answer(void *state, fh_client *client, const fh_message *message) {
    ((screen *)state)->thanked++;
    if (client) {
        (void)fh_client_send(client, &(fh_message){message->type}, NULL);
    }
}

static void play(void *state, fh_test_player *player, const fh_pawn *pawn, fh_input *input) {
    (void)state, (void)pawn, (void)input;
    bool taps = fh_test_player_may_press(player) && fh_test_player_random(player) < 0.2F;
    (void)fh_test_player_input(player, &button_block, &(buttons){taps});
}

/* Fails unless every function above has had its effect. */
static bool judge(void *state, fh_server *server, fh_client *const *clients, int client_count,
                  fh_error *error) {
    (void)server;
    const referee *self = state;
    bool holds = self->total.taps > 0 && self->joins >= client_count && self->answers > 0;
    for (int i = 0; i < client_count; i++) {
        const screen *seen = fh_client_game_state(clients[i]);
        holds = holds && seen->taps > 0 && seen->thanked > 0 && seen->totals == 1;
    }
    (void)snprintf(error->message, sizeof error->message, "the taps came to %d", self->total.taps);
    return holds;
}

const fh_game foothold_game = {
    FH_GAME("taps", "2.5"),
    .add_types = add_types,
    .level = "taps.json",
    .server_size = sizeof(referee),
    .server_level = start_level,
    .server_player = count_joins,
    .server_message = count_answers,
    .server_event = thank,
    .server_tick = publish,
    .server_free = free_referee,
    .commands = commands,
    .command_count = FH_COUNT(commands),
    .metrics = metrics,
    .metric_count = FH_COUNT(metrics),
    .client_size = sizeof(screen),
    .client_event = see_event,
    .client_object = see_object,
    .client_message = answer,
    .bot = play,
    .judge = judge,
};
