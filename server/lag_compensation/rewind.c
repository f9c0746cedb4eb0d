#include "server/lag_compensation/rewind.h"

#include "shared/collision/scene.h"
#include "shared/math/round.h"
#include "shared/schema/table.h"

#include <stdlib.h>
#include <string.h>

typedef struct fh_rewind_sample {
    fh_tick after; /* the state's tick plus one, or 0 if the pawn was not in play */
    fh_point position, anchor;
    int32_t base, warps, radius, height;
} fh_rewind_sample;

/* The own pawn is drawn between the last two ticks, and a few more allow for a slow snapshot. */
enum { LONGEST_LOCAL_TICKS = 4 };

static const float rounding_leeway = 0.02F, most_leeway = 1;
/* One that steps on or off a platform is drawn gliding from one moment to the other. */
static const float most_leeway_at_an_edge = 3;
/* Changes of velocity this long before and after a moment bear on how it is drawn. */
static const double influence_before = 0.5, influence_after = 0.15;

static size_t ring_size(const fh_match *match) {
    return (size_t)fh_history_ticks(match->def.tick_rate);
}

static size_t place_of(const fh_match *match, const fh_match_pawn *pawn, fh_tick tick) {
    return (size_t)fh_slot_of(pawn->sim.id) * ring_size(match) + (size_t)(tick % ring_size(match));
}

bool fh_lag_compensation_init(fh_lag_compensation *rewind, fh_match *match) {
    *rewind = (fh_lag_compensation){match};
    if (match->catalog.aimed_count == 0) {
        return true;
    }
    size_t count = (size_t)match->slot_count * ring_size(match);
    rewind->samples = fh_arena_take(&match->arena, count, sizeof *rewind->samples);
    rewind->reports = fh_arena_take(&match->arena, count, sizeof *rewind->reports);
    return rewind->samples && rewind->reports;
}

void fh_lag_compensation_forget(fh_lag_compensation *rewind, const fh_match_pawn *pawn) {
    size_t first = place_of(rewind->match, pawn, 0), count = ring_size(rewind->match);
    if (rewind->samples) {
        memset(rewind->samples + first, 0, count * sizeof *rewind->samples);
        memset(rewind->reports + first, 0, count * sizeof *rewind->reports);
    }
}

void fh_lag_compensation_record(fh_lag_compensation *rewind) {
    const fh_match *match = rewind->match;
    for (int i = 0; rewind->samples && i < match->sim.pawns.count; i++) {
        const fh_match_pawn *pawn = fh_match_pawn_at(match, i);
        const fh_core_state *core = &pawn->sim.state.core;
        if (fh_is_in_play(pawn)) {
            rewind->samples[place_of(match, pawn, match->tick)] =
                (fh_rewind_sample){match->tick + 1, core->position, core->anchor, core->base,
                                   core->warps,     core->radius,   core->height};
        }
    }
}

static const fh_rewind_sample *sample_at(const fh_lag_compensation *rewind,
                                         const fh_match_pawn *pawn, fh_tick tick) {
    const fh_rewind_sample *sample = &rewind->samples[place_of(rewind->match, pawn, tick)];
    return sample->after == tick + 1 ? sample : NULL;
}

/* ---- What clients report ---- */

bool fh_lag_compensation_read(fh_lag_compensation *rewind, const fh_match_pawn *pawn,
                              fh_stream *stream) {
    const fh_match *match = rewind->match;
    bool is_current = fh_code_bits(stream, 0, FH_NIBBLE_BITS) == (match->epoch & FH_NIBBLE_MASK);
    fh_aim_report reports[FH_AIMS_A_DATAGRAM] = {0};
    int count = fh_code_count(stream, 0, FH_AIMS_A_DATAGRAM);
    for (int i = 0; i < count; i++) {
        fh_code_aim_report(stream, &reports[i]);
        reports[i].tick = fh_widen((uint16_t)reports[i].tick, match->tick);
    }
    if (!fh_stream_ended(stream) || !rewind->reports) {
        return false;
    }
    for (int i = 0; is_current && i < count; i++) {
        if (llabs(fh_ticks_between(match->tick, reports[i].tick)) < match->def.tick_rate) {
            rewind->reports[place_of(match, pawn, reports[i].tick)] = reports[i];
        }
    }
    return true;
}

static const fh_aim_report *report_at(const fh_lag_compensation *rewind, const fh_match_pawn *pawn,
                                      fh_tick tick) {
    const fh_aim_report *report =
        pawn && rewind->reports ? &rewind->reports[place_of(rewind->match, pawn, tick)] : NULL;
    return report && tick > 0 && report->tick == tick ? report : NULL;
}

/* ---- Going back ---- */

typedef struct instant {
    fh_tick tick;
    float fraction;
} instant;

static instant instant_before(fh_tick tick, double ticks) {
    double whole = ceil(fmin(ticks, (double)tick));
    return (instant){tick - (fh_tick)whole, (float)fmax(whole - ticks, 0)};
}

static instant local_instant(fh_tick tick, const fh_aim_report *report, double most_ticks) {
    return instant_before(tick, fmin((double)report->local_ago / FH_AIM_TICK_PARTS, most_ticks));
}

static fh_point part_way(fh_point from, fh_point to, float share) {
    return fh_point_offset(from, fh_scale(fh_between(from, to), share));
}

/* As a client draws it: a rider keeps its place on its platform, which is at the local moment. */
static bool pose_at(const fh_lag_compensation *rewind, const fh_match_pawn *pawn, instant when,
                    instant local, fh_capsule *capsule) {
    const fh_rewind_sample *from = sample_at(rewind, pawn, when.tick);
    const fh_rewind_sample *to = sample_at(rewind, pawn, when.tick + 1);
    if (!from) {
        return false;
    }
    to = to && to->warps == from->warps ? to : from;
    float share = when.fraction;
    *capsule =
        (fh_capsule){part_way(from->position, to->position, share),
                     ((float)from->radius + (float)(to->radius - from->radius) * share) / FH_GRID,
                     ((float)from->height + (float)(to->height - from->height) * share) / FH_GRID};
    /* Where a body was is no function of the tick, so its rider stays where it was recorded. */
    if (from->base == to->base && !fh_body_of_solid(from->base)) {
        (void)fh_world_place_rider(rewind->match->level.world, from->base,
                                   part_way(from->anchor, to->anchor, share), from->radius,
                                   (fh_moment){local.tick, local.fraction}, &capsule->position);
    }
    return true;
}

/* How far a client's drawing of that moment can honestly be from the rewind history. */
static float leeway_at(const fh_lag_compensation *rewind, const fh_match_pawn *pawn, fh_tick tick) {
    int rate = rewind->match->def.tick_rate;
    fh_vec3 low = fh_vec(INFINITY, INFINITY, INFINITY), high = fh_scale(low, -1);
    float most = most_leeway;
    fh_tick last = tick + (fh_tick)(influence_after * rate);
    for (fh_tick at = instant_before(tick, influence_before * rate).tick; at <= last; at++) {
        const fh_rewind_sample *from = sample_at(rewind, pawn, at);
        const fh_rewind_sample *to = sample_at(rewind, pawn, at + 1);
        if (from && to && from->warps == to->warps) {
            fh_vec3 step = fh_between(from->position, to->position);
            most = from->base == to->base ? most : most_leeway_at_an_edge;
            low = fh_vec(fh_min(low.x, step.x), fh_min(low.y, step.y), fh_min(low.z, step.z));
            high = fh_vec(fh_max(high.x, step.x), fh_max(high.y, step.y), fh_max(high.z, step.z));
        }
    }
    float spread = low.x <= high.x ? fh_length(fh_sub(high, low)) : 0;
    return fh_min(rounding_leeway + spread * (float)fh_ticks_in_ms(rate, FH_MAX_EXTRAPOLATION_MS),
                  most);
}

static fh_point believe(fh_wrapped_point spot, fh_point known, float leeway) {
    return fh_point_offset(known, fh_limit(fh_wrapped_point_offset(spot, known), leeway));
}

static double reported_rewind(const fh_lag_compensation *rewind, const fh_aim_report *report) {
    return (double)report->remote_ago / FH_AIM_TICK_PARTS / rewind->match->def.tick_rate;
}

static void take_report(const fh_lag_compensation *rewind, const fh_match_pawn *pawn,
                        const fh_aim_report *report, fh_tick tick, fh_aim *aim) {
    double late = (double)(tick - report->tick) / rewind->match->def.tick_rate;
    aim->tick = report->tick;
    aim->view_yaw = fh_angle_degrees(report->yaw);
    aim->view_pitch = fh_angle_degrees(report->pitch);
    aim->rewind_seconds =
        fmin(reported_rewind(rewind, report), rewind->match->def.max_rewind_seconds - late);
    instant local = local_instant(report->tick, report, LONGEST_LOCAL_TICKS);
    fh_capsule own;
    if (pose_at(rewind, pawn, local, local, &own)) {
        /* It stays well inside the real capsule, so that nobody shoots from beyond a wall. */
        aim->position = believe(report->own, own.position,
                                fh_min(leeway_at(rewind, pawn, local.tick), own.radius / 2));
    }
}

fh_aim fh_lag_compensation_aim(const fh_lag_compensation *rewind, const fh_match_pawn *pawn,
                               fh_tick tick) {
    const fh_match *match = rewind->match;
    fh_input input;
    fh_table_unpack(match->rules, &fh_input_block.table, pawn->sim.command.words, &input);
    fh_aim aim = {pawn->sim.id, match->tick, pawn->sim.state.core.position, input.view_yaw,
                  input.view_pitch};

    /* A press that came late happens late, but was aimed when it was made. */
    int rate = match->def.tick_rate;
    double lateness =
        fmin(fh_ticks_in_ms(rate, FH_LATE_INPUT_MS) + 1, match->def.max_rewind_seconds * rate);
    tick = tick < match->tick ? tick : match->tick;
    for (fh_tick back = 0; (double)back <= lateness && back <= tick; back++) {
        const fh_aim_report *report = report_at(rewind, pawn, tick - back);
        if (report) {
            take_report(rewind, pawn, report, tick, &aim);
            break;
        }
    }
    aim.direction = fh_view_direction(aim.view_yaw, aim.view_pitch);
    return aim;
}

static const fh_drawn_pawn *find_drawn(const fh_aim_report *report, fh_pawn_id pawn) {
    for (int i = 0; i < report->count; i++) {
        if (report->drawn[i].slot == fh_slot_of(pawn)) {
            return &report->drawn[i];
        }
    }
    return NULL;
}

bool fh_lag_compensation_locate(const fh_lag_compensation *rewind, const fh_aim *aim,
                                const fh_match_pawn *pawn, fh_capsule *capsule) {
    const fh_aim_report *report =
        report_at(rewind, fh_match_find(rewind->match, aim->pawn, NULL), aim->tick);
    if (!report || pawn->sim.id == aim->pawn) {
        return pawn->sim.id != aim->pawn;
    }
    /* Past the cap, what the client drew is of a moment that does not count. */
    const fh_drawn_pawn *drawn = find_drawn(report, pawn->sim.id);
    bool is_predicted = drawn && drawn->predicted;
    bool is_capped = !is_predicted && aim->rewind_seconds < reported_rewind(rewind, report) - 1e-6;
    /* An input delay puts platforms and predicted pawns further back, within the cap. */
    double cap = rewind->match->def.max_rewind_seconds * rewind->match->def.tick_rate;
    double delay = fmin(fmax(cap - LONGEST_LOCAL_TICKS, 0), FH_MAX_INPUT_DELAY_TICKS);
    instant local = local_instant(aim->tick, report, LONGEST_LOCAL_TICKS + delay);
    instant when = is_predicted ? local
                                : instant_before(aim->tick, fmax(aim->rewind_seconds, 0) *
                                                                rewind->match->def.tick_rate);
    if (!pose_at(rewind, pawn, when, local, capsule)) {
        return false;
    }
    if (drawn && !is_capped) {
        capsule->position =
            believe(drawn->spot, capsule->position, leeway_at(rewind, pawn, when.tick));
    }
    return true;
}
