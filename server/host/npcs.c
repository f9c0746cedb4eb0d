#include "server/host/npcs.h"

#include "platform/platform.h"
#include "shared/base/limits.h"
#include "shared/base/report.h"
#include "shared/world/timeline.h"

#include <foothold/nav.h>
#include <stdio.h>
#include <stdlib.h>

enum { REPORT_SECONDS = 60 };

/* It works on a copy of the world, and shares nothing with the running server. */
typedef struct baking {
    fh_thread *thread;
    fh_world *world;
    fh_nav *nav;
    fh_error error;
} baking;

struct fh_npcs {
    fh_server *server;
    fh_logger logger;
    fh_nav *nav; /* NULL from a change of level until that is baked */
    baking *baking;
    bool wants_baking;
    bool has_failed; /* to bake this level, so it is not tried again */
    int stuck, lost; /* since the last report */
    int count;
    fh_pawn_id ids[FH_MAX_PAWNS];
    fh_pawn pawns[FH_MAX_PAWNS];
};

static void bake(fh_thread *thread, void *user) {
    (void)thread;
    baking *job = user;
    job->nav = fh_nav_create(job->world, NULL, &job->error);
}

/* One that does not end at once is left to end with the process. */
static void end_baking(baking *job) {
    if (job && (!job->thread || fh_thread_stop(job->thread, 1))) {
        fh_nav_destroy(job->nav);
        fh_world_destroy(job->world);
        free(job);
    }
}

static void give_up(fh_npcs *npcs, const fh_error *error) {
    fh_log(npcs->logger, FH_LOG_ERROR, "the walkers have no new mesh: %s", error->message);
    npcs->has_failed = true;
}

static void start_baking(fh_npcs *npcs) {
    fh_error error = {FH_ERROR_MEMORY, "out of memory"};
    baking *job = calloc(1, sizeof *job);
    npcs->wants_baking = false;
    if (job && (job->world = fh_world_copy(fh_server_world(npcs->server), &error)) &&
        (job->thread = fh_thread_start(bake, job, &error))) {
        npcs->baking = job;
    } else {
        end_baking(job);
        give_up(npcs, &error);
    }
}

static fh_point place_for(fh_npcs *npcs, int index) {
    fh_point place = fh_world_spawn(fh_server_world(npcs->server), (uint32_t)index).position;
    (void)fh_nav_random_place(npcs->nav, place, &place);
    return place;
}

static void scatter(fh_npcs *npcs, fh_pawn_id pawn, int index) {
    fh_teleport jump = {place_for(npcs, index)};
    (void)fh_server_order(npcs->server, pawn, 0, &(fh_order){&fh_effect_teleport, .data = &jump},
                          NULL);
}

static bool start_wandering(fh_npcs *npcs, int index, fh_error *error) {
    fh_nav_goal goal = {.wander = true, .may_be_cheap = true};
    return fh_nav_go(npcs->nav, npcs->ids[index], &goal, error);
}

static void adopt_mesh(fh_npcs *npcs, fh_nav *nav) {
    bool is_new_level = !npcs->nav;
    fh_nav_destroy(npcs->nav);
    npcs->nav = nav;
    for (int i = 0; i < npcs->count; i++) {
        (void)start_wandering(npcs, i, NULL);
        if (is_new_level) {
            scatter(npcs, npcs->ids[i], i);
        }
    }
}

static void poll_baking(fh_npcs *npcs, bool is_time_to_check) {
    baking *job = npcs->baking;
    if (job && fh_thread_has_ended(job->thread)) {
        if (!npcs->wants_baking && job->nav) {
            adopt_mesh(npcs, job->nav);
            job->nav = NULL;
        } else if (!npcs->wants_baking) {
            give_up(npcs, &job->error);
        }
        end_baking(job);
        npcs->baking = NULL;
    }
    if (!npcs->baking &&
        (npcs->wants_baking || (is_time_to_check && !npcs->has_failed &&
                                fh_nav_is_stale(npcs->nav, fh_server_world(npcs->server))))) {
        start_baking(npcs);
    }
}

fh_npcs *fh_npcs_create(fh_server *server, int count, fh_logger logger, fh_error *error) {
    fh_npcs *npcs = calloc(1, sizeof *npcs);
    if (!npcs) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    npcs->server = server;
    npcs->logger = logger;
    npcs->nav = fh_nav_create(fh_server_world(server), NULL, error);
    bool ok = npcs->nav != NULL;
    for (; ok && npcs->count < count; npcs->count++) {
        char name[32];
        int index = npcs->count;
        (void)snprintf(name, sizeof name, "walker %d", index + 1);
        npcs->ids[index] = fh_server_spawn(server, name, place_for(npcs, index), 0, error);
        ok = npcs->ids[index] && start_wandering(npcs, index, error);
    }
    if (!ok) {
        fh_error_prefix(error, "--npcs");
        fh_npcs_destroy(npcs);
        return NULL;
    }
    fh_log(logger, FH_LOG_INFO, "%d walker%s wandering", count, count == 1 ? " is" : "s are");
    return npcs;
}

void fh_npcs_destroy(fh_npcs *npcs) {
    if (npcs) {
        end_baking(npcs->baking);
        fh_nav_destroy(npcs->nav);
        free(npcs);
    }
}

void fh_npcs_change_level(fh_npcs *npcs) {
    fh_nav_destroy(npcs->nav);
    npcs->nav = NULL;
    npcs->wants_baking = true;
    npcs->has_failed = false;
    for (int i = 0; i < npcs->count; i++) {
        (void)fh_server_input(npcs->server, npcs->ids[i], &(fh_input){0}, NULL);
    }
}

void fh_npcs_steer(fh_npcs *npcs) {
    const fh_world *world = fh_server_world(npcs->server);
    fh_tick rate = (fh_tick)fh_world_tick_rate(world);
    poll_baking(npcs, fh_world_tick(world) % rate == 0);
    if (!npcs->nav) {
        return;
    }
    int count = fh_server_view(npcs->server, npcs->pawns, FH_MAX_PAWNS);
    fh_nav_update(npcs->nav, npcs->pawns, count, 1 / (float)rate);
    for (int i = 0; i < npcs->count; i++) {
        fh_nav_steering steering = fh_nav_steer(npcs->nav, npcs->ids[i]);
        (void)fh_server_input(npcs->server, npcs->ids[i], &steering.input, NULL);
        if (steering.order) {
            (void)fh_server_order(npcs->server, npcs->ids[i], 0, steering.order, NULL);
        }
        npcs->stuck += steering.status == FH_NAV_STUCK;
        npcs->lost += steering.status == FH_NAV_UNREACHABLE;
    }
    if (fh_world_tick(world) % (REPORT_SECONDS * rate) == 0 && npcs->stuck + npcs->lost > 0) {
        fh_log(npcs->logger, FH_LOG_INFO,
               "walkers gave up goals in the last minute: %d when stuck, %d as unreachable",
               npcs->stuck, npcs->lost);
        npcs->stuck = npcs->lost = 0;
    }
}
