#include "client/source/tally.h"

#include "client/source/options.h"

#include <foothold/mover.h>
#include <inttypes.h>
#include <stdio.h>

enum { PATH_BYTES = FH_MAX_NAME_BYTES + sizeof "corrections." };

void fh_tally_restart(fh_tally *tally, uint64_t seed) {
    cJSON_Delete(tally->report);
    tally->report = fh_report_create();
    fh_report_large(tally->report, "seed", seed);
}

void fh_tally_correction(fh_tally *tally, const fh_correction *correction) {
    fh_log(tally->logger, FH_LOG_DEBUG, "tick %" PRIu64 ": corrected by %.3f m, for %s",
           correction->tick, (double)correction->distance, fh_cause_name(correction->cause));
    if (correction->cause != FH_CAUSE_UNEXPLAINED) {
        return;
    }
    cJSON *failure = fh_report_failure(
        tally->report, "unexplained",
        "tick %" PRIu64 ": %s was predicted as %.9g, but the server has %.9g", correction->tick,
        correction->field, correction->predicted, correction->actual);
    fh_report_number(failure, "client", 0);
    fh_report_large(failure, "tick", correction->tick);
    fh_report_text(failure, "field", correction->field);
    fh_report_number(failure, "predicted", correction->predicted);
    fh_report_number(failure, "actual", correction->actual);
}

void fh_tally_event(fh_tally *tally, const fh_event *event, const fh_pawn *pawn) {
    if (event->certainty == FH_EVENT_FINAL || event->certainty == FH_EVENT_CONFIRMED) {
        char path[PATH_BYTES];
        (void)snprintf(path, sizeof path, "events.%s", event->type->name);
        fh_report_add(tally->report, path, 1);
        fh_log(tally->logger, FH_LOG_DEBUG, "tick %" PRIu64 ": %s%s%s, now at %.2f,%.2f,%.2f",
               event->tick, event->type->name, *event->detail ? " " : "", event->detail,
               fh_metres(pawn->position.x), fh_metres(pawn->position.y),
               fh_metres(pawn->position.z));
    }
}

void fh_tally_pawn(fh_tally *tally, const fh_pawn *pawn) {
    fh_report_number(tally->report, "pawn.x", fh_metres(pawn->position.x));
    fh_report_number(tally->report, "pawn.y", fh_metres(pawn->position.y));
    fh_report_number(tally->report, "pawn.z", fh_metres(pawn->position.z));
    fh_report_number(tally->report, "pawn.speed", (double)fh_length(pawn->velocity));
    fh_report_text(tally->report, "pawn.mode", pawn->mode->name);
}

void fh_tally_network(fh_tally *tally, const fh_client_stats *stats, double seconds) {
    cJSON *report = tally->report;
    double per_second = seconds > 0 ? 1 / seconds : 0;
    double lost = (double)stats->snapshots_lost;
    fh_report_text(report, "net", "udp");
    fh_report_number(report, "clients", 1);
    fh_report_number(report, "ticks", (double)stats->ticks);
    fh_report_number(report, "client_ticks", (double)stats->ticks);
    fh_report_number(report, "corrections.total", (double)stats->corrections);
    for (int cause = 0; cause < FH_CAUSE_COUNT; cause++) {
        char path[PATH_BYTES];
        (void)snprintf(path, sizeof path, "corrections.%s", fh_cause_name((fh_cause)cause));
        fh_report_number(report, path, (double)stats->corrections_by_cause[cause]);
    }
    fh_report_number(report, "resimulated_ticks", (double)stats->resimulated_ticks);
    fh_report_number(report, "max_rollback_ticks", stats->max_rollback_ticks);
    fh_report_number(report, "missed_inputs", (double)stats->missed_inputs);
    fh_report_number(report, "input_wait_ticks_mean", stats->input_wait_ticks_mean);
    fh_report_number(report, "rtt_ms_mean", stats->rtt_ms_mean);
    fh_report_number(report, "snapshot_loss_percent",
                     100 * lost / fmax(lost + (double)stats->snapshots, 1));
    fh_report_number(report, "interpolation_ms_mean", stats->interpolation_ms_mean);
    fh_report_number(report, "presses.sent", (double)stats->presses);
    fh_report_number(report, "reconnects", (double)stats->reconnects);
    fh_report_add(report, "disconnects", 0);
    fh_report_number(report, "bytes_up_per_client_s",
                     round((double)stats->bytes_sent * per_second));
    fh_report_number(report, "bytes_down_per_client_s",
                     round((double)stats->bytes_received * per_second));
}

void fh_tally_disconnect(fh_tally *tally, const fh_client_status *status) {
    bool closed = status->phase == FH_CLIENT_CLOSED;
    fh_report_add(tally->report, "disconnects", 1);
    cJSON *failure = fh_report_failure(tally->report, "disconnect", "%s%s",
                                       closed ? "" : "stopped while ", status->message);
    fh_report_text(failure, "reason",
                   fh_reason_name(closed ? status->reason : FH_REASON_TIMED_OUT));
}

static double figure(const fh_tally *tally, const char *path) {
    const cJSON *member = fh_report_find(tally->report, path);
    return cJSON_IsNumber(member) ? member->valuedouble : 0;
}

static void print_summary(const fh_tally *tally) {
    if (figure(tally, "ticks") == 0) {
        return;
    }
    (void)printf("Played %.0f ticks.\n", figure(tally, "ticks"));
    const cJSON *corrections = fh_report_find(tally->report, "corrections");
    if (!corrections) {
        return;
    }
    (void)printf(
        "  link         %.0f ms round trip, %.1f%% of snapshots lost, %.0f missed inputs\n",
        figure(tally, "rtt_ms_mean"), figure(tally, "snapshot_loss_percent"),
        figure(tally, "missed_inputs"));
    (void)printf("  traffic      %.0f bytes a second up, %.0f down\n",
                 figure(tally, "bytes_up_per_client_s"), figure(tally, "bytes_down_per_client_s"));
    (void)printf("  corrections  %.0f", figure(tally, "corrections.total"));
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

int fh_tally_finish(const fh_tally *tally, const char *path) {
    print_summary(tally);
    (void)fflush(stdout);
    const cJSON *failure = NULL;
    cJSON_ArrayForEach (failure, fh_report_find(tally->report, "failures")) {
        (void)fprintf(stderr, FH_CLIENT_PROGRAM ": %s\n",
                      cJSON_GetStringValue(cJSON_GetObjectItem(failure, "message")));
    }
    fh_error error;
    if (!fh_report_write(tally->report, path, &error)) {
        return fh_console_fail(FH_CLIENT_PROGRAM, &error);
    }
    return fh_report_ok(tally->report) ? FH_EXIT_OK : FH_EXIT_FAILED;
}
