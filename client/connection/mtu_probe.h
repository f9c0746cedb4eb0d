/* Finds a path that drops large datagrams without a word, which is known as an MTU black hole.
 * While nothing useful arrives, the client sends probes in pairs, one small and one large. */
#ifndef FH_CLIENT_MTU_PROBE_H
#define FH_CLIENT_MTU_PROBE_H

#include <foothold/base.h>

/* Start from zero. */
typedef struct fh_mtu_probe {
    double idle_seconds, since_pair;
    bool was_answered; /* since the last progress */
    int small_answers; /* since the last large one */
} fh_mtu_probe;

void fh_mtu_probe_advance(fh_mtu_probe *probe, double seconds);
/* A control message or a snapshot has come. */
void fh_mtu_probe_note_progress(fh_mtu_probe *probe);
void fh_mtu_probe_note_answer(fh_mtu_probe *probe, bool is_large);
/* True if the caller must send a pair now. */
bool fh_mtu_probe_take_turn(fh_mtu_probe *probe);
bool fh_mtu_probe_found_black_hole(const fh_mtu_probe *probe);

#endif
