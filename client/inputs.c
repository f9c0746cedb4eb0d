#include "client/internal.h"

#include "client/game/hooks.h"

enum { SLOW_FRAME_TICKS = 3 };

static void take_command(fh_client *client, fh_command *command) {
    fh_accumulator_take(&client->accumulator, client->rules, client->clock.tick_rate,
                        (fh_tick)client->input_ticks, command);
}

void fh_inputs_produce(fh_client *client) {
    fh_client_match *match = client->match;
    FH_PROBE(client, produce, match->head);
    fh_client_game_before_input(client);
    fh_record *record = fh_record_at(match, match->head);
    client->input_ticks++;
    take_command(client, &record->command);
    double overdue = client->clock.local - fh_clock_reading(match, match->head);
    record->made_for = match->head + 1;
    record->due_at = client->now - overdue / client->clock.tick_rate;
    record->sent_at = client->now;
}

/* While no ticks run, presses must still grow old, or they would all happen afterwards. */
void fh_inputs_discard(fh_client *client, double seconds) {
    double before = floor(client->input_ticks);
    client->input_ticks += seconds * client->clock.tick_rate;
    if (floor(client->input_ticks) > before) {
        fh_command unused;
        take_command(client, &unused);
    }
}

static fh_stream *write_inputs(fh_client *client, int count, fh_datagram *datagram) {
    const fh_client_match *match = client->match;
    fh_inputs *inputs = &client->inputs;
    fh_tick unacked = match->head - match->inputs_acked;
    bool has_baseline = match->inputs_acked > 0 && unacked < FH_INPUT_BUFFER_TICKS &&
                        unacked < (fh_tick)match->history_size - 1;
    inputs->epoch = match->offer.epoch;
    inputs->generation = client->generation;
    inputs->acked_sequence = (uint16_t)match->newest_sequence;
    inputs->loss = (uint8_t)(client->clock.recent_loss * 16);
    inputs->predicted_remotes =
        client->switches.predict_remotes ? client->def.max_predicted_remotes : 0;
    inputs->newest_tick = (uint16_t)(match->head - 1);
    inputs->baseline_age = has_baseline ? (int)unacked : 0;
    inputs->count = count;
    for (int i = 0; i < count; i++) {
        inputs->commands[i] = fh_record_at(match, match->head - (fh_tick)(count - i))->command;
    }
    const fh_record *baseline = fh_record_at(match, match->inputs_acked - 1);
    fh_stream *stream = fh_datagram_begin(datagram);
    fh_code_kind(stream, FH_DATAGRAM_INPUTS);
    fh_code_inputs_head(stream, inputs);
    fh_code_inputs_body(stream, &client->codecs, has_baseline ? baseline->command.words : NULL,
                        inputs);
    return stream;
}

/* Each command is repeated until it is acknowledged, or could no longer arrive in time. */
void fh_inputs_send(fh_client *client, int fresh) {
    const fh_client_match *match = client->match;
    if (fresh == 0) {
        return;
    }
    fh_tick first = match->inputs_acked > match->start ? match->inputs_acked : match->start;
    double useful = fresh + ceil(fh_clock_margin(&client->clock)) + 1;
    int count = (int)fmin(fmin(useful, (double)(match->head - first)), FH_MAX_INPUTS_A_MESSAGE);
    fh_datagram datagram;
    while (fh_stream_bits_written(write_inputs(client, count, &datagram)) / 8 >=
           FH_MAX_PAYLOAD_BYTES) {
        count /= 2;
    }
    fh_session_send(&client->session, &datagram);
    /* At a low frame rate, the next message would come too late to make up for this one. */
    if (fresh >= SLOW_FRAME_TICKS) {
        write_inputs(client, count, &datagram);
        fh_session_send(&client->session, &datagram);
    }
    /* If the inputs bring back no timing, pings have to. */
    if (client->now - match->timed_at < FH_HISTORY_SECONDS) {
        client->spoke_at = client->now;
    }
}
