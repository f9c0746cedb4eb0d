/* Lag compensation. The server keeps a rewind history of every pawn, and a client says which moment
 * it drew.
 *
 * The rewind history alone is not what was drawn: the client bridges lost snapshots, guesses past
 * the last one and fades out its mistakes. So it also says where it drew the pawns nearest to its
 * line of sight. Such mistakes arise only where a pawn changed its velocity, so it is believed only
 * as far as the pawn's real changes of velocity could account for. */
#include "server/game/internal.h"
#include "shared/base/report.h"
#include "shared/collision/scene.h"
#include "shared/math/round.h"
#include "shared/schema/table.h"

#include <stdlib.h>

struct fh_rewind_sample {
    fh_tick after; /* the state's tick plus one, or 0 if the pawn was not in play */
    fh_point position, anchor;
    int32_t base, warps, radius, height;
};

/* The own pawn is drawn between the last two ticks, and a few more allow for a slow snapshot. */
enum { LONGEST_LOCAL_TICKS = 4 };

static const float rounding_leeway = 0.02F, most_leeway = 1;
/* One that steps on or off a platform is drawn gliding from one moment to the other. */
static const float most_leeway_at_an_edge = 3;
/* Changes of velocity this long before and after a moment bear on how it is drawn. */
static const double influence_before = 0.5, influence_after = 0.15;

static fh_tick rewind_history_length(const fh_server *server) {
    return (fh_tick)fh_history_ticks(server->def.tick_rate);
}

void fh_rewind_history_extend(const fh_server *server, fh_match_pawn *server_pawn) {
    fh_extras *extras = fh_extras_of(server_pawn);
    if (extras && !extras->rewind_history) {
        extras->rewind_history =
            calloc((size_t)rewind_history_length(server), sizeof *extras->rewind_history);
    }
    const fh_core_state *core = &server_pawn->state.core;
    if (extras && extras->rewind_history && fh_is_in_play(server_pawn)) {
        extras->rewind_history[server->tick % rewind_history_length(server)] =
            (fh_rewind_sample){server->tick + 1, core->position, core->anchor, core->base,
                               core->warps,      core->radius,   core->height};
    }
}

static const fh_rewind_sample *rewind_history_at(const fh_server *server,
                                                 const fh_match_pawn *server_pawn, fh_tick tick) {
    const fh_rewind_sample *rewind_history =
        server_pawn->extras ? server_pawn->extras->rewind_history : NULL;
    const fh_rewind_sample *point =
        rewind_history ? &rewind_history[tick % rewind_history_length(server)] : NULL;
    return point && point->after == tick + 1 ? point : NULL;
}

/* ---- What clients report ---- */

bool fh_aims_read(const fh_server *server, fh_match_pawn *server_pawn, fh_stream *stream) {
    bool is_current = fh_code_bits(stream, 0, FH_NIBBLE_BITS) == (server->epoch & FH_NIBBLE_MASK);
    fh_aim_report reports[FH_AIMS_A_DATAGRAM] = {0};
    int count = fh_code_count(stream, 0, FH_AIMS_A_DATAGRAM);
    for (int i = 0; i < count; i++) {
        fh_code_aim_report(stream, &reports[i]);
        reports[i].tick = fh_widen((uint16_t)reports[i].tick, server->tick);
    }
    if (!fh_stream_ended(stream) || server->game->catalog.aimed_count == 0) {
        return false;
    }
    fh_extras *extras = fh_extras_of(server_pawn);
    if (extras && !extras->aims) {
        extras->aims = calloc((size_t)rewind_history_length(server), sizeof *extras->aims);
    }
    for (int i = 0; is_current && extras && extras->aims && i < count; i++) {
        if (llabs(fh_ticks_between(server->tick, reports[i].tick)) < server->def.tick_rate) {
            extras->aims[reports[i].tick % rewind_history_length(server)] = reports[i];
        }
    }
    return true;
}

static const fh_aim_report *report_at(const fh_server *server, const fh_match_pawn *server_pawn,
                                      fh_tick tick) {
    const fh_aim_report *aims =
        server_pawn && server_pawn->extras ? server_pawn->extras->aims : NULL;
    const fh_aim_report *report = aims ? &aims[tick % rewind_history_length(server)] : NULL;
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

static instant local_instant(fh_tick tick, const fh_aim_report *report) {
    return instant_before(
        tick,
        report ? fmin((double)report->local_ago / FH_AIM_TICK_PARTS, LONGEST_LOCAL_TICKS) : 0);
}

static fh_point part_way(fh_point from, fh_point to, float share) {
    return fh_point_offset(from, fh_scale(fh_between(from, to), share));
}

/* As a client draws it: a rider keeps its place on its platform, which is at the local moment. */
static bool pose_at(const fh_server *server, const fh_match_pawn *server_pawn, instant when,
                    instant local, fh_capsule *capsule) {
    const fh_rewind_sample *from = rewind_history_at(server, server_pawn, when.tick);
    const fh_rewind_sample *to = rewind_history_at(server, server_pawn, when.tick + 1);
    if (!from) {
        return false;
    }
    to = to && to->warps == from->warps ? to : from;
    float share = when.fraction;
    *capsule =
        (fh_capsule){part_way(from->position, to->position, share),
                     ((float)from->radius + (float)(to->radius - from->radius) * share) / FH_GRID,
                     ((float)from->height + (float)(to->height - from->height) * share) / FH_GRID};
    const fh_world *world = server->level.world;
    const fh_solid *base = from->base == to->base ? fh_world_form(world, from->base, NULL) : NULL;
    if (base) {
        capsule->position =
            fh_pose_to_world(fh_world_pose(world, from->base, local.tick, local.fraction),
                             base->position, part_way(from->anchor, to->anchor, share));
    }
    return true;
}

/* How far a client's drawing of that moment can honestly be from the rewind history. */
static float leeway_at(const fh_server *server, const fh_match_pawn *server_pawn, fh_tick tick) {
    int rate = server->def.tick_rate;
    fh_vec3 low = fh_vec(INFINITY, INFINITY, INFINITY), high = fh_scale(low, -1);
    float most = most_leeway;
    fh_tick last = tick + (fh_tick)(influence_after * rate);
    for (fh_tick at = instant_before(tick, influence_before * rate).tick; at <= last; at++) {
        const fh_rewind_sample *from = rewind_history_at(server, server_pawn, at);
        const fh_rewind_sample *to = rewind_history_at(server, server_pawn, at + 1);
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

static double reported_rewind(const fh_server *server, const fh_aim_report *report) {
    return (double)report->remote_ago / FH_AIM_TICK_PARTS / server->def.tick_rate;
}

static void take_report(const fh_server *server, const fh_match_pawn *server_pawn,
                        const fh_aim_report *report, fh_tick tick, fh_aim *aim) {
    double late = (double)(tick - report->tick) / server->def.tick_rate;
    aim->tick = report->tick;
    aim->view_yaw = fh_angle_degrees(report->yaw);
    aim->view_pitch = fh_angle_degrees(report->pitch);
    aim->rewind_seconds =
        fmin(reported_rewind(server, report), server->def.max_rewind_seconds - late);
    instant local = local_instant(report->tick, report);
    fh_capsule own;
    if (pose_at(server, server_pawn, local, local, &own)) {
        /* It stays well inside the real capsule, so that nobody shoots from beyond a wall. */
        aim->position = believe(report->own, own.position,
                                fh_min(leeway_at(server, server_pawn, local.tick), own.radius / 2));
    }
}

bool fh_server_aim(const fh_server *server, fh_pawn_id pawn, fh_tick tick, fh_aim *aim,
                   fh_error *error) {
    const fh_match_pawn *server_pawn = fh_match_pawn_find(server, pawn, error);
    if (!server_pawn) {
        return false;
    }
    fh_input input;
    fh_table_unpack(server->rules, &fh_input_block.table, server_pawn->command.words, &input);
    *aim = (fh_aim){pawn, server->tick, server_pawn->state.core.position, input.view_yaw,
                    input.view_pitch};

    /* A press that came late happens late, but was aimed when it was made. */
    int rate = server->def.tick_rate;
    double lateness =
        fmin(fh_ticks_in_ms(rate, FH_LATE_INPUT_MS) + 1, server->def.max_rewind_seconds * rate);
    tick = tick < server->tick ? tick : server->tick;
    for (fh_tick back = 0; (double)back <= lateness && back <= tick; back++) {
        const fh_aim_report *report = report_at(server, server_pawn, tick - back);
        if (report) {
            take_report(server, server_pawn, report, tick, aim);
            break;
        }
    }
    aim->direction = fh_view_direction(aim->view_yaw, aim->view_pitch);
    return true;
}

static const fh_drawn_pawn *find_drawn(const fh_aim_report *report, fh_pawn_id pawn) {
    for (int i = 0; i < report->count; i++) {
        if (report->drawn[i].slot == fh_slot_of(pawn)) {
            return &report->drawn[i];
        }
    }
    return NULL;
}

bool fh_aim_locate(const fh_server *server, const fh_aim *aim, const fh_match_pawn *server_pawn,
                   fh_capsule *capsule) {
    const fh_aim_report *report =
        report_at(server, fh_match_pawn_find(server, aim->pawn, NULL), aim->tick);
    if (!report || server_pawn->id == aim->pawn) {
        return server_pawn->id != aim->pawn;
    }
    /* Past the cap, what the client drew is of a moment that does not count. */
    const fh_drawn_pawn *drawn = find_drawn(report, server_pawn->id);
    bool is_predicted = drawn && drawn->predicted;
    bool is_capped = !is_predicted && aim->rewind_seconds < reported_rewind(server, report) - 1e-6;
    instant local = local_instant(aim->tick, report);
    instant when =
        is_predicted
            ? local
            : instant_before(aim->tick, fmax(aim->rewind_seconds, 0) * server->def.tick_rate);
    if (!pose_at(server, server_pawn, when, local, capsule)) {
        return false;
    }
    if (drawn && !is_capped) {
        capsule->position =
            believe(drawn->spot, capsule->position, leeway_at(server, server_pawn, when.tick));
    }
    return true;
}
