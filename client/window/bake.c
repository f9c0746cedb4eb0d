#include "client/window/bake.h"

#include "platform/platform.h"
#include "shared/base/report.h"
#include "shared/world/timeline.h"

#include <stdlib.h>

struct fh_bake {
    fh_thread *thread;
    fh_world *world;
    fh_nav *nav;
    fh_error error;
    bool is_done;
};

static void run(fh_thread *thread, void *user) {
    fh_bake *bake = user;
    bake->nav = fh_nav_create(bake->world, NULL, &bake->error);
    fh_thread_lock(thread);
    bake->is_done = true;
    fh_thread_unlock(thread);
}

fh_bake *fh_bake_start(const fh_world *world, fh_error *error) {
    fh_bake *bake = calloc(1, sizeof *bake);
    if (!bake) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    bake->world = fh_world_copy(world, error);
    bake->thread = bake->world ? fh_thread_start(run, bake, error) : NULL;
    if (!bake->thread) {
        fh_world_destroy(bake->world);
        free(bake);
        return NULL;
    }
    return bake;
}

bool fh_bake_is_done(fh_bake *bake) {
    fh_thread_lock(bake->thread);
    bool is_done = bake->is_done;
    fh_thread_unlock(bake->thread);
    return is_done;
}

fh_nav *fh_bake_finish(fh_bake *bake, fh_error *error) {
    fh_thread_join(bake->thread);
    fh_nav *nav = bake->nav;
    if (!nav && error) {
        *error = bake->error;
    }
    fh_world_destroy(bake->world);
    free(bake);
    return nav;
}
