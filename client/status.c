#include "client/internal.h"

#include "shared/base/report.h"

#include <stdio.h>

const char *fh_cause_name(fh_cause cause) {
    static const char *const names[FH_CAUSE_COUNT] = {
        "missed_input", "server_effect", "pawn_contact", "world_change", "resync", "unexplained"};
    return (unsigned)cause < FH_CAUSE_COUNT ? names[cause] : "";
}

static fh_client_phase phase_of(const fh_client *client) {
    if (client->stage == FH_CLIENT_STAGE_CLOSED) {
        return FH_CLIENT_CLOSED;
    }
    if (client->reconnecting) {
        return FH_CLIENT_RECONNECTING;
    }
    if (client->stage < FH_CLIENT_STAGE_LEVEL) {
        return client->stage == FH_CLIENT_STAGE_DIALLING ? FH_CLIENT_CONNECTING : FH_CLIENT_JOINING;
    }
    return client->stage == FH_CLIENT_STAGE_PLAY && fh_is_running(client) ? FH_CLIENT_PLAYING
                                                                          : FH_CLIENT_LOADING;
}

static void describe_end(fh_client *client) {
    const char *detail = client->detail.message;
    (void)snprintf(client->message, sizeof client->message, "%.100s: %s%s%s", client->def.address,
                   fh_reason_text(client->reason), *detail ? ": " : "", detail);
}

void fh_status_describe(fh_client *client) {
    static const char *const doings[] = {"connecting to", "joining", "loading the level from",
                                         "playing on", "reconnecting to"};
    fh_client_phase phase = phase_of(client);
    if (phase == client->described && *client->message) {
        return;
    }
    client->described = phase;
    if (phase == FH_CLIENT_CLOSED) {
        describe_end(client);
    } else {
        (void)snprintf(client->message, sizeof client->message, "%s %.100s", doings[phase],
                       client->def.address);
    }
    fh_make_printable(client->message);
}

fh_client_status fh_client_state(const fh_client *client) {
    const fh_download *download = &client->download;
    fh_client_status status = {.phase = phase_of(client),
                               .progress = client->stage > FH_CLIENT_STAGE_LEVEL ? 1.0F : 0.0F,
                               .reason = client->reason,
                               .message = client->message,
                               .pawn = client->pawn,
                               .levels_loaded = client->levels_loaded};
    if (client->stage == FH_CLIENT_STAGE_LEVEL) {
        status.progress = (float)download->bytes.count / (float)download->offer.size;
    }
    return status;
}

static double mean_of(fh_mean mean) {
    return mean.weight > 0 ? mean.sum / mean.weight : 0;
}

fh_client_stats fh_client_statistics(const fh_client *client) {
    const fh_clock *clock = &client->clock;
    fh_client_stats stats = client->stats;
    stats.rtt_ms = clock->rtt.mean * 1000;
    stats.jitter_ms = fh_estimate_deviation(&clock->rtt) * 1000;
    stats.loss = clock->loss;
    stats.rtt_ms_mean = mean_of(client->rtt) * 1000;
    stats.input_wait_ticks_mean = mean_of(client->input_wait);
    stats.interpolation_ms_mean = mean_of(client->interpolation) * 1000;
    if (fh_is_running(client)) {
        stats.input_wait_target_ticks = fh_clock_margin(clock);
        stats.lead_ticks = (int)(client->match->head - client->match->confirmed_tick);
        stats.predicted_remotes = client->match->group_count - 1;
    }
    return stats;
}
