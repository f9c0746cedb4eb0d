#include "tests/bench/server/light_bot.h"

#include "client/client.h"
#include "shared/level/cooked.h"
#include "tests/bench/support/must.h"

enum { LEAD_TICKS = 3, COMMANDS_A_MESSAGE = 5 };

void light_bot_begin(light_bot *bot, fh_client *other, const char *address, int index) {
    fh_client_def def = fh_client_defaults();
    def.address = address;
    fh_error error = {0};
    *bot = (light_bot){.client = fh_client_create_beside(&def, other, &error),
                       .wanderer = {fh_random_from(2, (uint64_t)index)},
                       .round_trip_ticks = 3 + index % 8};
    fh_must(bot->client != NULL, error.message);
}

void light_bot_pretend(light_bot *bot, uint64_t level_hash, const fh_level *stand_in) {
    fh_client_common *common = bot->client->common;
    common->worlds = common->worlds ? common->worlds : fh_world_basis_create(stand_in, NULL);
    fh_must(common->worlds != NULL, "out of memory");
    bot->client->join.level = fh_world_basis_retain(common->worlds);
    bot->client->join.level_hash = level_hash;
}

bool light_bot_join(light_bot *bot, double now) {
    fh_client_update(bot->client, now);
    fh_client_status status = fh_client_state(bot->client);
    fh_must(status.phase != FH_CLIENT_CLOSED, status.message);
    if (status.phase != FH_CLIENT_PLAYING) {
        return false;
    }
    bot->epoch = bot->client->match->replication.offer.epoch;
    bot->generation = (bot->client->match->replication.generation + 1) & FH_NIBBLE_MASK;
    return true;
}

void light_bot_slim(light_bot *bot) {
    fh_client_match_destroy(bot->client->match);
    bot->client->match = NULL;
}

static void skim_snapshots(light_bot *bot, fh_client *common, double now) {
    fh_client *client = bot->client;
    for (fh_net_event event;
         client->connection.transport.poll(client->connection.session.host, now, &event);) {
        fh_must(event.kind == FH_NET_MESSAGE, "the server hung up on a bot");
        fh_payload payload = {0};
        if (fh_session_open(&client->connection.session, &event, common->connection.opened,
                            &payload) != FH_OPENED_NEWEST) {
            continue;
        }
        fh_stream stream = fh_stream_reader(payload.bytes, payload.size);
        if (event.delivery == FH_UNSEQUENCED &&
            fh_code_kind(&stream, FH_DATAGRAM_PING) == FH_DATAGRAM_SNAPSHOT) {
            static fh_snapshot snapshot;
            fh_code_snapshot_head(&stream, &snapshot);
            bot->newest_sequence = snapshot.low_sequence;
        }
    }
}

static void send_inputs(light_bot *bot, fh_client *common, fh_tick newest) {
    fh_client *client = bot->client;
    static fh_inputs scratch;
    fh_inputs *inputs = &scratch;
    int late = bot->ticks_played > bot->round_trip_ticks
                   ? bot->round_trip_ticks - fh_random_below(&bot->wanderer.random, 2)
                   : 0;
    inputs->epoch = bot->epoch;
    inputs->generation = bot->generation;
    inputs->acked_sequence = bot->snapshots[(newest - (fh_tick)late) % BOT_MEMORY_TICKS];
    inputs->newest_tick = (uint16_t)newest;
    inputs->baseline_age = late;
    inputs->count = bot->ticks_played > COMMANDS_A_MESSAGE ? COMMANDS_A_MESSAGE : 1;
    for (int i = 0; i < inputs->count; i++) {
        inputs->commands[i] =
            bot->commands[(newest - (fh_tick)(inputs->count - 1 - i)) % BOT_MEMORY_TICKS];
    }
    const fh_command *baseline = &bot->commands[(newest - (fh_tick)late) % BOT_MEMORY_TICKS];
    fh_datagram datagram;
    fh_stream *stream = fh_datagram_begin(&datagram);
    fh_code_kind(stream, FH_DATAGRAM_INPUTS);
    fh_code_inputs_head(stream, inputs);
    fh_code_inputs_body(stream, &common->common->codecs, late ? baseline->words : NULL, inputs);
    fh_session_send(&client->connection.session, &datagram);
    client->connection.transport.flush(client->connection.session.host);
}

void light_bot_play(light_bot *bot, fh_client *common, fh_tick tick, double now) {
    fh_client *client = bot->client;
    fh_tick newest = tick + LEAD_TICKS;
    skim_snapshots(bot, common, now);
    fh_input input = fh_wander(&bot->wanderer);
    fh_accumulator_add(&client->input.accumulator, common->rules, &fh_input_block, &input, NULL);
    fh_accumulator_take(&client->input.accumulator, common->rules, FH_DEFAULT_TICK_RATE, newest,
                        &bot->commands[newest % BOT_MEMORY_TICKS]);
    bot->snapshots[newest % BOT_MEMORY_TICKS] = bot->newest_sequence;
    bot->ticks_played++;
    send_inputs(bot, common, newest);
}
