#include "tools/page/timeline.h"

#include <foothold/parts.h>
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

void fh_timeline_follow(fh_soak_timeline *timeline, const fh_test_client *bot) {
    fh_pawn pawn;
    if (!fh_client_pawn(bot->client, &pawn)) {
        return;
    }
    const fh_core_state *core = &pawn.state->core;
    const fh_point at = pawn.position;
    const fh_box here = {at, at};
    const fh_tick tick = fh_world_tick(pawn.world);
    fh_bot_whereabouts *lately = &timeline->whereabouts[bot->index];
    if (lately->pawn != pawn.id || lately->warps != core->warps) {
        fh_point before = lately->pawn == pawn.id ? lately->stood : at;
        *lately = (fh_bot_whereabouts){pawn.id, core->warps, tick, at, before, here};
    }
    if (!fh_pawn_has_tag(&pawn, &fh_tag_falling)) {
        lately->stood = at;
    }
    lately->range = fh_box_union(lately->range, here);
    fh_vec3 size = fh_between(lately->range.low, lately->range.high);
    if (fh_max(size.x, fh_max(size.y, size.z)) > FH_STUCK_METRES) {
        lately->range = here;
        lately->ticks_trying = 0;
        lately->is_stuck = false;
    } else if (tick > lately->tick && (core->intent[0] || core->intent[2])) {
        lately->ticks_trying += tick - lately->tick;
    }
    lately->tick = tick;
    if (!lately->is_stuck &&
        lately->ticks_trying >= (fh_tick)fh_world_tick_rate(pawn.world) * FH_STUCK_SECONDS) {
        lately->is_stuck = true;
        fh_timeline_mark(timeline, FH_MARK_STUCK, bot, tick, lately->stood);
    }
}

void fh_timeline_respawn(fh_soak_timeline *timeline, const fh_test_client *bot, fh_tick tick) {
    const fh_bot_whereabouts *lately = &timeline->whereabouts[bot->index];
    if (lately->pawn) {
        fh_timeline_mark(timeline, FH_MARK_RESPAWN, bot, tick, lately->stood_before_warp);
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
