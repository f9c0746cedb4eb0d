#include "tools/soak/chaos.h"

#include <foothold/test.h>

#define CHAOS_STREAM 0xCA0500000U

fh_chaos fh_chaos_from(unsigned kinds, const fh_lab *lab) {
    return (fh_chaos){.kinds = kinds,
                      .random = fh_random_from(lab->def.seed, CHAOS_STREAM),
                      .next_mishap = lab->now + 1};
}

/* As often from 50 to 100 ms as from 1 to 2 s. */
static double draw_length(fh_chaos *chaos, double longest, double seconds_left) {
    return fmin(exp(fh_random_between(&chaos->random, log(0.05), log(longest))), seconds_left);
}

static void stall(fh_chaos *chaos, fh_station *station, double seconds_left) {
    fh_lab *lab = station->lab;
    if (lab->server && fh_random_below(&chaos->random, 4) == 0) {
        lab->next_server_update = lab->now + draw_length(chaos, 2, seconds_left);
    } else {
        station->next_frame = lab->now + draw_length(chaos, 8, seconds_left);
    }
    chaos->stalls++;
}

static void cut_off(fh_chaos *chaos, fh_station *station, double seconds_left) {
    double seconds = draw_length(chaos, 12, seconds_left);
    int spared_way = fh_random_below(&chaos->random, 4);
    for (int way = FH_UP; way <= FH_DOWN; way++) {
        if (way != spared_way) {
            fh_station_block(station, (fh_way)way, seconds);
        }
    }
    chaos->outages++;
}

static void leave(fh_chaos *chaos, fh_station *station, double seconds_left) {
    if (!chaos->vacant) {
        fh_station_leave(station);
        chaos->vacant = station;
        chaos->rejoin_at = station->lab->now + draw_length(chaos, 4, seconds_left);
        chaos->leaves++;
    }
}

static void strike(fh_chaos *chaos, fh_lab *lab, double seconds_left) {
    fh_station *station = &lab->stations[fh_random_below(&chaos->random, lab->def.station_count)];
    unsigned kind = 1U << fh_random_below(&chaos->random, 3);
    /* A client gets to recover between mishaps, so that no two add up to a time-out. */
    if (!(chaos->kinds & kind) || !station->client || station->next_frame > lab->now + 0.1 ||
        station->blocked_until > lab->now || !fh_client_settled(station->client)) {
        return;
    }
    if (kind == FH_CHAOS_JOINS) {
        leave(chaos, station, seconds_left);
    } else if (kind == FH_CHAOS_STALLS) {
        stall(chaos, station, seconds_left);
    } else {
        cut_off(chaos, station, seconds_left);
    }
}

bool fh_chaos_update(fh_chaos *chaos, fh_lab *lab, double seconds_left, fh_error *error) {
    if (chaos->vacant && (lab->now >= chaos->rejoin_at || seconds_left <= 0)) {
        fh_station *station = chaos->vacant;
        chaos->vacant = NULL;
        return fh_station_join(station, error);
    }
    if (chaos->kinds && lab->now >= chaos->next_mishap && seconds_left > 0) {
        chaos->next_mishap = lab->now + fh_random_between(&chaos->random, 0.5, 3);
        strike(chaos, lab, seconds_left);
    }
    return true;
}
