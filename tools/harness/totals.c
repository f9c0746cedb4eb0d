#include "tools/harness/totals.h"

void fh_totals_add_client(fh_totals *totals, const fh_client_stats *earlier,
                          const fh_client_stats *later) {
    double *of = totals->of;
    double ticks = (double)(later->ticks - earlier->ticks);
    of[FH_TOTAL_CLIENT_TICKS] += ticks;
    of[FH_TOTAL_PREDICTED_TICKS] += ticks;
    of[FH_TOTAL_INPUTS] += ticks;
    of[FH_TOTAL_INPUT_WAIT] += ticks * later->input_wait_ticks;
    of[FH_TOTAL_RTT_MS] += ticks * later->rtt_ms;
    of[FH_TOTAL_INTERPOLATION_MS] += ticks * later->interpolation_ms;
    of[FH_TOTAL_RESIMULATED] += (double)(later->resimulated_ticks - earlier->resimulated_ticks);
    of[FH_TOTAL_MISSED_INPUTS] += (double)(later->missed_inputs - earlier->missed_inputs);
    of[FH_TOTAL_PRESSES] += (double)(later->presses - earlier->presses);
    of[FH_TOTAL_RECONNECTS] += (double)(later->reconnects - earlier->reconnects);
    of[FH_TOTAL_SNAPSHOTS] += (double)(later->snapshots - earlier->snapshots);
    of[FH_TOTAL_SNAPSHOTS_LOST] += (double)later->snapshots_lost - (double)earlier->snapshots_lost;
    of[FH_TOTAL_BYTES_UP] += (double)(later->bytes_sent - earlier->bytes_sent);
    of[FH_TOTAL_BYTES_DOWN] += (double)(later->bytes_received - earlier->bytes_received);
    for (int cause = 0; cause < FH_CAUSE_COUNT; cause++) {
        of[FH_TOTAL_CORRECTIONS + cause] +=
            (double)(later->corrections_by_cause[cause] - earlier->corrections_by_cause[cause]);
    }
}

fh_totals fh_totals_since(fh_totals later, const fh_totals *earlier) {
    for (int i = 0; i < FH_TOTAL_COUNT; i++) {
        later.of[i] -= earlier->of[i];
    }
    return later;
}

double fh_totals_ratio(const fh_totals *totals, fh_total sum, fh_total per) {
    return totals->of[per] > 0 ? totals->of[sum] / totals->of[per] : 0;
}

double fh_totals_loss_percent(const fh_totals *totals) {
    double lost = totals->of[FH_TOTAL_SNAPSHOTS_LOST];
    return lost > 0 ? 100 * lost / (lost + totals->of[FH_TOTAL_SNAPSHOTS]) : 0;
}
