/* What a harness counts, and its part of a report. */
#include "tools/harness/harness.h"

#include <stdio.h>

void fh_totals_add_client(fh_totals *totals, const fh_client_stats *earlier,
                          const fh_client_stats *later) {
    double *of = totals->of;
    double ticks = (double)(later->ticks - earlier->ticks);
    of[FH_TOTAL_CLIENT_TICKS] += ticks;
    of[FH_TOTAL_PREDICTED_TICKS] += ticks;
    of[FH_TOTAL_INPUTS] += ticks;
    of[FH_TOTAL_INPUT_WAIT] += ticks * later->input_wait_ticks;
    of[FH_TOTAL_RTT_MS] += ticks * later->rtt_ms;
    of[FH_TOTAL_INTERPOLATION_MS] += ticks * later->interpolation_ms;
    of[FH_TOTAL_INPUT_DELAY] += ticks * later->input_delay_ticks;
    of[FH_TOTAL_RESIMULATED] += (double)(later->resimulated_ticks - earlier->resimulated_ticks);
    of[FH_TOTAL_MISSED_INPUTS] += (double)(later->missed_inputs - earlier->missed_inputs);
    of[FH_TOTAL_PRESSES] += (double)(later->presses - earlier->presses);
    of[FH_TOTAL_RECONNECTS] += (double)(later->reconnects - earlier->reconnects);
    of[FH_TOTAL_JOINING_MISMATCHES] +=
        (double)(later->joining_mismatches - earlier->joining_mismatches);
    of[FH_TOTAL_VISIBLE_CORRECTIONS] +=
        (double)(later->visible_corrections - earlier->visible_corrections);
    of[FH_TOTAL_UNCHECKED_ROLLBACKS] +=
        (double)(later->unchecked_rollbacks - earlier->unchecked_rollbacks);
    of[FH_TOTAL_SNAPSHOTS] += (double)(later->snapshots - earlier->snapshots);
    of[FH_TOTAL_SNAPSHOTS_LOST] += (double)later->snapshots_lost - (double)earlier->snapshots_lost;
    of[FH_TOTAL_BYTES_UP] += (double)(later->bytes_sent - earlier->bytes_sent);
    of[FH_TOTAL_BYTES_DOWN] += (double)(later->bytes_received - earlier->bytes_received);
    for (int cause = 0; cause < FH_CAUSE_COUNT; cause++) {
        of[FH_TOTAL_CORRECTIONS + cause] +=
            (double)(later->corrections_by_cause[cause] - earlier->corrections_by_cause[cause]);
    }
}

fh_totals fh_totals_since(fh_totals later, const fh_totals *earlier) {
    for (int i = 0; i < FH_TOTAL_COUNT; i++) {
        later.of[i] -= earlier->of[i];
    }
    return later;
}

double fh_totals_ratio(const fh_totals *totals, fh_total sum, fh_total per) {
    return totals->of[per] > 0 ? totals->of[sum] / totals->of[per] : 0;
}

double fh_totals_loss_percent(const fh_totals *totals) {
    double lost = totals->of[FH_TOTAL_SNAPSHOTS_LOST];
    return lost > 0 ? 100 * lost / (lost + totals->of[FH_TOTAL_SNAPSHOTS]) : 0;
}

/* The harness's own server knows some things better than its clients do. */
static fh_totals totals_so_far(const fh_harness *harness) {
    fh_totals totals = harness->client_totals;
    double *of = totals.of;
    of[FH_TOTAL_SECONDS] = harness->now;
    if (harness->server) {
        fh_server_stats stats = fh_server_statistics(harness->server);
        of[FH_TOTAL_SERVER_TICKS] = (double)stats.ticks;
        of[FH_TOTAL_CLIENT_TICKS] = (double)stats.counts.ticks;
        of[FH_TOTAL_MISSED_INPUTS] = (double)stats.counts.missed_inputs;
        of[FH_TOTAL_INPUTS] = (double)stats.counts.inputs;
        of[FH_TOTAL_INPUT_WAIT] = stats.counts.input_wait_ticks;
        of[FH_TOTAL_SNAPSHOTS_SENT] = (double)stats.counts.snapshots;
        of[FH_TOTAL_BYTES_DOWN] = (double)stats.counts.bytes_sent;
        of[FH_TOTAL_REMOTE_UPDATES] = (double)stats.counts.remote_updates;
        of[FH_TOTAL_REMOTE_UPDATE_BITS] = (double)stats.counts.remote_update_bits;
        of[FH_TOTAL_EXACT_BODIES] = (double)stats.counts.exact_bodies;
        of[FH_TOTAL_EXACT_BODY_BITS] = (double)stats.counts.exact_body_bits;
        of[FH_TOTAL_COARSE_BODIES] = (double)stats.counts.coarse_bodies;
        of[FH_TOTAL_COARSE_BODY_BITS] = (double)stats.counts.coarse_body_bits;
    } else {
        of[FH_TOTAL_SERVER_TICKS] = round(of[FH_TOTAL_CLIENT_TICKS] / harness->def.client_count);
    }
    return totals;
}

void fh_harness_start_counting(fh_harness *harness) {
    harness->counting = true;
    harness->at_start = totals_so_far(harness);
    fh_link_spec link = harness->def.link;
    for (int i = 0; i < link.outage_count; i++) {
        link.outages[i].start += harness->now;
    }
    for (int i = 0; i < harness->def.client_count; i++) {
        const fh_test_client *test_client = &harness->clients[i];
        if (test_client->machine) {
            fh_machine_link(test_client->machine)->spec = link;
        } else if (test_client->relay) {
            fh_relay_set_spec(test_client->relay, &link);
        }
    }
}

fh_totals fh_harness_totals(const fh_harness *harness) {
    return harness->counting ? fh_totals_since(totals_so_far(harness), &harness->at_start)
                             : (fh_totals){0};
}

static void report_corrections(cJSON *report, const fh_totals *totals) {
    fh_report_number(report, "corrections.total", 0);
    for (int cause = 0; cause < FH_CAUSE_COUNT; cause++) {
        char path[64];
        (void)snprintf(path, sizeof path, "corrections.%s", fh_cause_name((fh_cause)cause));
        fh_report_number(report, path, totals->of[FH_TOTAL_CORRECTIONS + cause]);
        fh_report_add(report, "corrections.total", totals->of[FH_TOTAL_CORRECTIONS + cause]);
    }
}

static void recount_corrections(cJSON *report, const char *path, uint64_t count) {
    fh_report_add(report, "corrections.total", (double)count - fh_report_value(report, path));
    fh_report_large(report, path, count);
}

void fh_harness_report_failures(const fh_harness *harness) {
    cJSON *report = harness->def.report;
    recount_corrections(report, "corrections.unexplained", harness->unexplained);
    recount_corrections(report, "corrections.unproved", harness->unproved);
    fh_report_large(report, "disconnects", harness->disconnects);
}

static void report_traffic(const fh_harness *harness, const fh_totals *totals) {
    cJSON *report = harness->def.report;
    double clients = harness->def.client_count;
    fh_report_number(report, "bytes_up_per_client_s",
                     round(fh_totals_ratio(totals, FH_TOTAL_BYTES_UP, FH_TOTAL_SECONDS) / clients));
    fh_report_number(
        report, "bytes_down_per_client_s",
        round(fh_totals_ratio(totals, FH_TOTAL_BYTES_DOWN, FH_TOTAL_SECONDS) / clients));
    if (!harness->def.connect) {
        fh_report_number(
            report, "bytes_per_remote_update",
            fh_totals_ratio(totals, FH_TOTAL_REMOTE_UPDATE_BITS, FH_TOTAL_REMOTE_UPDATES) / 8);
        fh_report_number(report, "bytes_per_body_update.exact",
                         fh_totals_ratio(totals, FH_TOTAL_EXACT_BODY_BITS, FH_TOTAL_EXACT_BODIES) /
                             8);
        fh_report_number(
            report, "bytes_per_body_update.coarse",
            fh_totals_ratio(totals, FH_TOTAL_COARSE_BODY_BITS, FH_TOTAL_COARSE_BODIES) / 8);
        fh_histogram_report(&harness->tick_us, report, "server_tick_us");
    }
}

void fh_harness_report(const fh_harness *harness) {
    cJSON *report = harness->def.report;
    fh_totals totals = fh_harness_totals(harness);
    const double *of = totals.of;
    fh_report_large(report, "seed", harness->def.seed);
    fh_report_text(report, "net", harness->def.real_sockets ? "udp" : "virtual");
    fh_report_text(report, "link", fh_link_describe(&harness->def.link).text);
    fh_report_number(report, "clients", harness->def.client_count);
    fh_report_number(report, "ticks", of[FH_TOTAL_SERVER_TICKS]);
    fh_report_number(report, "client_ticks", of[FH_TOTAL_CLIENT_TICKS]);
    report_corrections(report, &totals);
    fh_report_number(report, "visible_corrections", of[FH_TOTAL_VISIBLE_CORRECTIONS]);
    fh_report_number(report, "visible_corrections_per_client_minute",
                     60 * fh_totals_ratio(&totals, FH_TOTAL_VISIBLE_CORRECTIONS, FH_TOTAL_SECONDS) /
                         harness->def.client_count);
    /* Counting begins after the first joins, so this one is from the very start. */
    fh_report_number(report, "joining_mismatches",
                     harness->client_totals.of[FH_TOTAL_JOINING_MISMATCHES]);
    fh_report_number(report, "unchecked_rollbacks", of[FH_TOTAL_UNCHECKED_ROLLBACKS]);
    fh_report_number(report, "resimulated_ticks", of[FH_TOTAL_RESIMULATED]);
    fh_report_number(report, "max_rollback_ticks", harness->max_rollback_ticks);
    fh_report_number(report, "missed_inputs", of[FH_TOTAL_MISSED_INPUTS]);
    fh_report_number(report, "missed_input_percent",
                     100 * fh_totals_ratio(&totals, FH_TOTAL_MISSED_INPUTS, FH_TOTAL_CLIENT_TICKS));
    fh_report_number(report, "input_wait_ticks_mean",
                     fh_totals_ratio(&totals, FH_TOTAL_INPUT_WAIT, FH_TOTAL_INPUTS));
    fh_report_number(report, "input_delay_ticks",
                     fh_totals_ratio(&totals, FH_TOTAL_INPUT_DELAY, FH_TOTAL_PREDICTED_TICKS));
    fh_report_number(report, "rtt_ms_mean",
                     fh_totals_ratio(&totals, FH_TOTAL_RTT_MS, FH_TOTAL_PREDICTED_TICKS));
    fh_report_number(report, "snapshot_loss_percent", fh_totals_loss_percent(&totals));
    fh_report_number(report, "interpolation_ms_mean",
                     fh_totals_ratio(&totals, FH_TOTAL_INTERPOLATION_MS, FH_TOTAL_PREDICTED_TICKS));
    fh_report_number(report, "presses.sent", of[FH_TOTAL_PRESSES]);
    fh_report_number(report, "reconnects", of[FH_TOTAL_RECONNECTS]);
    fh_harness_report_failures(harness);
    report_traffic(harness, &totals);
}
