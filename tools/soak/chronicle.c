#include "tools/soak/chronicle.h"

#include <stdlib.h>

#define SHORTEST_PERIOD_SECONDS 0.5

fh_chronicle *fh_chronicle_create(double duration) {
    fh_chronicle *chronicle = calloc(1, sizeof *chronicle);
    if (chronicle) {
        chronicle->period_seconds = fmax(duration / FH_CHRONICLE_PERIODS, SHORTEST_PERIOD_SECONDS);
    }
    return chronicle;
}

static void extend_paths(fh_chronicle *chronicle, const fh_lab *lab) {
    chronicle->path_samples++;
    for (int i = 0; i < lab->def.station_count && i < FH_CHRONICLE_PATHS; i++) {
        fh_bot_path *path = &chronicle->paths[i];
        fh_pawn pawn;
        if (lab->stations[i].client && fh_client_pawn(lab->stations[i].client, &pawn)) {
            bool joined = path->pawn == pawn.id && path->warps == pawn.state->core.warps;
            path->points[path->count++] = (fh_path_point){pawn.position, joined};
            path->pawn = pawn.id;
            path->warps = pawn.state->core.warps;
        }
    }
}

void fh_chronicle_update(fh_chronicle *chronicle, const fh_lab *lab, bool ending) {
    double seconds = lab->now - lab->at_start.of[FH_TOTAL_SECONDS];
    if (chronicle->path_samples < FH_CHRONICLE_PATH_POINTS &&
        seconds * FH_CHRONICLE_POINTS_A_SECOND >= chronicle->path_samples) {
        extend_paths(chronicle, lab);
    }
    double share = (seconds - chronicle->counted.of[FH_TOTAL_SECONDS]) / chronicle->period_seconds;
    if (ending ? share > 0.25 : share >= 1 && chronicle->period_count < FH_CHRONICLE_PERIODS) {
        fh_totals totals = fh_lab_totals(lab);
        fh_period *period = &chronicle->periods[chronicle->period_count++];
        period->end = seconds;
        period->totals = fh_totals_since(totals, &chronicle->counted);
        chronicle->counted = totals;
    }
}

void fh_chronicle_correction(fh_chronicle *chronicle, const fh_station *station,
                             const fh_correction *correction) {
    int *deepest = &chronicle->periods[chronicle->period_count].deepest_rollback;
    *deepest = correction->rollback_ticks > *deepest ? correction->rollback_ticks : *deepest;
    fh_chronicle_mark(chronicle, (int)correction->cause, station, correction->tick,
                      correction->position);
}

void fh_chronicle_mark(fh_chronicle *chronicle, int kind, const fh_station *station, fh_tick tick,
                       fh_point position) {
    uint64_t earlier = chronicle->mark_counts[kind]++;
    uint64_t slot = earlier < FH_CHRONICLE_MARKS ? earlier : fh_scramble(earlier) % (earlier + 1);
    if (slot < FH_CHRONICLE_MARKS) {
        chronicle->marks[kind][slot] = (fh_mark){station->index, tick, position};
    }
}
