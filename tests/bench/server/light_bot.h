/* A player that costs little. A real client joins; from then on the bot uses only its connection,
 * to send wandering inputs and to acknowledge snapshots that it opens and does not decode. */
#ifndef FH_BENCH_LIGHT_BOT_H
#define FH_BENCH_LIGHT_BOT_H

#include "shared/schema/command.h"
#include "tests/bench/support/wanderer.h"

#include <foothold/client.h>

enum { BOT_MEMORY_TICKS = 16 };

typedef struct light_bot {
    fh_client *client;
    fh_wanderer wanderer;
    /* It acknowledges this late or a tick sooner, so baselines vary as on links of 30 to 170 ms. */
    int round_trip_ticks;
    int ticks_played;
    uint8_t epoch, generation;
    uint16_t newest_sequence;
    uint16_t snapshots[BOT_MEMORY_TICKS];
    fh_command commands[BOT_MEMORY_TICKS];
} light_bot;

/* It shares what it can with `other`, unless that is NULL. */
void light_bot_begin(light_bot *bot, fh_client *other, const char *address, int index);
/* Has it claim to hold the server's level, and load a small one instead. A bot never looks at its
 * world, and a thousand copies of a large one would take minutes to build. */
void light_bot_pretend(light_bot *bot, uint64_t level_hash, const fh_level *stand_in);
/* Runs the real client. True once it plays, after which this must not be called again. */
bool light_bot_join(light_bot *bot, double now);
/* Frees what only a whole client needs. */
void light_bot_slim(light_bot *bot);
/* Once for every tick; `tick` is the one that the server steps next. All bots borrow the rules
 * and scratch of one `common` client, so that they take little of the cache from the server. */
void light_bot_play(light_bot *bot, fh_client *common, fh_tick tick, double now);

#endif
