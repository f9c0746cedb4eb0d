#include "tools/soak/chaos.h"

#include <foothold/test.h>

#define CHAOS_STREAM 0xCA0500000U

fh_chaos fh_chaos_from(unsigned kinds, const fh_harness *harness) {
    return (fh_chaos){.kinds = kinds,
                      .random = fh_random_from(harness->def.seed, CHAOS_STREAM),
                      .next_fault = harness->now + 1};
}

/* As often from 50 to 100 ms as from 1 to 2 s. */
static double draw_length(fh_chaos *chaos, double longest, double seconds_left) {
    return fmin(exp(fh_random_between(&chaos->random, log(0.05), log(longest))), seconds_left);
}

static void stall(fh_chaos *chaos, fh_test_client *bot, double seconds_left) {
    fh_harness *harness = bot->harness;
    if (harness->server && fh_random_below(&chaos->random, 4) == 0) {
        harness->next_server_update = harness->now + draw_length(chaos, 2, seconds_left);
    } else {
        bot->next_frame = harness->now + draw_length(chaos, 8, seconds_left);
    }
    chaos->stalls++;
}

static void cut_off(fh_chaos *chaos, fh_test_client *bot, double seconds_left) {
    double seconds = draw_length(chaos, 12, seconds_left);
    int spared_way = fh_random_below(&chaos->random, 4);
    for (int way = FH_UP; way <= FH_DOWN; way++) {
        if (way != spared_way) {
            fh_test_client_block(bot, (fh_way)way, seconds);
        }
    }
    chaos->outages++;
}

static void leave(fh_chaos *chaos, fh_test_client *bot, double seconds_left) {
    if (!chaos->vacant) {
        fh_test_client_leave(bot);
        chaos->vacant = bot;
        chaos->rejoin_at = bot->harness->now + draw_length(chaos, 4, seconds_left);
        chaos->leaves++;
    }
}

static void inject_fault(fh_chaos *chaos, fh_harness *harness, double seconds_left) {
    fh_test_client *bot =
        &harness->clients[fh_random_below(&chaos->random, harness->def.client_count)];
    unsigned kind = 1U << fh_random_below(&chaos->random, 3);
    /* A client gets to recover between faults, so that no two add up to a time-out. */
    if (!(chaos->kinds & kind) || !bot->client || bot->next_frame > harness->now + 0.1 ||
        bot->blocked_until > harness->now || !fh_client_settled(bot->client)) {
        return;
    }
    if (kind == FH_CHAOS_JOINS) {
        leave(chaos, bot, seconds_left);
    } else if (kind == FH_CHAOS_STALLS) {
        stall(chaos, bot, seconds_left);
    } else {
        cut_off(chaos, bot, seconds_left);
    }
}

bool fh_chaos_update(fh_chaos *chaos, fh_harness *harness, double seconds_left, fh_error *error) {
    if (chaos->vacant && (harness->now >= chaos->rejoin_at || seconds_left <= 0)) {
        fh_test_client *bot = chaos->vacant;
        chaos->vacant = NULL;
        return fh_test_client_join(bot, error);
    }
    if (chaos->kinds && harness->now >= chaos->next_fault && seconds_left > 0) {
        chaos->next_fault = harness->now + fh_random_between(&chaos->random, 0.5, 3);
        inject_fault(chaos, harness, seconds_left);
    }
    return true;
}
