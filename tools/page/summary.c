#include "tools/page/summary.h"

#include "tools/audit/require.h"

#include <foothold/client.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { SHOWN_FAILURES = 5 };

typedef struct writer {
    const cJSON *report;
    fh_summary *summary;
} writer;

static double at(writer out, const char *path) {
    return fh_report_value(out.report, path);
}

static const char *plural(writer out, const char *path) {
    return at(out, path) == 1 ? "" : "s";
}

static void begin(writer out, const char *title) {
    out.summary->lines[out.summary->line_count++].title = title;
}

FH_PRINTF(2, 3) static void say(writer out, const char *format, ...) {
    fh_summary_line *line = &out.summary->lines[out.summary->line_count - 1];
    size_t used = strlen(line->text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line->text + used, sizeof line->text - used, format, arguments);
    va_end(arguments);
}

static void tell_run(writer out) {
    const char *level = fh_report_string(out.report, "level");
    begin(out, "Run");
    say(out, "%.0f client%s for %.9g s at %.0f Hz", at(out, "clients"), plural(out, "clients"),
        round(10 * at(out, "ticks") / at(out, "tick_rate")) / 10, at(out, "tick_rate"));
    if (*level) {
        say(out, " on \"%s\"", level);
    }
    say(out, ", %s network", fh_report_string(out.report, "net"));
    if (at(out, "surprises") > 0) {
        say(out, ", %.0f surprise%s", at(out, "surprises"), plural(out, "surprises"));
    }
}

static void tell_corrections(writer out) {
    begin(out, "Corrections");
    say(out, "%.0f", at(out, "corrections.total"));
    const char *separator = ": ";
    for (int cause = 0; cause < FH_CAUSE_COUNT; cause++) {
        const char *name = fh_cause_name((fh_cause)cause);
        double count = fh_report_value(fh_report_find(out.report, "corrections"), name);
        if (count > 0) {
            say(out, "%s%.0f %s", separator, count, name);
            separator = ", ";
        }
    }
    if (at(out, "corrections.total") > 0) {
        begin(out, "Their size");
        say(out, "%.1f cm at the median, %.1f cm at the 99th percentile",
            at(out, "feel.correction_cm.p50"), at(out, "feel.correction_cm.p99"));
        begin(out, "Rollbacks");
        say(out, "up to %.0f ticks deep; %.0f in mid-mantle, %.0f in mid-blend",
            at(out, "max_rollback_ticks"), at(out, "rollbacks.mid_mantle"),
            at(out, "rollbacks.mid_blend"));
    }
    if (at(out, "visible_corrections") > 0) {
        begin(out, "Visible");
        say(out, "%.1f jumps of over 5 cm for each player and minute",
            at(out, "visible_corrections_per_client_minute"));
    }
}

static void tell_network(writer out) {
    begin(out, "Link");
    say(out, "%s: %.0f ms round trip, %.1f%% of snapshots lost",
        fh_report_string(out.report, "link"), at(out, "rtt_ms_mean"),
        at(out, "snapshot_loss_percent"));
    if (at(out, "reconnects") > 0) {
        say(out, ", %.0f reconnect%s", at(out, "reconnects"), plural(out, "reconnects"));
    }
    begin(out, "Inputs");
    say(out, "%.0f missed (%.3f%%), %.1f ticks early", at(out, "missed_inputs"),
        at(out, "missed_input_percent"), at(out, "input_wait_ticks_mean"));
    if (fh_report_find(out.report, "presses.applied")) {
        say(out, "; %.0f of %.0f presses applied", at(out, "presses.applied"),
            at(out, "presses.sent"));
    }
    begin(out, "Traffic");
    say(out, "%.1f kB/s up and %.1f kB/s down a client", at(out, "bytes_up_per_client_s") / 1000,
        at(out, "bytes_down_per_client_s") / 1000);
    if (at(out, "bytes_per_remote_update") > 0) {
        say(out, "; %.1f bytes a remote update", at(out, "bytes_per_remote_update"));
    }
}

static void say_count(writer out, const char *path, const char *one, const char *many) {
    say(out, "%.0f %s", at(out, path), at(out, path) == 1 ? one : many);
}

static void tell_play(writer out) {
    begin(out, "Bots");
    say_count(out, "events.jump", "jump, ", "jumps, ");
    say_count(out, "events.mantle_start", "mantle, ", "mantles, ");
    say_count(out, "events.guide_enter", "guide entry, ", "guide entries, ");
    say_count(out, "events.dash", "dash", "dashes");
    if (fh_report_find(out.report, "riding_ticks")) {
        say(out, ", %.0f s swimming, %.0f s riding",
            at(out, "mode_ticks.swimming") / at(out, "tick_rate"),
            at(out, "riding_ticks") / at(out, "tick_rate"));
    }
    if (at(out, "bodies.awake_ticks") > 0) {
        const double rate = at(out, "tick_rate");
        begin(out, "Bodies");
        say(out, "%.0f s awake, %.0f s pushed, %.0f s ridden, %.0f s driven, ",
            at(out, "bodies.awake_ticks") / rate, at(out, "bodies.pushed_ticks") / rate,
            at(out, "bodies.ridden_ticks") / rate, at(out, "bodies.driven_ticks") / rate);
        say_count(out, "bodies.impacts", "impact", "impacts");
    }
    if (at(out, "chaos.leaves") + at(out, "chaos.stalls") + at(out, "chaos.outages") > 0) {
        begin(out, "Chaos");
        say(out, "%.0f left and joined, %.0f stalled, %.0f cut off", at(out, "chaos.leaves"),
            at(out, "chaos.stalls"), at(out, "chaos.outages"));
    }
    if (at(out, "feel.drawn_positions") > 0) {
        begin(out, "Other pawns");
        say(out, "%.2f%% drawn within 5 cm, %.0f ms buffer, %.3f%% of frames frozen",
            at(out, "feel.within_5cm_percent"), at(out, "interpolation_ms_mean"),
            at(out, "feel.frozen_percent"));
    }
    if (fh_report_find(out.report, "server_tick_us")) {
        begin(out, "Server tick");
        say(out, "%.0f us at the median, %.0f us at the 99th percentile",
            at(out, "server_tick_us.p50"), at(out, "server_tick_us.p99"));
    }
}

FH_PRINTF(2, 3) static void add_to_verdict(writer out, const char *format, ...) {
    size_t used = strlen(out.summary->verdict);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(out.summary->verdict + used, sizeof out.summary->verdict - used, format,
                    arguments);
    va_end(arguments);
}

/* The failures that the verdict names only if there were any. */
static void tell_other_failures(writer out) {
    int missed = 0;
    bool interrupted = false, faulted = false;
    const cJSON *failure = NULL;
    cJSON_ArrayForEach (failure, fh_report_find(out.report, "failures")) {
        missed += strcmp(fh_report_string(failure, "kind"), "require") == 0;
        faulted |= strcmp(fh_report_string(failure, "kind"), "step_fault") == 0;
        interrupted |= strcmp(fh_report_string(failure, "kind"), "interrupted") == 0;
    }
    if (at(out, "corrections.unproved") > 0) {
        add_to_verdict(out, ", %.0f unproved correction%s", at(out, "corrections.unproved"),
                       plural(out, "corrections.unproved"));
    }
    if (at(out, "step_faults") > 0) {
        add_to_verdict(out, ", %.0f step fault%s%s", at(out, "step_faults"),
                       plural(out, "step_faults"), faulted ? "" : " allowed");
    }
    if (missed > 0) {
        add_to_verdict(out, ", %d missed budget%s", missed, missed == 1 ? "" : "s");
    } else if (interrupted) {
        add_to_verdict(out, ", but it was interrupted");
    }
}

void fh_summary_of(const cJSON *report, fh_summary *summary) {
    *summary = (fh_summary){0};
    writer out = {report, summary};
    (void)snprintf(summary->verdict, sizeof summary->verdict,
                   "%.0f unexplained correction%s, %.0f geometry violation%s, %.0f disconnect%s",
                   at(out, "corrections.unexplained"), plural(out, "corrections.unexplained"),
                   at(out, "geometry_violations"), plural(out, "geometry_violations"),
                   at(out, "disconnects"), plural(out, "disconnects"));
    tell_other_failures(out);
    if (at(out, "ticks") > 0) {
        tell_run(out);
        tell_network(out);
        tell_play(out);
        tell_corrections(out);
    }
}

void fh_soak_summarise(const cJSON *report, fh_logger out) {
    fh_summary summary;
    fh_summary_of(report, &summary);
    fh_log(out, FH_LOG_INFO, "%s: %s", fh_report_ok(report) ? "PASSED" : "FAILED", summary.verdict);
    for (int i = 0; i < summary.line_count; i++) {
        fh_log(out, FH_LOG_INFO, "  %-12s %s", summary.lines[i].title, summary.lines[i].text);
    }
    const cJSON *failures = fh_report_find(report, "failures");
    int count = cJSON_GetArraySize(failures);
    for (int i = 0; i < count && i < SHOWN_FAILURES; i++) {
        const cJSON *failure = cJSON_GetArrayItem(failures, i);
        fh_log(out, FH_LOG_INFO, "Failure (%s): %s", fh_report_string(failure, "kind"),
               fh_report_string(failure, "message"));
    }
    if (count > SHOWN_FAILURES) {
        fh_log(out, FH_LOG_INFO, "The report lists %d more.", count - SHOWN_FAILURES);
    }
}
