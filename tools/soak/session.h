/* One soak in progress. */
#ifndef FH_SOAK_SESSION_H
#define FH_SOAK_SESSION_H

#include "tools/audit/audit.h"
#include "tools/page/timeline.h"
#include "tools/players/surprise.h"
#include "tools/soak/chaos.h"
#include "tools/soak/feel.h"
#include "tools/soak/heap.h"
#include "tools/soak/soak.h"

/* Start from zero, with `plan`, `rules` and the audit's report set. */
typedef struct fh_soak_session {
    const fh_soak_plan *plan;
    fh_level *level; /* a reference; from the first client if the server is somebody else's */
    fh_rules *rules; /* a copy of the game's, or the built-in ones */
    int tick_rate;
    fh_audit audit;
    fh_harness *harness;
    fh_test_player *players;
    fh_surprises *surprises;
    fh_feel *feel;
    fh_soak_timeline *timeline;
    fh_chaos chaos;

    bool playing; /* between the end of joining and the end of the duration */
    fh_state before_prediction;
    fh_histogram correction_cm;
    uint64_t mid_mantle, mid_blend;
    fh_heap_watch heap;
} fh_soak_session;

fh_harness_def fh_soak_session_harness(fh_soak_session *session, const fh_link_spec *link);
/* Close it even if this fails. */
bool fh_soak_session_open(fh_soak_session *session, const fh_link_spec *link, fh_error *error);
void fh_soak_session_close(fh_soak_session *session);

#endif
