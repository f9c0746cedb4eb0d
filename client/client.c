/* A player's end. Input is gathered as it arrives, and each update reads the network, reconciles,
 * predicts the ticks that are due, and sends their commands. */
#include "client/client.h"

#include "shared/base/report.h"
#include "shared/schema/rules.h"
#include "shared/world/timeline.h"

#include <stdlib.h>
#include <string.h>

/* ---- Input, and the update ---- */

bool fh_client_input(fh_client *client, const fh_input *input) {
    return fh_client_input_block(client, &fh_input_block, input);
}

bool fh_client_input_block(fh_client *client, const fh_block *block, const void *data) {
    fh_accumulator *accumulator = &client->input.accumulator;
    uint64_t presses = accumulator->presses;
    fh_error error;
    if (!fh_accumulator_add(accumulator, client->rules, block, data, &error)) {
        fh_log(client->def.logger, FH_LOG_WARNING, "%s", error.message);
        return false;
    }
    client->stats.presses += fh_client_running(client) ? accumulator->presses - presses : 0;
    return true;
}

static void predict_and_send(fh_client *client, fh_client_match *match, double seconds) {
    fh_replication_begin_update(&match->replication);
    if (fh_client_running(client)) {
        fh_clock_advance(&client->clock, seconds);
    }
    bool can_predict = fh_prediction_reconcile(&match->prediction, seconds);
    if (can_predict) {
        client->connection.stage = FH_STAGE_PLAYING;
        client->connection.has_played = true;
        client->pawn = match->replication.pawn;
        int ticks = fh_prediction_advance(&match->prediction);
        int remotes = client->switches.predict_remotes ? client->def.max_predicted_remotes : 0;
        fh_replication_send_inputs(&match->replication, ticks, fh_clock_margin(&client->clock),
                                   remotes);
    }
    fh_replication_end_update(&match->replication, can_predict);
}

/* Brings all that the game sees up to the clocks, and answers for a game's objects and aims. */
static void present(fh_client *client, fh_client_match *match, double seconds) {
    if (fh_client_running(client)) {
        fh_view_advance(&match->view, seconds);
        fh_body_view_advance(&match->body_view, seconds);
        fh_own_objects_advance(&match->own_objects, seconds);
        fh_events_advance(&match->events);
        fh_prediction_end_frame(&match->prediction);
    }
    if (fh_client_connection_in_match(&client->connection)) {
        fh_replicas_send_ack(&client->replicas, &client->connection.session);
    }
    if (client->connection.stage == FH_STAGE_PLAYING) {
        fh_replicas_advance(&client->replicas, client->clock.remote);
        fh_aims_send(&client->aims, &match->replication);
    }
}

static void show_events_to_game(fh_client *client) {
    const fh_game *game = fh_rules_game(client->rules);
    for (fh_event event;
         game->client_event &&
         fh_event_queue_peek(&client->event_queue, &client->game_events_seen, &event);) {
        game->client_event(client->game_state, client, &event);
    }
}

void fh_client_update(fh_client *client, double now) {
    fh_client_connection *connection = &client->connection;
    if (!isfinite(now)) {
        return;
    }
    double seconds = client->has_time ? fmin(fmax(0, now - client->caller_time), 86400) : 0;
    client->has_time = true;
    client->caller_time = now;
    if (connection->stage == FH_STAGE_CLOSED) {
        return;
    }
    fh_aims_note(&client->aims, fh_client_running(client) ? &client->match->view : NULL);
    double game_seconds = fh_link_dilate(&connection->link, seconds);
    client->clock.now += game_seconds;

    fh_client_connection_receive(connection, now,
                                 seconds); /* calls read_datagram and read_control */
    if (fh_client_connection_in_match(connection)) {
        predict_and_send(client, client->match, game_seconds);
        present(client, client->match, seconds);
    } else {
        fh_pending_input_discard(&client->input, client->clock.tick_rate, game_seconds);
    }
    fh_client_messages_flush(&client->messages);
    fh_client_connection_flush(connection);

    if (connection->stage == FH_STAGE_CLOSED) {
        fh_join_abandon_download(&client->join);
        if (client->match) {
            fh_events_cancel_all(&client->match->events);
        }
    }
    show_events_to_game(client);
}

/* ---- A match ---- */

void fh_client_match_destroy(fh_client_match *match) {
    if (match) {
        fh_prediction_free(&match->prediction);
        fh_replication_free(&match->replication);
        free(match->body_view.bodies.items);
        fh_interpolation_free(&match->view.interpolation);
        free(match->events.remote.items);
        fh_world_destroy(match->world);
        fh_arena_free(&match->arena);
        free(match);
    }
}

/* It takes over the world that has been downloaded. NULL for want of memory. */
static fh_client_match *create_match(fh_client *client) {
    fh_client_match *match = calloc(1, sizeof *match);
    if (!match) {
        return NULL;
    }
    fh_prediction *prediction = &match->prediction;
    match->world = client->join.world;
    client->join.world = NULL;
    match->replication = (fh_replication){&client->connection,
                                          &client->common->codecs,
                                          &match->arena,
                                          client->join.offer,
                                          client->match ? client->match->replication.generation : 0,
                                          client->common};
    match->events = (fh_client_events){&client->event_queue, &client->clock, match->world};
    match->view = (fh_view){&client->clock,   &prediction->history,
                            &prediction->sim, &client->switches,
                            &match->events,   {&client->common->codecs, client->join.offer}};
    match->own_objects.view = match->body_view.view = &match->view;
    match->own_objects.replicas = &client->replicas;
    *prediction =
        (fh_prediction){&client->input, &client->aims,       &match->replication, &client->clock,
                        &match->view,   &match->events,      &client->def,        &client->probes,
                        &client->stats, &match->own_objects, &match->body_view};
    if (!fh_replication_init(&match->replication) ||
        !fh_prediction_init(prediction, match->world)) {
        fh_client_match_destroy(match);
        return NULL;
    }
    return match;
}

static void begin_match(fh_client *client) {
    const fh_level_offer *offer = &client->join.offer;
    fh_client_match *match = create_match(client);
    if (!match) {
        fh_client_connection_close(&client->connection, FH_REASON_FAILURE);
        return;
    }
    fh_client_finish_audit(client);
    if (client->match) {
        fh_events_cancel_all(&client->match->events);
        fh_own_objects_clear(&client->match->own_objects);
    }
    fh_replicas_clear(&client->replicas, true);
    fh_aims_clear(&client->aims);
    fh_event_queue_forget_details(&client->event_queue);
    fh_client_match_destroy(client->match);

    client->match = match;
    client->clock.tick_rate = offer->tick_rate;
    client->clock.start_tick = offer->start_tick;
    client->levels_loaded++;
    client->connection.stage = FH_STAGE_SNAPSHOT;
    fh_client_connection_send_control(
        &client->connection, (fh_control){.kind = FH_CONTROL_READY, .epoch = offer->epoch});
}

/* ---- What arrives ---- */

/* One may come both in snapshots and as a reliable message. */
static bool receive_change(fh_world *world, const uint8_t *bytes, size_t size, fh_error *error) {
    return fh_world_has_change(world, bytes, size) ||
           fh_world_receive_change(world, bytes, size, error);
}

/* They must be taken in order, so after a gap they are left to the reliable messages. */
static bool receive_repeated_changes(fh_world *world, const fh_repeated_changes *changes) {
    const uint8_t *bytes = changes->bytes;
    for (int i = 0; i < changes->count && changes->after <= fh_world_revision(world); i++) {
        if (!receive_change(world, bytes, (size_t)changes->sizes[i], NULL)) {
            return false;
        }
        bytes += changes->sizes[i];
    }
    return true;
}

static bool read_snapshot(fh_client *client, fh_client_match *match, fh_stream *stream) {
    uint64_t newest_before = match->replication.newest_sequence;
    const fh_snapshot *snapshot = NULL;
    bool is_valid = fh_replication_read_snapshot(&match->replication, stream, &snapshot);
    if (snapshot) {
        bool is_newest = snapshot->sequence > newest_before;
        if (is_newest) {
            fh_events_receive(&match->events, snapshot);
            fh_body_view_receive(&match->body_view, snapshot);
        }
        fh_view_receive(&match->view, snapshot, is_newest, client->def.name);
        is_valid = receive_repeated_changes(match->world, &snapshot->changes);
    }
    return is_valid;
}

static void receive_object_event(fh_client *client, fh_pawn_id owner, const fh_timed_event *timed) {
    fh_events_receive_remote(&client->match->events, owner, timed);
}

static bool read_datagram(void *user, fh_datagram_kind kind, fh_stream *stream) {
    fh_client *client = user;
    /* Those of the last level may still be on their way while the next one loads. */
    fh_client_match *match =
        fh_client_connection_in_match(&client->connection) ? client->match : NULL;
    if (kind != FH_DATAGRAM_GAME) {
        return kind == FH_DATAGRAM_SNAPSHOT && (!match || read_snapshot(client, match, stream));
    }
    fh_subject subject = fh_read_subject(stream);
    if (subject == FH_SUBJECT_OBJECTS) {
        return client->catalog.objects.count > 0 &&
               fh_replicas_read(&client->replicas, match ? &match->replication : NULL, stream);
    }
    return subject == FH_SUBJECT_MESSAGE &&
           fh_client_messages_read_datagram(&client->messages, stream);
}

static bool read_control(void *user, const fh_control *control) {
    fh_client *client = user;
    fh_client_connection *connection = &client->connection;
    if (control->kind == FH_CONTROL_COMPLETE && connection->stage == FH_STAGE_CHANGES) {
        begin_match(client);
        return true;
    }
    if (control->kind == FH_CONTROL_CHANGE && fh_client_connection_in_match(connection)) {
        return receive_change(client->match->world, control->bytes, control->size,
                              &connection->detail);
    }
    if (control->kind == FH_CONTROL_GAME && connection->stage >= FH_STAGE_LEVEL) {
        return client->match && fh_client_messages_read_reliable(&client->messages, control);
    }
    return fh_join_read(&client->join, control);
}

/* ---- Creating and destroying ---- */

fh_client_def fh_client_defaults(void) {
    return (fh_client_def){.address = "127.0.0.1",
                           .name = "player",
                           .max_predicted_remotes = 8,
                           .connect_seconds = 6,
                           .reconnect_seconds = 30};
}

static bool check_def(const fh_client_def *def, fh_error *error) {
    if (!def->address) {
        return fh_fail(error, FH_ERROR_INVALID, "the client has no address to connect to");
    }
    if (def->name && strlen(def->name) > FH_MAX_PLAYER_NAME_BYTES) {
        return fh_fail(error, FH_ERROR_LIMIT, "a player's name has %d bytes at most",
                       FH_MAX_PLAYER_NAME_BYTES);
    }
    if (def->max_predicted_remotes < 1 || def->max_predicted_remotes > FH_MAX_PREDICTED_REMOTES) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "max_predicted_remotes is %d, but must be from 1 to %d",
                       def->max_predicted_remotes, FH_MAX_PREDICTED_REMOTES);
    }
    if (def->input_delay_ticks < FH_INPUT_DELAY_AUTO ||
        def->input_delay_ticks > FH_MAX_INPUT_DELAY_TICKS) {
        return fh_fail(error, FH_ERROR_INVALID,
                       "input_delay_ticks is %d, but must be from 0 to %d, or FH_INPUT_DELAY_AUTO",
                       def->input_delay_ticks, FH_MAX_INPUT_DELAY_TICKS);
    }
    return (def->connect_seconds > 0 && def->reconnect_seconds > 0) ||
           fh_fail(error, FH_ERROR_INVALID,
                   "connect_seconds and reconnect_seconds must be above 0");
}

static bool prepare(fh_client *client, fh_client *other, fh_error *error) {
    fh_client_def *def = &client->def;
    fh_client_connection *connection = &client->connection;
    client->common = fh_client_common_open(def->rules, other ? other->common : NULL, error);
    if (!client->common) {
        return false;
    }
    def->rules = client->input.rules = client->rules = client->common->rules;
    def->address = fh_arena_text(&client->arena, def->address);
    def->name = fh_arena_text(&client->arena, def->name);
    client->game_state = fh_arena_take(&client->arena, 1, fh_rules_game(def->rules)->client_size);
    if (!def->address || !def->name || !client->game_state) {
        return fh_fail_memory(error);
    }
    *connection = (fh_client_connection){
        def,           &client->stats, read_control,
        read_datagram, client,         *(def->transport ? def->transport : fh_enet_transport())};
    connection->opened = client->common->opened;
    client->clock.link = &connection->link;
    client->clock.delay_setting = def->input_delay_ticks;
    client->switches = (fh_client_switches){true, true, def->predict_remotes};
    client->event_queue.logger = def->logger;
    client->event_queue.second_place = fh_rules_game(def->rules)->client_event
                                           ? &client->game_events_seen
                                           : &client->event_queue.read;
    client->aims = (fh_aims){&client->catalog, &client->input.accumulator};
    client->replicas = (fh_replicas){def,    &client->catalog,   &client->game_stats,
                                     client, client->game_state, receive_object_event};
    client->messages = (fh_client_messages){connection, &client->catalog, &client->game_stats,
                                            client, client->game_state};
    client->messages.channel.least_cost = FH_MAX_MESSAGE_BYTES_A_SECOND / FH_CLIENT_SENDS_A_SECOND;
    bool can_join = fh_join_init(&client->join, connection, client->common, error);
    def->credentials = (fh_credentials){0};
    return can_join && fh_catalog_init(&client->catalog, client->rules, error) &&
           fh_client_connection_dial(connection, error);
}

fh_client *fh_client_create(const fh_client_def *def, fh_error *error) {
    return fh_client_create_beside(def, NULL, error);
}

fh_client *fh_client_create_beside(const fh_client_def *def, fh_client *other, fh_error *error) {
    fh_client *client = calloc(1, sizeof *client);
    if (client) {
        client->def = *def;
    }
    if (client ? check_def(def, error) && prepare(client, other, error) : fh_fail_memory(error)) {
        return client;
    }
    fh_client_destroy(client);
    return NULL;
}

void fh_client_destroy(fh_client *client) {
    if (client) {
        fh_client_connection_hang_up(&client->connection, FH_REASON_LEFT);
        fh_replicas_clear(&client->replicas, false);
        fh_reliable_channel_free(&client->messages.channel);
        fh_aims_free(&client->aims);
        fh_catalog_free(&client->catalog);
        fh_client_match_destroy(client->match);
        fh_join_free(&client->join);
        if (client->game_state && fh_rules_game(client->rules)->client_free) {
            fh_rules_game(client->rules)->client_free(client->game_state);
        }
        fh_event_queue_free(&client->event_queue);
        fh_client_common_close(client->common);
        fh_arena_free(&client->arena);
        free(client);
    }
}
