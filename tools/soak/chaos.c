#include "tools/soak/chaos.h"

#include <foothold/test.h>

#define CHAOS_STREAM 0xCA0500000U

fh_chaos fh_chaos_from(unsigned kinds, const fh_rig *rig) {
    return (fh_chaos){.kinds = kinds,
                      .random = fh_random_from(rig->def.seed, CHAOS_STREAM),
                      .next_mishap = rig->now + 1};
}

/* As often from 50 to 100 ms as from 1 to 2 s. */
static double draw_length(fh_chaos *chaos, double longest, double seconds_left) {
    return fmin(exp(fh_random_between(&chaos->random, log(0.05), log(longest))), seconds_left);
}

static void stall(fh_chaos *chaos, fh_seat *seat, double seconds_left) {
    fh_rig *rig = seat->rig;
    if (rig->server && fh_random_below(&chaos->random, 4) == 0) {
        rig->next_server_update = rig->now + draw_length(chaos, 2, seconds_left);
    } else {
        seat->next_frame = rig->now + draw_length(chaos, 8, seconds_left);
    }
    chaos->stalls++;
}

static void cut_off(fh_chaos *chaos, fh_seat *seat, double seconds_left) {
    double seconds = draw_length(chaos, 12, seconds_left);
    int spared_way = fh_random_below(&chaos->random, 4);
    for (int way = FH_UP; way <= FH_DOWN; way++) {
        if (way != spared_way) {
            fh_seat_block(seat, (fh_way)way, seconds);
        }
    }
    chaos->outages++;
}

static void leave(fh_chaos *chaos, fh_seat *seat, double seconds_left) {
    if (!chaos->vacant) {
        fh_seat_leave(seat);
        chaos->vacant = seat;
        chaos->rejoin_at = seat->rig->now + draw_length(chaos, 4, seconds_left);
        chaos->leaves++;
    }
}

static void strike(fh_chaos *chaos, fh_rig *rig, double seconds_left) {
    fh_seat *seat = &rig->seats[fh_random_below(&chaos->random, rig->def.seat_count)];
    unsigned kind = 1U << fh_random_below(&chaos->random, 3);
    /* A client gets to recover between mishaps, so that no two add up to a time-out. */
    if (!(chaos->kinds & kind) || !seat->client || seat->next_frame > rig->now + 0.1 ||
        !fh_client_settled(seat->client)) {
        return;
    }
    if (kind == FH_CHAOS_JOINS) {
        leave(chaos, seat, seconds_left);
    } else if (kind == FH_CHAOS_STALLS) {
        stall(chaos, seat, seconds_left);
    } else {
        cut_off(chaos, seat, seconds_left);
    }
}

bool fh_chaos_update(fh_chaos *chaos, fh_rig *rig, double seconds_left, fh_error *error) {
    if (chaos->vacant && (rig->now >= chaos->rejoin_at || seconds_left <= 0)) {
        fh_seat *seat = chaos->vacant;
        chaos->vacant = NULL;
        return fh_seat_join(seat, error);
    }
    if (chaos->kinds && rig->now >= chaos->next_mishap && seconds_left > 0) {
        chaos->next_mishap = rig->now + fh_random_between(&chaos->random, 0.5, 3);
        strike(chaos, rig, seconds_left);
    }
    return true;
}
