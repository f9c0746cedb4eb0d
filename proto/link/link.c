#include "proto/link/link.h"

#include <math.h>

fh_link fh_link_from(const fh_link_spec *spec, uint64_t seed, uint64_t stream, double now) {
    fh_link link = {.spec = *spec, .start = now};
    for (int way = FH_UP; way <= FH_DOWN; way++) {
        link.lanes[way].random = fh_random_from(fh_hash_add(seed, (uint64_t)way + 1), stream);
    }
    return link;
}

static bool happens(fh_lane *lane, double chance) {
    return chance > 0 && fh_random_between(&lane->random, 0, 1) < chance;
}

static bool is_out(const fh_link *link, double now) {
    for (int i = 0; i < link->spec.outage_count; i++) {
        double since = now - link->start - link->spec.outages[i].start;
        if (since >= 0 && since < link->spec.outages[i].seconds) {
            return true;
        }
    }
    return false;
}

/* A two-state chain, whose chances give both the share lost and the mean length of a run. A share
 * too high for runs that short wins, and the runs are longer. */
static bool is_lost(const fh_link_spec *spec, fh_lane *lane) {
    double share = spec->loss_percent / 100;
    double chance = share;
    if (share > 0 && share < 1 && spec->burst >= 1) {
        double run = fmax(spec->burst, share / (1 - share));
        chance = lane->losing ? 1 - 1 / run : share / (run * (1 - share));
    }
    lane->losing = happens(lane, chance);
    return lane->losing;
}

/* Waits behind the cap on the rate. False if the queue is full. */
static bool depart(const fh_link_spec *spec, fh_lane *lane, size_t size, double *time) {
    if (spec->rate_kbps <= 0) {
        return true;
    }
    if (lane->busy_until - *time > FH_LINK_QUEUE_MS / 1000.0) {
        return false;
    }
    *time = fmax(*time, lane->busy_until) + (double)size * 8 / (spec->rate_kbps * 1000);
    lane->busy_until = *time;
    return true;
}

int fh_link_carry(fh_link *link, fh_way way, double now, size_t size, double arrivals[2]) {
    const fh_link_spec *spec = &link->spec;
    fh_lane *lane = &link->lanes[way];
    lane->counters.datagrams++;
    lane->counters.bytes += size;
    double departure = now;
    bool is_too_large = spec->mtu_bytes > 0 && (double)size > spec->mtu_bytes;
    if (is_too_large || now < lane->blocked_until || is_out(link, now) ||
        !depart(spec, lane, size, &departure) || is_lost(spec, lane)) {
        lane->counters.dropped++;
        return 0;
    }
    int copies = 1 + happens(lane, spec->dup_percent / 100);
    for (int i = 0; i < copies; i++) {
        double delay_ms =
            spec->rtt_ms / 2 + fh_random_between(&lane->random, -spec->jitter_ms, spec->jitter_ms);
        arrivals[i] = fmax(departure + fmax(delay_ms, 0) / 1000, lane->held_until);
    }
    return copies;
}
