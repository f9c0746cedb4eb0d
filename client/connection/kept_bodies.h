/* What a client keeps of the bodies in snapshots, to read later ones and to roll back to. */
#ifndef FH_CLIENT_KEPT_BODIES_H
#define FH_CLIENT_KEPT_BODIES_H

#include "client/connection/replication.h"

/* False for want of memory. */
bool fh_keep_bodies(fh_replication *replication, const fh_snapshot *snapshot,
                    fh_kept_snapshot *kept);
/* `baseline` may be NULL. The result points to `predicted`. */
fh_bodies_past fh_kept_bodies_past(fh_replication *replication, const fh_kept_snapshot *baseline,
                                   fh_body_ids *predicted);

#endif
