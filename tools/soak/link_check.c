#include "tools/soak/link_check.h"

#include "platform/cli/report.h"

#include <stdlib.h>

enum { LEAST_RTT_SAMPLES = 30 };

static const double stall_seconds = 0.1;    /* an update put off for longer is a stall */
static const double scheduling_ms = 500;    /* what a busy machine may add on real sockets */
static const double rarest_log_chance = 20; /* chance alone goes that far once in e^20 runs */

typedef struct watched_client {
    fh_client_stats seen;
    double disturbed_until;
    bool is_counted; /* since its last snapshot, nothing but the link has been in the way */
} watched_client;

struct fh_link_check {
    const fh_harness *harness;
    int tick_rate;
    double began;
    double shortest_rtt_ms, longest_rtt_ms;

    /* These leave out outages and stalls. */
    double snapshots, lost, reconnects;
    double stretches; /* of unbroken play, over all clients */
    /* Each snapshot gives a sample of its client's estimate of the round trip. */
    double rtt_ms_sum, rtts_too_short, rtts_too_long;
    watched_client clients[];
};

/* The most that jitter and full queues can make of the round trip. */
static double slowest_rtt_ms(const fh_link_spec *link) {
    double queue_ms =
        link->rate_kbps > 0 ? FH_LINK_QUEUE_MS + FH_MAX_DATAGRAM_BYTES * 8 / link->rate_kbps : 0;
    return link->rtt_ms + 2 * (link->jitter_ms + queue_ms);
}

fh_link_check *fh_link_check_create(const fh_harness *harness, int tick_rate) {
    const fh_harness_def *def = &harness->def;
    fh_link_check *check =
        calloc(1, sizeof *check + (size_t)def->client_count * sizeof(watched_client));
    if (!check) {
        return NULL;
    }
    check->harness = harness;
    check->tick_rate = tick_rate;
    check->began = harness->now;
    /* A message waits for a tick at one end and for a frame at the other. */
    double tick_ms = 1000.0 / tick_rate;
    check->shortest_rtt_ms = 0.9 * (def->link.rtt_ms - 2 * def->link.jitter_ms) - tick_ms;
    check->longest_rtt_ms = 1.25 * slowest_rtt_ms(&def->link) + 2 * tick_ms + 50 +
                            (def->real_sockets ? scheduling_ms : 0);
    return check;
}

static bool is_disturbed(const fh_link_check *check, const fh_test_client *bot) {
    const fh_harness *harness = check->harness;
    const fh_link_spec *link = &harness->def.link;
    for (int i = 0; i < link->outage_count; i++) {
        double since = harness->now - check->began - link->outages[i].start;
        if (since >= 0 && since < link->outages[i].seconds) {
            return true;
        }
    }
    double due = fmax(bot->next_frame, harness->server ? harness->next_server_update : 0);
    return !bot->client || bot->blocked_until > harness->now ||
           due > harness->now + stall_seconds + 1.0 / check->tick_rate;
}

static void count(fh_link_check *check, const fh_client_stats *earlier,
                  const fh_client_stats *later) {
    double snapshots = (double)(later->snapshots - earlier->snapshots);
    check->snapshots += snapshots;
    check->lost += (double)later->snapshots_lost - (double)earlier->snapshots_lost;
    check->reconnects += (double)(later->reconnects - earlier->reconnects);
    check->rtt_ms_sum += snapshots * later->rtt_ms;
    check->rtts_too_short += later->rtt_ms < check->shortest_rtt_ms ? snapshots : 0;
    check->rtts_too_long += later->rtt_ms > check->longest_rtt_ms ? snapshots : 0;
}

void fh_link_check_update(fh_link_check *check) {
    const fh_harness *harness = check->harness;
    for (int i = 0; i < harness->def.client_count; i++) {
        const fh_test_client *bot = &harness->clients[i];
        watched_client *watched = &check->clients[i];
        if (is_disturbed(check, bot)) {
            /* What was on its way meanwhile has yet to show. */
            watched->disturbed_until = harness->now + check->longest_rtt_ms / 1000;
            watched->is_counted = false;
        } else if (bot->counted.snapshots != watched->seen.snapshots) {
            if (watched->is_counted) {
                count(check, &watched->seen, &bot->counted);
            } else if (harness->now >= watched->disturbed_until && bot->counted.snapshots > 0) {
                watched->is_counted = true;
                check->stretches++;
            }
            watched->seen = bot->counted;
        }
    }
}

/* The path to somebody else's server adds delay and loss of its own. */
static bool link_is_whole_path(const fh_link_check *check) {
    return !check->harness->def.connect;
}

/* By the median, since an estimate is off for a while after a hitch. */
static void judge_round_trip(const fh_link_check *check) {
    const fh_harness_def *def = &check->harness->def;
    bool is_short = check->rtts_too_short > check->snapshots / 2;
    bool is_long = check->rtts_too_long > check->snapshots / 2 && link_is_whole_path(check);
    if (check->snapshots >= LEAST_RTT_SAMPLES && (is_short || is_long)) {
        fh_report_failure(def->report, "link",
                          "the clients measured a round trip of %.0f ms on a link of %.0f ms, so "
                          "the run did not test that link",
                          check->rtt_ms_sum / check->snapshots, def->link.rtt_ms);
    }
}

/* Chernoff's bound: minus the log of the chance, for each independent trial, that a true share of
 * `expected` shows as `seen`. */
static double divergence(double seen, double expected) {
    return (seen > 0 ? seen * log(seen / expected) : 0) +
           (seen < 1 ? (1 - seen) * log((1 - seen) / (1 - expected)) : 0);
}

static void judge_loss(const fh_link_check *check) {
    const fh_harness_def *def = &check->harness->def;
    const fh_link_spec *link = &def->link;
    double sent = check->snapshots + check->lost, share = link->loss_percent / 100;
    if (sent <= 0 || share >= 1) {
        return;
    }
    /* Losses that come in runs are fewer trials. */
    double run = link->burst >= 1 ? fmax(link->burst, share / (1 - share)) : 1;
    double trials = sent / (2 * run - 1);
    /* At either end of a stretch, a snapshot that was only overtaken may count as lost or found. */
    double overtaken = check->stretches * 2 * link->jitter_ms / 1000 * check->tick_rate;
    double at_least = (check->lost - overtaken) / sent;
    double at_most = fmax(0, check->lost + overtaken) / sent;

    double low = share / 2, high = 1.5 * share + (def->real_sockets ? 0.1 : 0.02);
    /* A client that dials again does not count what it lost meanwhile. */
    bool is_low = at_most < low && check->reconnects == 0 &&
                  trials * divergence(at_most, low) > rarest_log_chance;
    bool drops_more = link->rate_kbps > 0 || link->mtu_bytes > 0 || !link_is_whole_path(check);
    bool is_high =
        at_least > high && !drops_more && trials * divergence(at_least, high) > rarest_log_chance;
    if (is_low || is_high) {
        fh_report_failure(def->report, "link",
                          "the clients lost %.1f%% of %.0f snapshots on a link that loses %g%%, so "
                          "the run did not test that link",
                          100 * fmax(0, check->lost) / sent, sent, link->loss_percent);
    }
}

void fh_link_check_judge(const fh_link_check *check) {
    judge_round_trip(check);
    judge_loss(check);
}
