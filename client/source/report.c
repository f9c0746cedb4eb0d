#include "client/source/report.h"

#include "client/source/options.h"

#include <foothold/mover.h>
#include <inttypes.h>
#include <stdio.h>

enum { PATH_BYTES = FH_MAX_NAME_BYTES + sizeof "corrections." };

void fh_client_report_restart(fh_client_report *report, uint64_t seed) {
    cJSON_Delete(report->json);
    report->json = fh_report_create();
    fh_report_large(report->json, "seed", seed);
}

void fh_client_report_correction(fh_client_report *report, const fh_correction *correction) {
    fh_log(report->logger, FH_LOG_DEBUG, "tick %" PRIu64 ": corrected by %.3f m, for %s",
           correction->tick, (double)correction->distance, fh_cause_name(correction->cause));
    if (correction->cause != FH_CAUSE_UNEXPLAINED) {
        return;
    }
    cJSON *failure = fh_report_failure(
        report->json, "unexplained",
        "tick %" PRIu64 ": %s was predicted as %.9g, but should be %.9g", correction->tick,
        correction->field, correction->predicted, correction->actual);
    fh_report_number(failure, "client", 0);
    fh_report_large(failure, "tick", correction->tick);
    fh_report_text(failure, "field", correction->field);
    fh_report_number(failure, "predicted", correction->predicted);
    fh_report_number(failure, "actual", correction->actual);
}

void fh_client_report_event(fh_client_report *report, const fh_event *event, const fh_pawn *pawn) {
    if (event->certainty == FH_EVENT_FINAL || event->certainty == FH_EVENT_CONFIRMED) {
        char path[PATH_BYTES];
        (void)snprintf(path, sizeof path, "events.%s", event->type->name);
        fh_report_add(report->json, path, 1);
        fh_log(report->logger, FH_LOG_DEBUG, "tick %" PRIu64 ": %s%s%s, now at %.2f,%.2f,%.2f",
               event->tick, event->type->name, *event->detail ? " " : "", event->detail,
               fh_metres(pawn->position.x), fh_metres(pawn->position.y),
               fh_metres(pawn->position.z));
    }
}

void fh_client_report_pawn(fh_client_report *report, const fh_pawn *pawn) {
    fh_report_number(report->json, "pawn.x", fh_metres(pawn->position.x));
    fh_report_number(report->json, "pawn.y", fh_metres(pawn->position.y));
    fh_report_number(report->json, "pawn.z", fh_metres(pawn->position.z));
    fh_report_number(report->json, "pawn.speed", (double)fh_length(pawn->velocity));
    fh_report_text(report->json, "pawn.mode", pawn->mode->name);
}

void fh_client_report_network(fh_client_report *report, const fh_client_stats *stats,
                              double seconds) {
    cJSON *json = report->json;
    double per_second = seconds > 0 ? 1 / seconds : 0;
    double lost = (double)stats->snapshots_lost;
    fh_report_text(json, "net", "udp");
    fh_report_number(json, "clients", 1);
    fh_report_number(json, "ticks", (double)stats->ticks);
    fh_report_number(json, "client_ticks", (double)stats->ticks);
    fh_report_number(json, "corrections.total", (double)stats->corrections);
    for (int cause = 0; cause < FH_CAUSE_COUNT; cause++) {
        char path[PATH_BYTES];
        (void)snprintf(path, sizeof path, "corrections.%s", fh_cause_name((fh_cause)cause));
        fh_report_number(json, path, (double)stats->corrections_by_cause[cause]);
    }
    fh_report_large(json, "visible_corrections", stats->visible_corrections);
    fh_report_number(json, "visible_corrections_per_client_minute",
                     60 * (double)stats->visible_corrections * per_second);
    fh_report_large(json, "joining_mismatches", stats->joining_mismatches);
    fh_report_large(json, "unchecked_rollbacks", stats->unchecked_rollbacks);
    fh_report_number(json, "resimulated_ticks", (double)stats->resimulated_ticks);
    fh_report_number(json, "max_rollback_ticks", stats->max_rollback_ticks);
    fh_report_number(json, "missed_inputs", (double)stats->missed_inputs);
    fh_report_number(json, "input_wait_ticks_mean", stats->input_wait_ticks_mean);
    fh_report_number(json, "input_delay_ticks", stats->input_delay_ticks);
    fh_report_number(json, "rtt_ms_mean", stats->rtt_ms_mean);
    fh_report_number(json, "snapshot_loss_percent",
                     100 * lost / fmax(lost + (double)stats->snapshots, 1));
    fh_report_number(json, "interpolation_ms_mean", stats->interpolation_ms_mean);
    fh_report_number(json, "presses.sent", (double)stats->presses);
    fh_report_number(json, "reconnects", (double)stats->reconnects);
    fh_report_add(json, "disconnects", 0);
    fh_report_number(json, "bytes_up_per_client_s", round((double)stats->bytes_sent * per_second));
    fh_report_number(json, "bytes_down_per_client_s",
                     round((double)stats->bytes_received * per_second));
}

void fh_client_report_disconnect(fh_client_report *report, const fh_client_status *status) {
    bool closed = status->phase == FH_CLIENT_CLOSED;
    fh_report_add(report->json, "disconnects", 1);
    cJSON *failure = fh_report_failure(report->json, "disconnect", "%s%s",
                                       closed ? "" : "stopped while ", status->message);
    fh_report_text(failure, "reason",
                   fh_reason_name(closed ? status->reason : FH_REASON_TIMED_OUT));
}

static double metric(const fh_client_report *report, const char *path) {
    const cJSON *member = fh_report_find(report->json, path);
    return cJSON_IsNumber(member) ? member->valuedouble : 0;
}

static void print_summary(const fh_client_report *report) {
    if (metric(report, "ticks") == 0) {
        return;
    }
    (void)printf("Played %.0f ticks.\n", metric(report, "ticks"));
    const cJSON *corrections = fh_report_find(report->json, "corrections");
    if (!corrections) {
        return;
    }
    (void)printf(
        "  link         %.0f ms round trip, %.1f%% of snapshots lost, %.0f missed inputs\n",
        metric(report, "rtt_ms_mean"), metric(report, "snapshot_loss_percent"),
        metric(report, "missed_inputs"));
    (void)printf("  traffic      %.0f bytes a second up, %.0f down\n",
                 metric(report, "bytes_up_per_client_s"),
                 metric(report, "bytes_down_per_client_s"));
    (void)printf("  corrections  %.0f", metric(report, "corrections.total"));
    const char *separator = ":";
    for (int cause = 0; cause < FH_CAUSE_COUNT; cause++) {
        const char *name = fh_cause_name((fh_cause)cause);
        double count = cJSON_GetNumberValue(cJSON_GetObjectItem(corrections, name));
        if (count > 0) {
            (void)printf("%s %.0f %s", separator, count, name);
            separator = ",";
        }
    }
    (void)printf("\n");
}

int fh_client_report_finish(const fh_client_report *report, const char *path) {
    print_summary(report);
    (void)fflush(stdout);
    const cJSON *failure = NULL;
    cJSON_ArrayForEach (failure, fh_report_find(report->json, "failures")) {
        (void)fprintf(stderr, FH_CLIENT_PROGRAM ": %s\n",
                      cJSON_GetStringValue(cJSON_GetObjectItem(failure, "message")));
    }
    fh_error error;
    if (!fh_report_write(report->json, path, &error)) {
        return fh_console_fail(FH_CLIENT_PROGRAM, &error);
    }
    return fh_report_ok(report->json) ? FH_EXIT_OK : FH_EXIT_FAILED;
}
