#include "tools/page/timeline.h"

#include <stdlib.h>

#define SHORTEST_PERIOD_SECONDS 0.5

fh_soak_timeline *fh_timeline_create(double duration) {
    fh_soak_timeline *timeline = calloc(1, sizeof *timeline);
    if (timeline) {
        timeline->period_seconds = fmax(duration / FH_TIMELINE_PERIODS, SHORTEST_PERIOD_SECONDS);
    }
    return timeline;
}

/* The map is of the first level, which somebody else's server may change. */
static bool is_on_map(fh_soak_timeline *timeline, const fh_test_client *bot) {
    const fh_level_offer *offer = bot->client ? fh_client_level_offer(bot->client) : NULL;
    if (offer && !timeline->level_hash && bot->harness->counting) {
        timeline->level_hash = offer->hash;
    }
    return !offer || !timeline->level_hash || offer->hash == timeline->level_hash;
}

static void extend_paths(fh_soak_timeline *timeline, const fh_harness *harness) {
    timeline->path_samples++;
    for (int i = 0; i < harness->def.client_count && i < FH_TIMELINE_PATHS; i++) {
        fh_bot_path *path = &timeline->paths[i];
        fh_pawn pawn;
        const fh_test_client *bot = &harness->clients[i];
        if (bot->client && is_on_map(timeline, bot) && fh_client_pawn(bot->client, &pawn)) {
            bool joined = path->pawn == pawn.id && path->warps == pawn.state->core.warps;
            path->points[path->count++] = (fh_path_point){pawn.position, joined};
            path->pawn = pawn.id;
            path->warps = pawn.state->core.warps;
        }
    }
}

void fh_timeline_update(fh_soak_timeline *timeline, const fh_harness *harness, bool ending) {
    double seconds = harness->now - harness->at_start.of[FH_TOTAL_SECONDS];
    if (timeline->path_samples < FH_TIMELINE_PATH_POINTS &&
        seconds * FH_TIMELINE_POINTS_A_SECOND >= timeline->path_samples) {
        extend_paths(timeline, harness);
    }
    double share = (seconds - timeline->counted.of[FH_TOTAL_SECONDS]) / timeline->period_seconds;
    if (ending ? share > 0.25 : share >= 1 && timeline->period_count < FH_TIMELINE_PERIODS) {
        fh_totals totals = fh_harness_totals(harness);
        fh_period *period = &timeline->periods[timeline->period_count++];
        period->end = seconds;
        period->totals = fh_totals_since(totals, &timeline->counted);
        timeline->counted = totals;
    }
}

void fh_timeline_correction(fh_soak_timeline *timeline, const fh_test_client *bot,
                            const fh_correction *correction) {
    int *deepest = &timeline->periods[timeline->period_count].deepest_rollback;
    *deepest = correction->rollback_ticks > *deepest ? correction->rollback_ticks : *deepest;
    fh_timeline_mark(timeline, (int)correction->cause, bot, correction->tick, correction->position);
}

void fh_timeline_mark(fh_soak_timeline *timeline, int kind, const fh_test_client *bot, fh_tick tick,
                      fh_point position) {
    if (!is_on_map(timeline, bot)) {
        return;
    }
    uint64_t earlier = timeline->mark_counts[kind]++;
    uint64_t slot = earlier < FH_TIMELINE_MARKS ? earlier : fh_scramble(earlier) % (earlier + 1);
    if (slot < FH_TIMELINE_MARKS) {
        timeline->marks[kind][slot] = (fh_mark){bot->index, tick, position};
    }
}
