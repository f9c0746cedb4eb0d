#include "server/replication/viewer.h"

#include <stdlib.h>

enum { LONGEST_TIMED_GAP = 8 /* of snapshots; a longer one is an outage */ };

bool fh_viewer_restart(fh_viewer *viewer) {
    const fh_baselines *baselines = viewer->baselines;
    if (!viewer->sent) {
        viewer->sent = calloc((size_t)baselines->window, sizeof *viewer->sent);
    }
    viewer->first_sequence = baselines->sequence + 1;
    viewer->sent_sequence = viewer->absorbed_sequence = baselines->sequence;
    viewer->acked_sequence = 0;
    viewer->acked_tick = baselines->match->tick;
    viewer->interval = 1;
    viewer->relevancy.pawns.count = 0;
    fh_body_viewer_free(&viewer->bodies);
    return viewer->sent != NULL;
}

void fh_viewer_free(fh_viewer *viewer) {
    fh_relevancy_free(&viewer->relevancy);
    fh_body_viewer_free(&viewer->bodies);
    free(viewer->sent);
    *viewer = (fh_viewer){0};
}

/* Each snapshot repeats what those before it announced, so this one stands in for any it passed. */
static void time_notice(fh_viewer *viewer, uint64_t sequence, const fh_inputs *inputs) {
    const fh_baselines *baselines = viewer->baselines;
    const fh_match *match = baselines->match;
    fh_tick predicted = fh_widen(inputs->newest_tick, match->tick);
    uint64_t count = viewer->acked_sequence ? sequence - viewer->acked_sequence : 1;
    for (uint64_t back = count < LONGEST_TIMED_GAP ? count : LONGEST_TIMED_GAP; back-- > 0;) {
        const fh_sent_snapshot *sent = fh_viewer_sent(viewer, sequence - back);
        /* One that is no longer kept is placed by its sequence. */
        double ticks_ago = (double)(baselines->sequence - sequence) * match->def.tick_rate /
                           match->def.snapshot_rate;
        if (sent || back == 0) {
            double delay = sent ? (double)fh_ticks_between(sent->summary.tick, predicted)
                                : (double)fh_ticks_between(match->tick, predicted) + ticks_ago;
            fh_notice_sample(&viewer->notice, delay, match->def.tick_rate);
        }
    }
}

void fh_viewer_acknowledge(fh_viewer *viewer, const fh_inputs *inputs, bool is_newest) {
    const fh_baselines *baselines = viewer->baselines;
    const fh_match *match = baselines->match;
    if (is_newest) {
        viewer->predicted_wanted = inputs->predicted_remotes;
    }
    uint64_t sequence = fh_widen(inputs->acked_sequence, baselines->sequence);
    if (sequence <= viewer->acked_sequence || sequence < viewer->first_sequence ||
        sequence > baselines->sequence) {
        return;
    }
    time_notice(viewer, sequence, inputs);
    viewer->acked_sequence = sequence;
    fh_sent_snapshot *sent = fh_viewer_sent(viewer, sequence);
    double now = fh_match_seconds(match);
    double sent_at =
        sent ? sent->at : now - (double)(baselines->sequence - sequence) / match->def.snapshot_rate;
    fh_throttle_sample(&viewer->player->throttle, sent_at, now, inputs->loss / 16.0);
    if (sent) {
        sent->acked = true;
        viewer->acked_tick = sent->summary.tick;
    }
}

void fh_viewer_absorb_acknowledgements(fh_viewer *viewer) {
    while (viewer->absorbed_sequence < viewer->acked_sequence) {
        const fh_sent_snapshot *sent = fh_viewer_sent(viewer, ++viewer->absorbed_sequence);
        if (sent && sent->acked) {
            fh_relevancy_acknowledge(&viewer->relevancy, sent);
            fh_body_viewer_acknowledge(&viewer->bodies, viewer->baselines,
                                       viewer->absorbed_sequence);
        }
    }
}

int fh_viewer_notice_ticks(const fh_viewer *viewer) {
    if (!viewer->player || !viewer->player->inputs.ack.has_newest) {
        return 0;
    }
    const fh_server_def *def = &viewer->baselines->match->def;
    return fh_notice_ticks(&viewer->notice, viewer->interval * def->tick_rate / def->snapshot_rate,
                           viewer->player->throttle.loss, def->tick_rate);
}
