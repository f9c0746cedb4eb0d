#include <foothold/net_debug.h>

#include "client/inspect.h"
#include "shared/debug/draw.h"

#include <foothold/mover.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES_A_SECOND = 10, SAMPLES = 10 * SAMPLES_A_SECOND, LISTED_CORRECTIONS = 5 };
enum { ROUND_TRIP, LOSS, INPUT_BUFFER, ROLLBACKS, DOWNLOAD, UPLOAD, SERIES_COUNT };

static const struct {
    const char *name, *unit;
    int decimals;
    float least_top;
    uint32_t color;
} series[SERIES_COUNT] = {
    {"round trip", "ms", 0, 100, FH_CYAN},     {"loss", "%", 1, 10, FH_RED},
    {"input buffer", "ticks", 1, 4, FH_GREEN}, {"rollbacks", "ticks", 0, 16, FH_ORANGE},
    {"download", "kB/s", 1, 4, FH_BLUE},       {"upload", "kB/s", 1, 4, FH_PINK},
};

typedef struct past_correction {
    fh_cause cause;
    float distance;
    fh_point position;
    double time;
} past_correction;

struct fh_net_graph {
    const fh_client *client;
    double now, sampled_at;
    fh_client_stats sampled;
    float samples[SERIES_COUNT][SAMPLES];
    past_correction corrections[LISTED_CORRECTIONS]; /* the newest first */
    int correction_count;
};

static void corrected(void *user, const fh_correction *correction, const fh_state *predicted,
                      const fh_state *actual) {
    (void)predicted;
    (void)actual;
    fh_net_graph *graph = user;
    memmove(graph->corrections + 1, graph->corrections,
            sizeof graph->corrections - sizeof *graph->corrections);
    graph->corrections[0] = (past_correction){correction->cause, correction->distance,
                                              correction->position, graph->now};
    graph->correction_count += graph->correction_count < LISTED_CORRECTIONS;
}

fh_net_graph *fh_net_graph_create(fh_client *client, fh_error *error) {
    fh_net_graph *graph = malloc(sizeof *graph);
    if (!graph) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    *graph = (fh_net_graph){.client = client, .sampled_at = NAN};
    if (!fh_client_add_probe(client, &(fh_client_probe){.corrected = corrected, .user = graph})) {
        fh_error_set(error, FH_ERROR_LIMIT, "a client has %d watchers at most", FH_MAX_PROBES);
        free(graph);
        return NULL;
    }
    return graph;
}

void fh_net_graph_destroy(fh_net_graph *graph) {
    free(graph);
}

static void add_samples(fh_net_graph *graph, const fh_client_stats *stats, int count) {
    const fh_client_stats *earlier = &graph->sampled;
    double seconds = (double)count / SAMPLES_A_SECOND;
    double rollbacks = fmax((double)(stats->rollbacks - earlier->rollbacks), 1);
    const double values[SERIES_COUNT] = {
        stats->rtt_ms,
        100 * stats->loss,
        stats->input_wait_ticks,
        (double)(stats->resimulated_ticks - earlier->resimulated_ticks) / rollbacks,
        (double)(stats->bytes_received - earlier->bytes_received) / seconds / 1000,
        (double)(stats->bytes_sent - earlier->bytes_sent) / seconds / 1000};
    int kept = count < SAMPLES ? SAMPLES - count : 0;
    for (int i = 0; i < SERIES_COUNT; i++) {
        float *samples = graph->samples[i];
        memmove(samples, samples + SAMPLES - kept, (size_t)kept * sizeof *samples);
        for (int at = kept; at < SAMPLES; at++) {
            samples[at] = (float)fmax(values[i], 0);
        }
    }
}

void fh_net_graph_update(fh_net_graph *graph, double now) {
    graph->now = now;
    double due = floor((now - graph->sampled_at) * SAMPLES_A_SECOND);
    if (due == 0) {
        return;
    }
    fh_client_stats stats = fh_client_statistics(graph->client);
    if (due > 0 && due < 1e6) {
        add_samples(graph, &stats, (int)due);
        graph->sampled_at += due / SAMPLES_A_SECOND;
    } else {
        graph->sampled_at = now;
    }
    graph->sampled = stats;
}

/* Bandwidth is read as the last second's mean and rollbacks as its deepest, to hold still. */
static double reading_of(const fh_net_graph *graph, int index) {
    const float *samples = graph->samples[index];
    float sum = 0, most = 0;
    for (int i = SAMPLES - SAMPLES_A_SECOND; i < SAMPLES; i++) {
        sum += samples[i];
        most = fh_max(most, samples[i]);
    }
    if (index == ROLLBACKS) {
        return (double)most;
    }
    return (double)(index >= DOWNLOAD ? sum / SAMPLES_A_SECOND : samples[SAMPLES - 1]);
}

static void plot(const fh_net_graph *graph, int index, const fh_debug_draw *draw) {
    char reading[48];
    (void)snprintf(reading, sizeof reading, "%.*f %s", series[index].decimals,
                   reading_of(graph, index), series[index].unit);
    fh_debug_plot plotted = {series[index].name,      reading,
                             graph->samples[index],   SAMPLES,
                             series[index].least_top, series[index].color};
    for (int i = 0; i < SAMPLES; i++) {
        while (plotted.samples[i] > plotted.top) {
            plotted.top *= 2;
        }
    }
    draw->plot(draw->user, &plotted);
}

void fh_debug_network(const fh_net_graph *graph, const fh_debug_draw *draw) {
    static const double marked_seconds = 3;
    for (int i = 0; draw->plot && i < SERIES_COUNT; i++) {
        plot(graph, i, draw);
    }
    fh_client_stats stats = fh_client_statistics(graph->client);
    double unexplained = (double)stats.corrections_by_cause[FH_CAUSE_UNEXPLAINED];
    fh_debug_fact(draw, "others shown", FH_WHITE, "%.0f ms behind", stats.interpolation_ms);
    fh_debug_fact(draw, "corrections", unexplained > 0 ? FH_RED : FH_WHITE,
                  "%.0f, %.0f unexplained", (double)stats.corrections, unexplained);
    for (int i = 0; i < graph->correction_count; i++) {
        const past_correction *past = &graph->corrections[i];
        uint32_t color = past->cause == FH_CAUSE_UNEXPLAINED ? FH_RED : FH_ORANGE;
        double age = graph->now - past->time;
        char when[32];
        (void)snprintf(when, sizeof when, "%.0f s ago", age);
        fh_debug_fact(draw, when, color, "%s, %.1f cm", fh_cause_name(past->cause),
                      100 * (double)past->distance);
        if (age < marked_seconds) {
            fh_debug_ring(draw, fh_above(past->position, 0.05F), 0.2F,
                          fh_faded(color, (float)(1 - age / marked_seconds)));
        }
    }
}

void fh_debug_ghost(const fh_client *client, const fh_debug_draw *draw) {
    const fh_state *state = fh_client_server_state(client, NULL);
    fh_pawn predicted;
    if (!state || !fh_client_pawn(client, &predicted)) {
        return;
    }
    fh_pawn ghost = fh_state_view(predicted.world, predicted.id, state);
    fh_vec3 lead = fh_between(ghost.position, predicted.position);
    fh_debug_capsule(draw, (fh_capsule){ghost.position, ghost.radius, ghost.height}, FH_PINK);
    fh_debug_arrow(draw, fh_above(ghost.position, ghost.height - ghost.radius),
                   fh_turn(fh_vec(0, 0, -2 * ghost.radius), ghost.yaw), FH_PINK);
    fh_debug_line(draw, fh_above(ghost.position, 0.05F), fh_above(predicted.position, 0.05F),
                  FH_PINK);
    if (fh_length(lead) > 3 * ghost.radius) {
        fh_debug_label(draw, fh_above(ghost.position, ghost.height + 0.3F), FH_PINK, "server");
    }
    fh_debug_fact(draw, "mode", FH_PINK, "%s", ghost.mode->name);
    fh_debug_fact(draw, "prediction", FH_WHITE, "%d ticks, %.2f m ahead",
                  fh_client_statistics(client).lead_ticks, (double)fh_length(lead));
}
