#include "client/connection/mtu_probe.h"

/* Loss that ignores size, however heavy, gives such a run once in 16 million. */
enum { SMALL_ANSWERS_AS_PROOF = 24 };

static const double patience_seconds = 1;
/* Pairs are rare until the server answers, since they would only add to an outage. */
static const double slow_pair_seconds = 1, fast_pair_seconds = 0.1;

void fh_mtu_probe_advance(fh_mtu_probe *probe, double seconds) {
    probe->idle_seconds += seconds;
    probe->since_pair += seconds;
}

void fh_mtu_probe_note_progress(fh_mtu_probe *probe) {
    probe->idle_seconds = 0;
    probe->was_answered = false;
}

void fh_mtu_probe_note_answer(fh_mtu_probe *probe, bool is_large) {
    if (is_large) {
        *probe = (fh_mtu_probe){0};
    } else {
        probe->was_answered = true;
        probe->small_answers++;
    }
}

bool fh_mtu_probe_take_turn(fh_mtu_probe *probe) {
    if (probe->idle_seconds < patience_seconds ||
        probe->since_pair < (probe->was_answered ? fast_pair_seconds : slow_pair_seconds)) {
        return false;
    }
    probe->since_pair = 0;
    return true;
}

bool fh_mtu_probe_found_black_hole(const fh_mtu_probe *probe) {
    return probe->small_answers >= SMALL_ANSWERS_AS_PROOF;
}
