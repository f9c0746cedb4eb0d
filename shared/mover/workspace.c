#include "shared/base/report.h"
#include "shared/mover/context.h"

#include <stdlib.h>

static const fh_kernel *kernel_for(int lanes) {
#ifdef FH_HAS_8_LANES
    if ((lanes == 0 || lanes == 8) && __builtin_cpu_supports("avx2")) {
        return &fh_kernel_8;
    }
#endif
#ifdef FH_HAS_4_LANES
    if (lanes == 0 || lanes == 4) {
        return &fh_kernel_4;
    }
#endif
    return lanes == 0 || lanes == 1 ? &fh_kernel_1 : NULL;
}

fh_workspace *fh_workspace_create(int lanes, fh_error *error) {
    const fh_kernel *kernel = kernel_for(lanes);
    if (!kernel) {
        fh_error_set(error, FH_ERROR_INVALID, "this CPU or build has no vectors of %d lanes",
                     lanes);
        return NULL;
    }
    /* Some megabytes, of which only the pages that are used ever take up memory. */
    fh_workspace *workspace = calloc(1, sizeof *workspace);
    if (!workspace) {
        (void)fh_fail_memory(error);
        return NULL;
    }
    workspace->nearby.kernel = kernel;
    return workspace;
}

void fh_workspace_destroy(fh_workspace *workspace) {
    free(workspace);
}
