#include "tools/harness/report.h"

#include "tools/audit/require.h"

#include <stdio.h>

static void report_corrections(cJSON *report, const fh_totals *totals) {
    fh_report_number(report, "corrections.total", 0);
    for (int cause = 0; cause < FH_CAUSE_COUNT; cause++) {
        char path[64];
        (void)snprintf(path, sizeof path, "corrections.%s", fh_cause_name((fh_cause)cause));
        fh_report_number(report, path, totals->of[FH_TOTAL_CORRECTIONS + cause]);
        fh_report_add(report, "corrections.total", totals->of[FH_TOTAL_CORRECTIONS + cause]);
    }
}

void fh_harness_report_failures(const fh_harness *harness) {
    cJSON *report = harness->def.report;
    double counted = fh_report_value(report, "corrections.unexplained");
    fh_report_add(report, "corrections.total", (double)harness->unexplained - counted);
    fh_report_large(report, "corrections.unexplained", harness->unexplained);
    fh_report_large(report, "disconnects", harness->disconnects);
}

static void report_traffic(const fh_harness *harness, const fh_totals *totals) {
    cJSON *report = harness->def.report;
    double test_clients = harness->def.test_client_count;
    fh_report_number(
        report, "bytes_up_per_client_s",
        round(fh_totals_ratio(totals, FH_TOTAL_BYTES_UP, FH_TOTAL_SECONDS) / test_clients));
    fh_report_number(
        report, "bytes_down_per_client_s",
        round(fh_totals_ratio(totals, FH_TOTAL_BYTES_DOWN, FH_TOTAL_SECONDS) / test_clients));
    if (!harness->def.connect) {
        fh_report_number(
            report, "bytes_per_remote_update",
            fh_totals_ratio(totals, FH_TOTAL_REMOTE_UPDATE_BITS, FH_TOTAL_REMOTE_UPDATES) / 8);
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
    fh_report_number(report, "clients", harness->def.test_client_count);
    fh_report_number(report, "ticks", of[FH_TOTAL_SERVER_TICKS]);
    fh_report_number(report, "client_ticks", of[FH_TOTAL_CLIENT_TICKS]);
    report_corrections(report, &totals);
    fh_report_number(report, "resimulated_ticks", of[FH_TOTAL_RESIMULATED]);
    fh_report_number(report, "max_rollback_ticks", harness->max_rollback_ticks);
    fh_report_number(report, "missed_inputs", of[FH_TOTAL_MISSED_INPUTS]);
    fh_report_number(report, "missed_input_percent",
                     100 * fh_totals_ratio(&totals, FH_TOTAL_MISSED_INPUTS, FH_TOTAL_CLIENT_TICKS));
    fh_report_number(report, "input_wait_ticks_mean",
                     fh_totals_ratio(&totals, FH_TOTAL_INPUT_WAIT, FH_TOTAL_INPUTS));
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
