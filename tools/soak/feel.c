#include "tools/soak/feel.h"

#include "shared/world/timeline.h"
#include "tools/geometry/check.h"

#include <stdlib.h>
#include <string.h>

enum { HISTORY_TICKS = 512, VIEWERS = 2, MOST_DRAWN = 256 };

#define SECONDS_A_TURN 5
/* A view that has not been drawn for a while has changes to fade out that a player never sees. */
#define WARM_UP_SECONDS 0.3
#define CLOSE_ENOUGH 0.05F
#define MOVING_SPEED 1.0F /* a slower pawn may stand still on screen through rounding alone */

typedef struct server_step {
    fh_tick tick;
    fh_pawn_id pawn;
    fh_point from, to;
    bool warped;
} server_step;

/* A pawn in a viewer's last frame. */
typedef struct drawn_pawn {
    uint64_t frame;
    fh_point position;
    bool moving;
} drawn_pawn;

typedef struct pawn_history {
    server_step steps[HISTORY_TICKS];
    drawn_pawn seen_by[VIEWERS];
} pawn_history;

typedef struct counts {
    fh_histogram error_cm, depth_cm;
    uint64_t close, displaced, inside, frames, frozen_frames;
} counts;

struct fh_feel {
    const fh_harness *harness;
    fh_geometry *geometry; /* NULL without a server of its own */
    counts counts;
    int viewers[VIEWERS];
    uint64_t frames[VIEWERS];
    fh_pawn drawn[MOST_DRAWN];
    pawn_history histories[];
};

fh_feel *fh_feel_create(const fh_harness *harness) {
    size_t histories = harness->server ? (size_t)harness->def.client_count : 0;
    fh_feel *feel = calloc(1, sizeof(fh_feel) + histories * sizeof(pawn_history));
    if (!feel) {
        return NULL;
    }
    feel->harness = harness;
    if (harness->server) {
        feel->geometry = fh_geometry_create(fh_world_level(fh_server_world(harness->server)), NULL);
        if (!feel->geometry) {
            free(feel);
            return NULL;
        }
    }
    return feel;
}

void fh_feel_destroy(fh_feel *feel) {
    if (feel) {
        fh_geometry_destroy(feel->geometry);
        free(feel);
    }
}

void fh_feel_record(fh_feel *feel, const fh_test_client *bot, const fh_pawn_step *step) {
    const fh_core_state *before = &step->before->core;
    const fh_core_state *after = &step->after->core;
    feel->histories[bot->index].steps[step->tick % HISTORY_TICKS] = (server_step){
        step->tick, step->pawn, before->position, after->position, before->warps != after->warps};
}

/* A rider is drawn on its platform where that is now. This puts it back where the platform was. */
static fh_point at_remote_moment(const fh_client *client, const fh_pawn *pawn) {
    fh_solid_id base = pawn->state->core.base;
    if (!base) {
        return pawn->position;
    }
    fh_moment local = fh_client_local_moment(client);
    fh_moment remote = fh_client_remote_moment(client);
    fh_pose now = fh_world_pose(pawn->world, base, local.tick, local.fraction);
    fh_pose then = fh_world_pose(pawn->world, base, remote.tick, remote.fraction);
    const fh_point pivot = {0};
    return fh_pose_to_world(then, pivot, fh_pose_to_own(now, pivot, pawn->position));
}

static float distance_from_server(const server_step *step, float fraction, fh_point drawn) {
    fh_vec3 to_start = fh_between(drawn, step->from);
    fh_vec3 to_end = fh_between(drawn, step->to);
    return step->warped ? fh_min(fh_length(to_start), fh_length(to_end))
                        : fh_length(fh_lerp(to_start, to_end, fraction));
}

/* Whether a platform, which is drawn at a later moment, is by then where the server had the pawn.
 */
static bool is_place_taken(fh_feel *feel, const fh_client *client, const server_step *step,
                           fh_pawn pawn) {
    fh_vec3 way = fh_between(step->from, step->to);
    pawn.position =
        fh_point_offset(step->from, fh_scale(way, fh_client_remote_moment(client).fraction));
    return !step->warped && !pawn.state->core.base &&
           fh_geometry_depth(feel->geometry, &pawn, fh_client_local_moment(client)) > CLOSE_ENOUGH;
}

/* It is then drawn at the local moment, and where that body was at the remote one is not kept. */
static bool rides_predicted_body(const fh_pawn *pawn) {
    fh_body_info body;
    return fh_world_body(pawn->world, fh_body_of_solid(pawn->state->core.base), &body) &&
           body.predicted;
}

/* Returns whether the pawn froze. */
static bool measure(fh_feel *feel, const fh_test_client *bot, int viewer, const fh_pawn *pawn) {
    const fh_server_def *server = &feel->harness->def.server;
    const fh_test_client *other = fh_harness_client_of(feel->harness, pawn->id);
    if (!other || fh_client_predicts(bot->client, pawn->id) || rides_predicted_body(pawn)) {
        return false;
    }
    fh_moment moment = fh_client_remote_moment(bot->client);
    const server_step *step = &feel->histories[other->index].steps[moment.tick % HISTORY_TICKS];
    if (step->tick != moment.tick || step->pawn != pawn->id ||
        fh_length(fh_between(feel->drawn[0].position, step->from)) > server->near_distance) {
        return false;
    }
    fh_point drawn = at_remote_moment(bot->client, pawn);
    float error = distance_from_server(step, moment.fraction, drawn);
    if (error > CLOSE_ENOUGH && is_place_taken(feel, bot->client, step, *pawn)) {
        feel->counts.displaced++;
    } else {
        fh_histogram_add(&feel->counts.error_cm, error * 100);
        feel->counts.close += error <= CLOSE_ENOUGH;
    }

    float speed = fh_length(fh_between(step->from, step->to)) * (float)server->tick_rate;
    drawn_pawn now = {feel->frames[viewer], drawn, !step->warped && speed >= MOVING_SPEED};
    drawn_pawn *last = &feel->histories[other->index].seen_by[viewer];
    bool froze = last->frame + 1 == now.frame && last->moving && now.moving &&
                 memcmp(&last->position, &now.position, sizeof(fh_point)) == 0;
    *last = now;
    return froze;
}

/* Of every pawn in a frame, the own one too. */
static void measure_depths(fh_feel *feel, const fh_client *client, int count) {
    for (int i = 0; i < count; i++) {
        double depth =
            fh_geometry_depth(feel->geometry, &feel->drawn[i], fh_client_local_moment(client));
        fh_histogram_add(&feel->counts.depth_cm, depth * 100);
        feel->counts.inside += depth > CLOSE_ENOUGH;
    }
}

void fh_feel_frame(fh_feel *feel, const fh_test_client *bot) {
    const fh_harness *harness = feel->harness;
    int turns = (harness->def.client_count + VIEWERS - 1) / VIEWERS;
    if (!harness->server || bot->index / VIEWERS != (int)(harness->now / SECONDS_A_TURN) % turns) {
        return;
    }
    int viewer = bot->index % VIEWERS;
    feel->frames[viewer] += feel->viewers[viewer] == bot->index ? 1 : 2;
    feel->viewers[viewer] = bot->index;

    int count = fh_client_view(bot->client, feel->drawn, MOST_DRAWN);
    if (turns > 1 && fmod(harness->now, SECONDS_A_TURN) < WARM_UP_SECONDS) {
        feel->frames[viewer]++;
        return;
    }
    measure_depths(feel, bot->client, count);
    bool froze = false;
    for (int i = 1; i < count; i++) {
        froze |= measure(feel, bot, viewer, &feel->drawn[i]);
    }
    feel->counts.frames++;
    feel->counts.frozen_frames += froze;
}

void fh_feel_report(const fh_feel *feel, cJSON *report) {
    static const counts blank;
    const counts *seen = feel ? &feel->counts : &blank;
    double samples = (double)seen->error_cm.count;
    fh_report_number(report, "feel.drawn_positions", samples);
    fh_histogram_report(&seen->error_cm, report, "feel.drawn_error_cm");
    fh_report_number(report, "feel.within_5cm_percent",
                     100 * (double)seen->close / fmax(samples, 1));
    fh_report_large(report, "feel.displaced_positions", seen->displaced);
    fh_histogram_report(&seen->depth_cm, report, "feel.inside_solid_cm");
    fh_report_large(report, "feel.drawn_inside_solids", seen->inside);
    fh_report_large(report, "feel.frames", seen->frames);
    fh_report_large(report, "feel.frozen_frames", seen->frozen_frames);
    fh_report_number(report, "feel.frozen_percent",
                     100 * (double)seen->frozen_frames / fmax((double)seen->frames, 1));
}
